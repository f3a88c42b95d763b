package dev.sluice.jdbc;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Collectors;

import com.fasterxml.jackson.databind.JsonNode;
import org.junit.jupiter.api.Test;
import org.springframework.dao.DataAccessException;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.SingleConnectionDataSource;

import dev.sluice.flow.Flow;
import dev.sluice.flow.MemorySource;
import dev.sluice.flow.Message;
import dev.sluice.flow.RunResult;
import dev.sluice.serde.JsonMapping;
import dev.sluice.testing.TestDatabase;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

/**
 * Batches for a synced table give the result of applying the records one by one.
 */
class TableBatchTests extends SyncTests {

	private static final String COLUMNS = "id integer primary key, v integer not null, a varchar(4) default 'new', b integer";

	TableBatchTests(TestDatabase kind) {
		super(kind);
	}

	@Test
	void aPlainTableEqualsOneByOne() {
		compareWithOneByOne(1, COLUMNS, false);
	}

	@Test
	void aTableWithAVersionEqualsOneByOne() {
		compareWithOneByOne(2, COLUMNS, true);
	}

	@Test
	void aTableWithASecondUniqueConstraintEqualsOneByOne() {
		compareWithOneByOne(3, COLUMNS + " unique", false);
	}

	@Test
	void aTableWithACheckEqualsOneByOne() {
		compareWithOneByOne(4, COLUMNS + ", check (b <> v)", false);
	}

	@Test
	void textKeysThatTheDatabaseMayFindEqualKeepTheirOrder() {
		execute("create table t (id varchar(9) primary key, n integer)",
				"create table plain (id varchar(9) primary key, n integer)");
		List<String> keys = List.of("e", "E", "e ", "é", "f", "F");
		Random random = new Random(5);
		List<Message<Object>> records = new ArrayList<>();
		for (int n = 0; n < 100; n++) {
			String key = keys.get(random.nextInt(keys.size()));
			records.add(Message.of(Map.of("id", key, "n", n)));
			if (this.jdbc.update("update plain set n = ? where id = ?", n, key) == 0) {
				this.jdbc.update("insert into plain values (?, ?)", key, n);
			}
		}
		sync(table(), records).execute();
		assertThat(stored()).isEqualTo(query("select * from plain order by 1, 2"));
	}

	@Test
	void triggersSeeEveryChangeInOrder() {
		assumeFalse(this.database.isH2());
		for (String table : List.of("t", "plain")) {
			execute("create table " + table + " (" + COLUMNS + ")",
					"create table " + table + "_log (n serial, entry text)");
			Map.of("insert", "new", "update", "new", "delete", "old").forEach((event, row) -> {
				String name = table + "_" + event;
				String log = "insert into " + table + "_log (entry) values (concat('" + event + "', " + row
						+ ".id, '/', " + row + ".v));";
				if (this.database.isPostgres()) {
					function(name, log);
				}
				execute("create trigger " + name + " after " + event + " on " + table + " for each row "
						+ (this.database.isPostgres() ? "execute function " + name + "()" : log));
			});
		}
		compare(records(new Random(6), 400, true), false);
		assertThat(query("select entry from t_log order by n")).hasSizeGreaterThan(200)
			.isEqualTo(query("select entry from plain_log order by n"));
	}

	@Test
	void mixedUpsertsAndDeletesGoInLargeBatches() {
		execute("create table t (id integer primary key, v integer)");
		AtomicInteger statements = new AtomicInteger();
		WatchedDataSource counting = new WatchedDataSource(this.dataSource);
		counting.watcher = (sql) -> statements.incrementAndGet();
		sync(JdbcDestination.builder(counting).table("t"),
				range(2000).stream()
					.map((n) -> (n % 2 == 0) ? row("{'id':" + n / 2 + ",'v':1}") : tombstone(String.valueOf(n / 4)))
					.toList())
			.execute();
		assertThat(numbers("select count(*) from t")).containsExactly(500);
		assertThat(statements).hasValueLessThan(200);
	}

	@Test
	void collapsedChangesSurviveARefusalAndAreVisibleToTheNextWriter() {
		assumeTrue(this.database.isPostgres());
		execute("create table t (" + COLUMNS + ")", "create table plain (" + COLUMNS + ")");
		List<Message<Object>> records = records(new Random(7), 30_000, false);
		records.add(20_000, row("{'id':1,'v':1,'a':'" + SECRET + "'}"));
		records.add(20_001, tombstone("1"));
		Map<Integer, Map<String, String>> expected = new TreeMap<>();
		for (Message<Object> record : records) {
			if (record.isTombstone()) {
				expected.remove(Integer.valueOf(record.key()));
				continue;
			}
			JsonNode row = (JsonNode) record.value();
			Map<String, String> values = expected.computeIfAbsent(row.get("id").asInt(),
					(id) -> new TreeMap<>(Map.of("a", "new", "b", "null")));
			row.properties().forEach((field) -> values.put(field.getKey(), field.getValue().asText()));
		}
		records.add(Message.of("count"));
		List<Integer> seen = new CopyOnWriteArrayList<>();
		Flow<Object> flow = MemorySource.ofMessages(records);
		keepingBadRecords(flow.filter((row) -> !row.equals("count"))
			.linkTo(table().build())
			.and(flow.filter("count"::equals)
				.linkTo(builder()
					.writer((rows) -> seen
						.add(new JdbcTemplate(this.dataSource).queryForObject("select sum(v) from t", Integer.class)))
					.build())))
			.execute();
		assertThat(query("select a, b, id, v from t order by id"))
			.isEqualTo(expected.values().stream().map((values) -> String.join(" ", values.values())).toList());
		assertThat(badRows()).containsExactly(20_000);
		assertThat(seen).isEqualTo(numbers("select sum(v) from t"));
	}

