package dev.sluice.jdbc;

import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.UUID;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.SingleConnectionDataSource;

import dev.sluice.flow.DeadLetter;
import dev.sluice.flow.ErrorPolicy;
import dev.sluice.flow.MemoryDestination;
import dev.sluice.flow.MemorySource;
import dev.sluice.flow.Network;
import dev.sluice.flow.RunResult;
import dev.sluice.flow.SluiceException;
import dev.sluice.testing.Row;
import dev.sluice.testing.TestDatabase;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.params.provider.Arguments.arguments;

/**
 * Whichever path a batch takes into PostgreSQL, it must store what single rows do.
 */
@EnabledIfEnvironmentVariable(named = "SLUICE_TEST_POSTGRES_URL", matches = ".+")
class BulkInsertTests extends DatabaseTests {

	private static final int ROWS = 260;

	/** One connection for all runs, because a new one for each transaction is slow. */
	private final SingleConnectionDataSource connection = new SingleConnectionDataSource(
			this.database.url() + "&options=-c%20synchronous_commit=off", true);

	private final JdbcTemplate session = new JdbcTemplate(this.connection);

	BulkInsertTests() {
		super(TestDatabase.postgres());
	}

	private static Object number(int n) {
		return Map.of("v", n);
	}

	@AfterEach
	void disconnect() {
		this.connection.destroy();
	}

	/**
	 * Writes the same rows one at a time, in batches just below and above the size at
	 * which the bulk paths begin, and all at once.
	 * @return the fastest path that was taken
	 */
	private Way compare(String table, String values, IntFunction<Object> rows, String... setUp) {
		List<Object> input = IntStream.range(0, ROWS).mapToObj(rows).toList();
		List<List<Object>> outcomes = new ArrayList<>();
		Set<String> statements = new HashSet<>();
		for (int batchSize : List.of(1, PostgresBulkInsert.MIN_ROWS - 1, PostgresBulkInsert.MIN_ROWS, ROWS)) {
			this.session.execute("drop table if exists t, log cascade; create table log (entry text); create table t "
					+ table.replaceFirst("\\(", "(place serial, way text default current_query(), "));
			Stream.of(setUp).forEach(this.session::execute);
			MemoryDestination<DeadLetter> bad = new MemoryDestination<>();
			RunResult result = into(
					JdbcDestination.builder(this.connection).sql("insert into t " + values).batchSize(batchSize), input)
				.onError(ErrorPolicy.deadLetter(bad).maxBadInARow(ROWS))
				.execute();
			// A refused batch uses up values of a sequence, so then only the order
			// counts.
			String place = bad.rows().isEmpty() ? "" : " - 'place'";
			outcomes.add(List.of(result.written(), result.skipped(),
					bad.rows().stream().map((letter) -> letter.origin().offset()).sorted().toList(),
					this.session.queryForList("select (to_jsonb(t.*) - 'way'" + place + ")::text from t order by place",
							String.class),
					this.session.queryForList("select entry from log", String.class)));
			assertThat(result.written()).isPositive();
			statements.addAll(this.session.queryForList("select distinct way from t", String.class));
		}
		assertThat(outcomes).containsOnly(outcomes.get(0));
		return statements.stream().anyMatch((sql) -> sql.startsWith("copy")) ? Way.COPY
				: (statements.stream().anyMatch((sql) -> sql.contains("unnest")) ? Way.ARRAYS : Way.SINGLE_ROWS);
	}

	/** The rows of one record are never split, so they make one batch. */
	private Network writeOneBatch(String values, List<?> rows) {
		return MemorySource.of(List.of(0))
			.<Object>flatMap((record) -> new ArrayList<>(rows))
			.linkTo(JdbcDestination.builder(this.connection).sql("insert into t " + values).build());
	}

