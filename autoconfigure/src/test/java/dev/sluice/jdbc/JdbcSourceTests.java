package dev.sluice.jdbc;

import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.ZoneId;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

import dev.sluice.flow.BadRecordException;
import dev.sluice.flow.ErrorPolicy;
import dev.sluice.flow.MemoryDestination;
import dev.sluice.flow.Message;
import dev.sluice.flow.Network;
import dev.sluice.flow.SluiceException;
import dev.sluice.serde.JsonMapping;
import dev.sluice.testing.Row;
import dev.sluice.testing.TestDatabase;

import static dev.sluice.testing.Waits.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

/** Reading a whole query: its pages, keys and types. */
@Execution(ExecutionMode.CONCURRENT)
class JdbcSourceTests {

	private static final String EACH = "dev.sluice.testing.TestDatabase#eachWithMariaDb";

	private final TestDatabase h2 = TestDatabase.h2("mem:");

	@ParameterizedTest
	@MethodSource(EACH)
	void anyUniqueKeyGivesEveryRowOnceAcrossPages(TestDatabase database) {
		database.jdbc()
			.execute("create table t (n int primary key, at_time "
					+ (database.isMariaDb() ? "datetime(6)" : "timestamp(6)")
					+ ", name varchar(40), amount decimal(30, 2), bytes "
					+ (database.isPostgres() ? "bytea" : "varbinary(4)") + ")");
		database.jdbc()
			.batchUpdate("insert into t values (?, ?, ?, ?, ?)",
					IntStream.range(-20, 20)
						.mapToObj((n) -> new Object[] { n,
								LocalDateTime.of(2027, 1, 1, 0, 0).plusNanos((n + 20) / 9 * 1000L), "it's " + (n + 120),
								new BigDecimal("1e25").add(BigDecimal.valueOf(n, 2)), new byte[] { (byte) (n + 120) } })
						.toList());
		for (String order : List.of("n", "atTime,n", "name", "amount", "bytes")) {
			assertThat(read(JdbcSource.builder(database.dataSource(), Row.class)
				.query("select * from t where n <> ? -- all but one\n;", -20)
				.orderBy(order.split(",", -1))
				.pageSize(7))).as(order).isEqualTo(Row.range(-19, 20));
		}
	}

	@ParameterizedTest
	@MethodSource(EACH)
	void aKeyThatCouldLoseRowsIsRefused(TestDatabase database) {
		database.jdbc().execute("create table t (n int, tie int, gap int, f float)");
		database.jdbc().execute("insert into t values (1, 1, 1, 0.1), (2, 2, null, 0.2), (3, 2, 3, 0.3)");
		JdbcSource.Builder<JsonNode> source = JdbcSource.builder(database.dataSource()).query("select * from t");
		assertRefused(source.orderBy("tie"), "Several rows have the same tie");
		assertRefused(source.pageSize(2), "Several rows have the same tie");
		assertRefused(source.orderBy("gap"), "is null in some rows");
		assertRefused(source.orderBy("f"), "floating-point");
		assertRefused(source.orderBy("id"), "no column id, which orderBy needs. Its columns are n, tie, gap, f");
		if (!database.isPostgres()) {
			database.jdbc().execute("alter table t add size enum('small', 'large') default 'small'");
			assertRefused(source.orderBy("size", "n"), "enum");
		}
	}

	@ParameterizedTest
	@MethodSource(EACH)
	void columnsBecomeTypedAndDynamicRows(TestDatabase database) {
		database.jdbc()
			.execute(
					"create table t (id bigint, customer_name varchar(20), total decimal(22, 2), paid boolean, due date,"
							+ " placed_at " + (database.isMariaDb() ? "datetime(3)" : "timestamp(3)")
							+ ", details json, note text)");
		database.jdbc()
			.execute("insert into t values (1, 'Zoë \"Z\"', 12345678901234567890.15, true, '2027-03-04',"
					+ " '2027-01-02 03:04:05.678', " + (database.isH2() ? "json " : "") + "'{\"n\":7}', null)");
		Instant placed = LocalDateTime.parse("2027-01-02T03:04:05.678").atZone(ZoneId.systemDefault()).toInstant();
		assertThat(read(JdbcSource.builder(database.dataSource(), Order.class).query("select * from t").orderBy("id")))
			.containsExactly(new Order(1, "Zoë \"Z\"", new BigDecimal("12345678901234567890.15"), true,
					LocalDate.of(2027, 3, 4), placed, new Row(7)));
		assertThat(read(JdbcSource.builder(database.dataSource()).query("select * from t").orderBy("id")).get(0))
			.hasToString(
					"{\"id\":1,\"customer_name\":\"Zoë \\\"Z\\\"\",\"total\":12345678901234567890.15,\"paid\":true,"
							+ "\"due\":\"2027-03-04\",\"placed_at\":\"2027-01-02T03:04:05.678\",\"details\":{\"n\":7},\"note\":null}");
		assertRefused(JdbcSource.builder(database.dataSource(), Order.class).query("select id from t").orderBy("id"),
				"no column customerName, which Order needs");
	}