	@Test
	void onlyTheListedTablesAllowAShortcut() throws SQLException {
		assumeTrue(this.database.isPostgres());
		function("noop", "");
		Map<String, Shortcut> tables = Map.of("select 1", Shortcut.COLLAPSE, "create index on T (b)", Shortcut.COLLAPSE,
				"alter table T add check (b > 0)", Shortcut.BULK, "create index on T ((1 / b))", Shortcut.BULK,
				"create table T_child (id integer references T)", Shortcut.BULK,
				"create table T_child (id integer references T on delete cascade)", Shortcut.NONE,
				"alter table T add n serial", Shortcut.NONE, "alter table T add foreign key (b) references T",
				Shortcut.NONE, "create unique index on T (b) where v > 0", Shortcut.NONE,
				"create trigger x after delete on T execute function noop()", Shortcut.NONE);
		int number = 0;
		try (Connection connection = this.dataSource.getConnection()) {
			for (Map.Entry<String, Shortcut> table : tables.entrySet()) {
				String name = "t" + number++;
				execute("create table " + name + " (" + COLUMNS + ");" + table.getKey().replace("T", name));
				assertThat(Shortcut.of(connection,
						SyncedTable.read(this.dataSource,
								new TableSettings<>(name, List.of(), null, false, false, Map.of()))))
					.as(table.getKey())
					.isEqualTo(table.getValue());
			}
		}
	}

	@Test
	void rowsAreLockedInTheOrderOfTheTablesKeyWhateverTheRecordsKeysAre() {
		execute("create table t (id integer primary key)");
		TableSettings<Object> settings = new TableSettings<>("t", List.of(), null, false, false, Map.of());
		ChangeEncoder<Object> encoder = new ChangeEncoder<>(SyncedTable.read(this.dataSource, settings), settings,
				JsonMapping.standard());
		List<Change> changes = range(40).stream()
			.map((n) -> encoder.encode(row("{'id':" + (39 - n) + "}").withKey("k" + n)))
			.toList();
		assertThat(ChangeGroups.reordered(changes)).singleElement()
			.satisfies((group) -> assertThat(group).map((change) -> ((Long) change.key()).intValue())
				.isEqualTo(range(40)));
	}

	private void compareWithOneByOne(long seed, String columns, boolean versioned) {
		execute("create table t (" + columns + ")", "create table plain (" + columns + ")");
		compare(records(new Random(seed), 600, true), versioned);
	}

	private void compare(List<Message<Object>> records, boolean versioned) {
		List<Integer> bad = new ArrayList<>();
		int skipped = 0;
		try (SingleConnectionDataSource connection = new SingleConnectionDataSource(this.database.url(), true)) {
			for (int i = 0; i < records.size(); i++) {
				try {
					skipped += apply(new JdbcTemplate(connection), records.get(i), versioned) ? 0 : 1;
				}
				catch (DataAccessException ex) {
					bad.add(i);
				}
			}
		}
		RunResult result = keepingBadRecords(sync(versioned ? table().version("v") : table(), records)).execute();
		assertThat(stored()).isNotEmpty().isEqualTo(query("select * from plain order by 1, 2"));
		assertThat(badRows()).isEqualTo(bad);
		assertThat(result.skipped()).isEqualTo(skipped);
	}

	/** Applies one record with the plainest SQL, and says whether it was new enough. */
	private static boolean apply(JdbcTemplate jdbc, Message<Object> record, boolean versioned) {
		if (record.isTombstone()) {
			jdbc.update("delete from plain where id = " + record.key());
			return true;
		}
		JsonNode row = (JsonNode) record.value();
		Map<String, String> values = new LinkedHashMap<>();
		row.properties().forEach((field) -> values.put(field.getKey(), field.getValue().toString().replace('"', '\'')));
		List<Integer> stored = jdbc.queryForList("select v from plain where id = " + row.get("id"), Integer.class);
		if (stored.isEmpty()) {
			jdbc.update("insert into plain (" + String.join(",", values.keySet()) + ") values ("
					+ String.join(",", values.values()) + ")");
		}
		else if (versioned && stored.get(0) > row.get("v").asInt()) {
			return false;
		}
		else {
			jdbc.update("update plain set "
					+ values.entrySet().stream().map(Object::toString).collect(Collectors.joining(",")) + " where id = "
					+ row.get("id"));
		}
		return true;
	}

	/** Returns deletes, whole rows and rows that leave fields out. */
	private static List<Message<Object>> records(Random random, int count, boolean withBadOnes) {
		List<Message<Object>> records = new ArrayList<>();
		for (int i = 0; i < count; i++) {
			int id = random.nextInt(count / 4);
			boolean bad = withBadOnes && random.nextInt(200) == 0;
			String a = bad ? ",'a':'" + SECRET + "','v':999"
					: ((random.nextInt(4) > 0) ? ",'a':'" + random.nextInt(99) + "'" : "");
			String b = (random.nextInt(4) > 0) ? ",'b':" + (random.nextBoolean() ? null : random.nextInt(1000)) : "";
			records.add((random.nextInt(5) == 0) ? tombstone(String.valueOf(id))
					: row("{'id':" + id + (bad ? "" : ",'v':" + random.nextInt(200)) + a + b + "}"));
		}
		return records;
	}

}
