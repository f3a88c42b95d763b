package dev.sluice.jdbc;

import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.UUID;
import java.util.function.IntFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

import dev.sluice.flow.BadRecordException;
import dev.sluice.flow.ConnectionLostException;
import dev.sluice.flow.ErrorPolicy;
import dev.sluice.flow.MemorySource;
import dev.sluice.flow.Network;
import dev.sluice.flow.SluiceException;
import dev.sluice.flow.internal.Faults;
import dev.sluice.testing.Row;
import dev.sluice.testing.TestDatabase;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

import org.springframework.jdbc.core.JdbcTemplate;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

/**
 * Whatever form a large batch takes, it must store what single rows do.
 */
@EnabledIfEnvironmentVariable(named = "SLUICE_TEST_POSTGRES_URL", matches = ".+")
@Execution(ExecutionMode.CONCURRENT)
class PostgresInsertTests {

	private static final int ROWS = 300;

	private final TestDatabase database = TestDatabase.postgres();

	private final JdbcTemplate jdbc = this.database.jdbc();

	/** A record's rows are never split, so each record here is one batch. */
	private Network insert(String sql, int batchSize, IntFunction<Object> rows) {
		return MemorySource.of(Row.range(0, ROWS / batchSize))
			.flatMap((record) -> IntStream.range(record.n() * batchSize, (record.n() + 1) * batchSize)
				.mapToObj(rows)
				.toList())
			.linkTo(JdbcDestination.builder(this.database.dataSource()).sql(sql).batchSize(1).build());
	}

	/** Writes a table of these columns both ways, and says whether it took a copy. */
	private boolean compare(String columns, String values, IntFunction<Object> rows, String... setUp) {
		List<List<String>> stored = new ArrayList<>();
		for (int batchSize : List.of(15, ROWS)) {
			this.jdbc.execute("drop table if exists t cascade");
			this.jdbc
				.execute("create table t (" + columns + ", place serial, form text default left(current_query(), 4))");
			Stream.of(setUp).forEach(this.jdbc::execute);
			insert("insert into t " + values, batchSize, rows).execute();
			stored.add(this.jdbc.queryForList("select (to_jsonb(t.*) - 'form')::text from t order by place",
					String.class));
		}
		assertThat(stored.get(1)).isNotEmpty().isEqualTo(stored.get(0));
		return this.jdbc.queryForList("select form from t", String.class).contains("copy");
	}

	@ParameterizedTest
	@ValueSource(longs = { 1, 2, 3 })
	void anyValueOfAFittingTypeIsCopiedUnchanged(long seed) {
		record Wide(String t, String c, Long l, int i, double d, boolean b, BigDecimal m, BigDecimal price, UUID u,
				OffsetDateTime at, LocalDateTime stamp, LocalDate born, String nothing) {
		}
		List<String> pieces = List.of("", "\\", "\\N", "\\.", "\t", "\n", "\r", "\b", "\"", "'", ",", " ", "N", "ż😀",
				"NULL");
		List<Double> edges = List.of(Double.NaN, Double.NEGATIVE_INFINITY, -0.0, Double.MIN_VALUE, Double.MAX_VALUE);
		assertThat(compare(
				"t text, \"C\" char(20), l bigint, i numeric, d float8, b boolean, m numeric, price numeric(30, 2),"
						+ " u uuid, at timestamptz, stamp timestamp(3), born date, nothing json",
				"(T, \"C\", l, i, d, b, m, price, u, at, stamp, born, nothing) values"
						+ " (:t, :c, :l, :i, :d, :b, :m, :price, :u, :at, :stamp, :born, :nothing)",
				(n) -> {
					SplittableRandom random = new SplittableRandom(seed * ROWS + n);
					String text = random.ints(random.nextInt(5), 0, pieces.size())
						.mapToObj(pieces::get)
						.collect(Collectors.joining());
					BigDecimal amount = BigDecimal.valueOf(random.nextLong(), random.nextInt(-5, 30));
					LocalDateTime time = LocalDateTime.ofEpochSecond(
							random.nextLong(-60_000_000_000L, 250_000_000_000L),
							random.nextInt(2) * random.nextInt(1_000_000) * 1000, ZoneOffset.UTC);
					return new Wide((n % 9 == 0) ? null : text, text, (n % 7 == 0) ? null : random.nextLong(),
							random.nextInt(),
							(n < edges.size()) ? edges.get(n) : Double.longBitsToDouble(random.nextLong()),
							random.nextBoolean(), amount, amount, new UUID(random.nextLong(), n),
							time.atOffset(ZoneOffset.ofHours(random.nextInt(-12, 13))), time, time.toLocalDate(), null);
				}))
			.isTrue();
	}

	@Test
	void aStatementWithoutColumnsFillsTheFirstOnes() {
		assertThat(compare("gone date, v text", "values (:v)", (n) -> Map.of("v", (n == 7) ? "\\." : "v" + n),
				"alter table t drop column gone"))
			.isTrue();
	}

	@Test
	void castsRulesTriggersAndConflictsStillApply() {
		IntFunction<Object> halves = (n) -> Map.of("v", BigDecimal.valueOf(n * 5L, 1));
		assertThat(compare("v integer", "values (:v)", halves)).isFalse();
		assertThat(compare("v timestamp", "values (:v)",
				(n) -> Map.of("v", OffsetDateTime.parse("2026-01-01T00:00+05:00"))))
			.isFalse();
		assertThat(compare("v numeric", "values (:v)", halves,
				"create rule few as on insert to t where new.v > 9 do instead nothing"))
			.isFalse();
		assertThat(compare("v numeric", "values (:v)", halves,
				"create or replace function noisy() returns trigger language plpgsql as 'begin raise notice ''row''; return new; end'",
				"create trigger noisy before insert on t for each row execute function noisy()"))
			.isFalse();
		assertThat(compare("v integer unique", "values (:v) on conflict do nothing", (n) -> Map.of("v", n / 2)))
			.isFalse();
	}

	@Test
	void anIdentityColumnIsNotOverwritten() {
		this.jdbc.execute("create table t (n integer generated always as identity)");
		assertThatExceptionOfType(SluiceException.class)
			.isThrownBy(insert("insert into t (n) values (:n)", ROWS, Row::new)::execute)
			.withMessageContaining("428C9");
	}

	@Test
	void aRefusedRowOfACopyIsOneRecord() {
		this.jdbc.execute("create table t (n integer constraint small check (n <> 142))");
		Network network = MemorySource.of(Row.range(0, ROWS))
			.linkTo(JdbcDestination.<Row>builder(this.database.dataSource())
				.sql("insert into t (n) values (:n)")
				.build());
		assertThatExceptionOfType(BadRecordException.class).isThrownBy(network::execute)
			.withMessageContainingAll("row 143 ", "small");
		assertThat(network.onError(ErrorPolicy.skip()).execute().skipped()).isEqualTo(1);
		assertThat(this.jdbc.queryForList("select n from t", Integer.class)).hasSize(ROWS - 1).doesNotContain(142);
	}

	@Test
	void theFailureOfACopyQuotesNoRow() {
		this.jdbc
			.execute("create function busy() returns int language plpgsql as 'begin raise deadlock_detected; end'");
		this.jdbc.execute("create table t (v text, w int default busy())");
		ConnectionLostException failure = catchThrowableOfType(ConnectionLostException.class,
				insert("insert into t (v) values (:v)", ROWS, (n) -> Map.of("v", "secret"))::execute);
		assertThat(Faults.causes(failure)).noneMatch((cause) -> cause.getMessage().contains("secret"));
	}

}