	/** Compares, and checks which path a batch of all the rows is allowed to take. */
	private void assertWay(Way expected, String table, String values, IntFunction<Object> rows, String... setUp) {
		Way taken = compare(table, values, rows, setUp);
		// On a busy machine the batcher may cut every batch short, so a faster path than
		// the expected one is always wrong, and a slower one is checked separately.
		assertThat(taken).isLessThanOrEqualTo(expected);
		if (taken != expected) {
			this.session.execute("truncate t");
			writeOneBatch(values, IntStream.range(0, ROWS).mapToObj(rows).toList()).execute();
			assertThat(this.session.queryForList("select distinct way from t", String.class)).singleElement()
				.asString()
				.contains((expected == Way.COPY) ? "copy" : "unnest");
		}
	}

	@ParameterizedTest
	@ValueSource(longs = { 1, 2, 3 })
	void anyValueOfAListedTypeIsStoredAlike(long seed) {
		String table = "(t text, \"C\" char(20), l bigint, i numeric, d float8, b boolean, m numeric, price numeric(30, 2),"
				+ " u uuid, at timestamptz, stamp timestamp(3), born date, nothing json)";
		String values = "(T, \"C\", l, i, d, b, m, price, u, at, stamp, born, nothing) values"
				+ " (:t, :c, :l, :i, :d, :b, :m, :price, :u, :at, :stamp, :born, :nothing)";
		IntFunction<Object> rows = (n) -> Wide.random(new SplittableRandom(seed * ROWS + n), n);
		assertWay(Way.COPY, table, values, rows);
		assertWay(Way.ARRAYS, table, values + " on conflict do nothing", rows);
	}

	@ParameterizedTest
	@ValueSource(longs = { 4, 5 })
	void rowsThatWereEncodedForCopyCanStillGoOneByOne(long seed) {
		execute("create table t (t text, c text, l bigint, i integer, d float8, b boolean, m numeric, u uuid,"
				+ " at timestamptz, stamp timestamp, born date, way text default current_query())");
		List<Object> rows = IntStream.range(0, ROWS)
			.<Object>mapToObj((n) -> Wide.random(new SplittableRandom(seed * ROWS + n), n))
			.toList();
		List<List<Object>> batches = List.of(rows, rows.subList(0, ROWS / 3), rows.subList(ROWS / 3, 2 * ROWS / 3),
				rows.subList(2 * ROWS / 3, ROWS));
		// Each record is committed before the next is encoded.
		MemorySource.of(List.of(0, 1, 2, 3))
			.<Object>flatMap(batches::get)
			.linkTo(JdbcDestination.builder(this.connection)
				.sql("insert into t values (:t, :c, :l, :i, :d, :b, :m, :u, :at, :stamp, :born)")
				.batchSize(1)
				.build())
			.execute();
		String stored = "select (to_jsonb(t.*) - 'way')::text from t where way like ?";
		assertThat(this.jdbc.queryForList(stored, String.class, "insert%")).hasSize(ROWS)
			.containsExactlyInAnyOrderElementsOf(this.jdbc.queryForList(stored, String.class, "copy%"));
	}

	@Test
	void aCopyLineGivesItsValuesBack() {
		for (int n = 0; n < 2000; n++) {
			Wide row = Wide.random(new SplittableRandom(n), n);
			Object[] values = { row.t(), row.c(), row.l(), row.i(), row.d(), row.b(), row.m(), row.u(), row.at(),
					row.stamp(), row.born(), row.c() };
			assertThat(SqlRow.of(values, List.of()).asCopyLine().values()).containsExactly(values);
		}
	}

	@ParameterizedTest
	@MethodSource
	void extremeValuesAreStoredOrRefusedAlike(String type, List<Object> values) {
		SplittableRandom random = new SplittableRandom(type.hashCode());
		List<Object> column = new ArrayList<>(Collections.nCopies(ROWS, values.get(0)));
		values.forEach((value) -> column.set(random.nextInt(ROWS), value));
		compare("(v " + type + ")", "(v) values (:v)", (n) -> Map.of("v", column.get(n)));
		for (Object value : values) {
			assertThat(storedAs(value, PostgresBulkInsert.MIN_ROWS, "")).as("%s", value)
				.isEqualTo(storedAs(value, 1, ""))
				.isEqualTo(storedAs(value, PostgresBulkInsert.MIN_ROWS, " on conflict do nothing"));
		}
	}

