package dev.sluice.jdbc;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.springframework.jdbc.core.JdbcTemplate;

import dev.sluice.flow.BadRecordException;
import dev.sluice.testing.TestDatabase;

import static org.assertj.core.api.Assertions.assertThat;

/** A refusal names its column or constraint, and never a value. */
class RefusedColumnTests extends SyncTests {

	/** Looks like the parts of each database's messages that hold a name. */
	private static final String DISGUISED = "' for key '" + SECRET + "' for column '" + SECRET + "' at row 1";

	private static final String INSERT = "insert into t (id, code, note, amount, small, parent, needed) "
			+ "values (:id, :code, :note, :amount, :small, :parent, :needed)";

	/** The change to a good row that each refusal comes from, and what it must name. */
	private final Map<Map<String, ?>, String> refusals = new LinkedHashMap<>();

	RefusedColumnTests(TestDatabase kind) {
		super(kind);
	}

	@BeforeEach
	void createTheTable() {
		execute("create table parents (id integer primary key)",
				"create table t (id integer primary key, code varchar(70), note varchar(8), amount numeric(5, 2), "
						+ "small smallint, parent integer, needed integer not null, constraint one_code unique (code), "
						+ "constraint no_debt check (amount >= 0), "
						+ "constraint has_parent foreign key (parent) references parents (id))",
				"insert into t (id, code, needed) values (100, '" + DISGUISED.replace("'", "''") + "', 1)");
		this.refusals.put(Map.of("code", DISGUISED), "one_code");
		this.refusals.put(Map.of("note", DISGUISED), "column \"note\"");
		this.refusals.put(Map.of("amount", new BigDecimal("999.999")), "column \"amount\"");
		this.refusals.put(Map.of("amount", -1), "constraint \"no_debt\"");
		this.refusals.put(Map.of("small", 32_768), "column \"small\"");
		this.refusals.put(Map.of("parent", 7), "constraint \"has_parent\"");
		this.refusals.put(Collections.singletonMap("needed", null), "column \"needed\"");
	}

	@Test
	void inTableSync() {
		assertEachIsNamed(table());
	}

	@Test
	void inTheUsersStatement() {
		assertEachIsNamed(builder().sql(INSERT));
	}

	@Test
	void inTheUsersCodeAsFarAsTheDatabaseTells() {
		if (this.database.isPostgres()) {
			this.refusals.keySet()
				.removeIf((change) -> change.containsKey("small") || change.get("amount") instanceof BigDecimal);
			this.refusals.put(Map.of("note", DISGUISED), "type character varying(8)");
		}
		else {
			this.refusals.put(Map.of("small", DISGUISED + " (t: \"" + SECRET + "\" x)\"; SQL statement:"),
					"column \"small\"");
		}
		assertEachIsNamed(builder().writer((rows) -> rows.forEach((row) -> new JdbcTemplate(this.dataSource)
			.update(NamedStatement.parse(INSERT).sql(), ((Map<?, ?>) row).values().toArray()))));
	}

	@Test
	void aValueThatItsTypeCannotReadIsFoundAmongOthersOfItsKind() {
		String mood = choose("mood", "enum('sad', 'glad')", "enum('sad', 'glad')");
		if (this.database.isPostgres()) {
			execute("create type mood as enum ('sad', 'glad')");
		}
		execute("alter table t add morning " + mood, "alter table t add evening " + mood);
		this.refusals.clear();
		this.refusals.put(Map.of("morning", "sad", "evening", DISGUISED), "\"evening\"");
		if (this.database.isPostgres()) {
			execute("alter table t add address inet, add details jsonb, add ratio real, add tags varchar(2)[]");
			this.refusals.put(Map.of("morning", "sad", "address", SECRET), "column \"address\"");
			this.refusals.put(Map.of("details", Map.of("a", "\0" + SECRET)), "column \"details\"");
			this.refusals.put(Map.of("code", "\0" + SECRET), "column \"code\"");
			this.refusals.put(Map.of("ratio", 1e300), "column \"ratio\"");
			this.refusals.put(Map.of("tags", List.of(SECRET)), "column \"tags\"");
		}
		assertEachIsNamed(table());
	}

	@Test
	void theFailureOfARunNamesTheColumnToo() {
		assertThat(failure(BadRecordException.class,
				into(table(), List.of(rowWith(0, Map.of()), rowWith(1, Map.of("note", DISGUISED))))::execute))
			.message()
			.containsIgnoringCase("column \"note\"");
	}

	private void assertEachIsNamed(JdbcDestination.Builder<Object> destination) {
		List<Object> rows = new ArrayList<>(List.of(rowWith(0, Map.of())));
		this.refusals.keySet().forEach((change) -> rows.add(rowWith(rows.size(), change)));
		keepingBadRecords(into(destination, rows)).execute();
		assertThat(reasons()).zipSatisfy(this.refusals.values(),
				(reason, name) -> assertThat(reason).containsIgnoringCase(name));
		assertThat(this.letters.rows())
			.allSatisfy((letter) -> assertThat(letter.message() + letter.stackTrace()).doesNotContain(SECRET));
	}

	private static Map<String, Object> rowWith(int id, Map<String, ?> change) {
		Map<String, Object> row = new LinkedHashMap<>();
		row.put("id", id);
		row.put("code", "a code of some length " + id);
		row.put("note", "fine");
		row.put("amount", 1);
		row.put("small", 1);
		row.put("parent", null);
		row.put("needed", 1);
		row.putAll(change);
		return row;
	}

}