	@ParameterizedTest
	@MethodSource("dev.sluice.testing.TestDatabase#each")
	void uuidsArraysAndZonedTimesAreReadAndCanBeKeys(TestDatabase database) {
		database.jdbc().execute("create table t (id uuid, at_time timestamp with time zone, tags int array)");
		String id = "00000000-0000-0000-0000-00000000000";
		for (int n = 0; n < 3; n++) {
			database.jdbc()
				.execute("insert into t values ('" + id + n + "', '2027-01-01 00:00:00+00', array[1, null])");
		}
		assertThat(read(JdbcSource.builder(database.dataSource(), String.class)
			.query("select * from t")
			.orderBy("at_time", "id")
			.pageSize(1))).hasSize(3)
			.last()
			.isEqualTo("{\"id\":\"" + id + "2\",\"at_time\":\"2027-01-01T00:00:00Z\",\"tags\":[1,null]}");
	}

	@Test
	void theMappersNamesApplyAndColumnsGiveTheRecordKey() {
		JdbcSource.Builder<Named> source = JdbcSource.builder(this.h2.dataSource(), Named.class)
			.query("select 7 as id, 'Ann' as first_name")
			.orderBy("id")
			.mapping(JsonMapping.of(new ObjectMapper().setPropertyNamingStrategy(PropertyNamingStrategies.KEBAB_CASE)));
		MemoryDestination<Named> rows = new MemoryDestination<>();
		source.key("id").build().linkTo(rows).execute();
		source.key("id", "firstName").build().linkTo(rows).execute();
		assertThat(rows.rows()).containsOnly(new Named(7, "Ann"));
		assertThat(rows.messages()).extracting(Message::key).containsExactly("7", "{\"id\":7,\"first_name\":\"Ann\"}");
	}

	@Test
	void aRowThatDoesNotFitItsClassIsOneBadRecord() {
		Network network = JdbcSource.builder(this.h2.dataSource(), Row.class)
			.query("select * from (values (4, '1'), (9, 'secret')) t (id, n)")
			.orderBy("id")
			.build()
			.linkTo(new MemoryDestination<>());
		assertThatExceptionOfType(BadRecordException.class).isThrownBy(network::execute)
			.withMessageContaining("row 9 of")
			.withMessageNotContaining("secret");
		assertThat(network.onError(ErrorPolicy.skip()).execute().written()).isOne();
	}

	@Test
	void wideRowsMakeSmallPages() {
		this.h2.jdbc().execute("create table t (n int primary key) as select x from system_range(0, 11)");
		WatchedDataSource dataSource = new WatchedDataSource(this.h2.dataSource());
		List<String> statements = new CopyOnWriteArrayList<>();
		dataSource.watcher = statements::add;
		assertThat(read(JdbcSource.builder(dataSource, Row.class)
			.query("select n, repeat('x', 1000000) as wide from t")
			.orderBy("n"))).isEqualTo(Row.range(0, 12));
		assertThat(statements).anyMatch((sql) -> sql.endsWith("limit 4"));
	}

	private static <T> List<T> read(JdbcSource.Builder<T> source) {
		MemoryDestination<T> rows = new MemoryDestination<>();
		source.build().linkTo(rows).execute();
		return rows.rows();
	}

	static void assertRefused(JdbcSource.Builder<?> source, String reason) {
		assertThatExceptionOfType(SluiceException.class).isThrownBy(() -> read(source)).withMessageContaining(reason);
	}

	record Order(long id, String customerName, BigDecimal total, boolean paid, LocalDate due, Instant placedAt,
			Row details) {
	}

	record Named(int id, String firstName) {
	}

}