	/** Writes one batch of equal values, and returns what was stored, if anything. */
	private List<String> storedAs(Object value, int copies, String conflictClause) {
		this.session.execute("delete from t");
		writeOneBatch("(v) values (:v)" + conflictClause, Collections.nCopies(copies, Map.of("v", value)))
			.onError(ErrorPolicy.skip())
			.execute();
		return this.session.queryForList("select distinct v::text from t", String.class);
	}

	static Stream<Arguments> extremeValuesAreStoredOrRefusedAlike() {
		List<BigDecimal> decimals = Stream
			.of("1", "2.5", "-0.005", "0.00", "0e9", "1e3", "1e-16383", "1e131071", "9999999999.995", "1e200000",
					"1e-20000")
			.map(BigDecimal::new)
			.toList();
		List<Double> doubles = List.of(1.0, 2.5, 0.1, -0.0, Double.NaN, Double.POSITIVE_INFINITY, Double.MIN_VALUE,
				1e300);
		List<String> texts = List.of("a", "abc   ", SECRET, "", "a\0", "\\.", "\\N", "😀😀😀", "\ud800");
		List<OffsetDateTime> times = Stream
			.of("2026-01-01T00:00Z", "0001-01-01T00:00+14:00", "9999-12-31T23:59:59.999999-12:00", "1582-10-10T00:00Z",
					"2026-01-01T00:00+05:30:15", "2026-01-01T00:00+18:00", "2026-01-01T00:00:00.0000005Z",
					"+10000-01-01T00:00Z", "0000-01-01T00:00Z")
			.map(OffsetDateTime::parse)
			.toList();
		return Stream.of(arguments("numeric", decimals), arguments("numeric(12, 2)", decimals),
				arguments("integer", decimals), arguments("float8", doubles), arguments("real", doubles),
				arguments("numeric", doubles), arguments("smallint", List.of(1L, 32768L, Long.MIN_VALUE)),
				arguments("varchar(3)", texts), arguments("char(3)", texts), arguments("timestamptz", times),
				arguments("timestamp(0)", times.stream().map(OffsetDateTime::toLocalDateTime).toList()),
				arguments("date", times.stream().map(OffsetDateTime::toLocalDate).toList()));
	}

	@Test
	void anOrdinaryTableIsCopiedInto() {
		execute("create table parent (id integer primary key)", "insert into parent select generate_series(0, 999)",
				"create type mood as enum ('good')");
		assertWay(Way.COPY,
				"(v bigint primary key check (v >= 0) references parent, id bigint generated always as identity,"
						+ " twice bigint generated always as (v * 2) stored, m mood default 'good' check (m = 'good'),"
						+ " recent boolean default now() > '2020-01-01')",
				"(v) values (:v)", BulkInsertTests::number);
	}

	@Test
	void partitionsAreCopiedIntoUnlessOneHasATrigger() {
		String table = "(v integer) partition by hash (v)";
		String partitions = "create table t0 partition of t for values with (modulus 2, remainder 0);"
				+ " create table t1 partition of t for values with (modulus 2, remainder 1)";
		assertWay(Way.COPY, table, "(v) values (:v)", BulkInsertTests::number, partitions);
		function("counting", "insert into log select count(*) from t;");
		assertWay(Way.SINGLE_ROWS, table, "(v) values (:v)", BulkInsertTests::number, partitions,
				"create trigger counting after insert on t1 for each row execute function counting()");
	}

	@ParameterizedTest
	@ValueSource(strings = { "create trigger total after insert on t for each row execute function total()",
			"create trigger total before insert on t for each row execute function total()",
			"create trigger total after insert on t for each statement execute function total()",
			"create rule total as on insert to t do also insert into log select sum(v) from t",
			"alter table t add earlier bigint default rows_so_far()", "alter table t add check (rows_so_far() < 250)",
			"alter table t add earlier counted", "alter table t enable row level security" })
	void codeThatCanSeeEarlierRowsGetsThemOneByOne(String setUp) {
		function("total", "insert into log select sum(v) from t;");
		execute("create function rows_so_far() returns bigint stable language plpgsql as"
				+ " 'begin return (select count(*) from t); end'",
				"create domain counted bigint default rows_so_far()");
		assertWay(Way.SINGLE_ROWS, "(v integer)", "(v) values (:v)", BulkInsertTests::number, setUp);
	}

	@Test
	void aChildBeforeItsParentBreaksAnImmediateConstraintInEveryBatch() {
		assertWay(Way.SINGLE_ROWS, "(v integer primary key, parent integer references t)",
				"(v, parent) values (:v, :parent)", (n) -> Map.of("v", n, "parent", (n == 70) ? 71 : 0));
	}

	@Test
	void conflictsAreSkippedAndDuplicatesRefusedAlike() {
		assertWay(Way.ARRAYS, "(v integer unique)", "(v) values (:v) on conflict (v) do nothing",
				(n) -> Map.of("v", n / 2));
		compare("(v integer unique deferrable)", "(v) values (:v)", (n) -> Map.of("v", (n % 100 == 99) ? 3 : n));
	}

	@Test
	void onlyListedCastsAreMadeInBulk() {
		assertWay(Way.ARRAYS, "(v integer)", "(v) values (:v)", (n) -> Map.of("v", BigDecimal.valueOf(n * 5L, 1)));
		assertWay(Way.SINGLE_ROWS, "(v timestamp)", "(v) values (:v)",
				(n) -> Map.of("v", OffsetDateTime.parse("2026-01-01T00:00+05:00")));
	}

	@Test
	void aShortStatementTimeoutAppliesToSingleRows() {
		assertWay(Way.SINGLE_ROWS, "(v integer)", "(v) values (:v)", BulkInsertTests::number,
				"set statement_timeout = '9s'");
	}

	@Test
	void aStatementWithoutColumnsFillsTheFirstOnes() {
		execute("create table t (gone date, \"a \"\"b\" text, way text default current_query())",
				"alter table t drop column gone");
		writeOneBatch("values (:v)", Collections.nCopies(ROWS, Map.of("v", "\\."))).execute();
		assertThat(this.jdbc.queryForObject("select distinct \"a \"\"b\" || left(way, 4) from t", String.class))
			.isEqualTo("\\.copy");
	}

	@ParameterizedTest
	@ValueSource(strings = { "(id) values (:n)", "(user) values (:n)", "(n) values (:n,)", "(n, n) values (:n, :n)" })
	void aStatementThatSingleRowsCannotRunFailsInBulkToo(String values) {
		execute("create table t (id integer generated always as identity, \"user\" integer, n integer)");
		Network network = writeOneBatch(values, Row.range(0, ROWS));
		assertThat(failure(SluiceException.class, network::execute)).hasMessageContaining("SQL state 42");
	}

	/** From slowest to fastest. */
	enum Way {

		SINGLE_ROWS, ARRAYS, COPY

	}

	record Wide(String t, String c, Long l, int i, double d, boolean b, BigDecimal m, BigDecimal price, UUID u,
			OffsetDateTime at, LocalDateTime stamp, LocalDate born, String nothing) {

		private static final List<String> PIECES = List.of("", "\\", "\\N", "\\.", "\t", "\n", "\r", "\b", "\"", "'",
				",", " ", "N", "ż😀", "NULL", "{", "}");

		static Wide random(SplittableRandom random, int n) {
			String text = random.ints(random.nextInt(5), 0, PIECES.size())
				.mapToObj(PIECES::get)
				.collect(Collectors.joining());
			BigDecimal amount = BigDecimal.valueOf(random.nextLong(), random.nextInt(-5, 30));
			LocalDateTime time = LocalDateTime.ofEpochSecond(random.nextLong(-60_000_000_000L, 250_000_000_000L),
					random.nextInt(2) * random.nextInt(1_000_000) * 1000, ZoneOffset.UTC);
			return new Wide((n % 9 == 0) ? null : text, text, (n % 7 == 0) ? null : random.nextLong(), random.nextInt(),
					Double.longBitsToDouble(random.nextLong()), random.nextBoolean(), amount, amount,
					new UUID(random.nextLong(), n), time.atOffset(ZoneOffset.ofHours(random.nextInt(-12, 13))), time,
					time.toLocalDate(), null);
		}

	}

}
