package dev.sluice.jdbc;

import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;

import javax.sql.DataSource;

import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.springframework.batch.infrastructure.item.ExecutionContext;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DataSourceTransactionManager;
import org.springframework.jdbc.datasource.TransactionAwareDataSourceProxy;
import org.springframework.transaction.support.TransactionTemplate;

import dev.sluice.batch.SourceItemReader;
import dev.sluice.flow.Delivery;
import dev.sluice.flow.Destination;
import dev.sluice.flow.MemoryDestination;
import dev.sluice.flow.Network;
import dev.sluice.flow.OutageException;
import dev.sluice.flow.Run;
import dev.sluice.flow.RunStatus;
import dev.sluice.flow.SluiceException;
import dev.sluice.flow.contract.ConnectorContract;
import dev.sluice.kafka.KafkaDestination;
import dev.sluice.testing.Row;
import dev.sluice.testing.TestCluster;
import dev.sluice.testing.TestDatabase;
import dev.sluice.testing.Waits;

import static dev.sluice.jdbc.JdbcSourceTests.assertRefused;
import static dev.sluice.testing.Waits.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assumptions.assumeThat;

/** Going on from a position, without passing or repeating a row. */
@Execution(ExecutionMode.CONCURRENT)
class JdbcSourcePositionTests {

	private static final String EACH = "dev.sluice.testing.TestDatabase#each";

	private final MemoryDestination<Row> rows = new MemoryDestination<>();

	@TestFactory
	Stream<DynamicTest> keepsTheContractByIdAndByAnyOtherKey() {
		ConnectorContract<Row> contract = ConnectorContract.withRows(Row::new)
			.timeout(Duration.ofSeconds(90))
			.require(Delivery.EXACTLY_ONCE);
		return Stream.concat(contract.source((given) -> filled(given).build()).tests(),
				contract.source((given) -> filled(given).orderBy("n", "id").rowsCommitInOrder(true).build()).tests());
	}

	private static JdbcSource.Builder<Row> filled(List<Row> given) {
		TestDatabase database = TestDatabase.h2("mem:");
		JdbcSource.Builder<Row> source = numbers(database);
		insert(database, given);
		return source.pageSize(50);
	}

	@ParameterizedTest
	@MethodSource(EACH)
	void eachRunGoesOnWhereverItsPositionIsKept(TestDatabase database) {
		JdbcSource.Builder<Row> source = numbers(database);
		TestCluster kafka = TestCluster.shared();
		String topic = kafka.topic(1);
		database.jdbc().execute("create table copies (n int)");
		List<Network> networks = Stream
			.<Destination<Row>>of(this.rows,
					KafkaDestination.builder(Row.class).config(kafka.config()).topic(topic).transactional(true).build(),
					JdbcDestination.<Row>builder(database.dataSource()).sql("insert into copies values (:n)").build())
			.<Network>map((destination) -> source.groupId(TestCluster.uniqueName()).build().linkTo(destination))
			.toList();
		for (int n = 0; n < 200; n += 100) {
			insert(database, Row.range(n, n + 100));
			assertThat(networks).extracting((network) -> network.execute().delivery())
				.containsExactly(Delivery.AT_LEAST_ONCE, Delivery.EXACTLY_ONCE, Delivery.EXACTLY_ONCE);
		}
		assertThat(this.rows.rows()).isEqualTo(Row.range(0, 200));
		assertThat(kafka.values(topic)).isEqualTo(Row.json(0, 200));
		assertThat(database.jdbc().queryForList("select n from copies", Integer.class)).hasSize(200)
			.doesNotHaveDuplicates();
	}

	@ParameterizedTest
	@MethodSource(EACH)
	void aRowThatCommitsLateIsWaitedFor(TestDatabase database) throws SQLException {
		Network network = numbers(database).openTransactionTimeout(Duration.ofMillis(200)).build().linkTo(this.rows);
		try (Connection slow = database.dataSource().getConnection(); Statement statement = slow.createStatement()) {
			slow.setAutoCommit(false);
			statement.execute("insert into numbers (n) values (0)");
			insert(database, Row.range(1, 2));
			assertThatExceptionOfType(OutageException.class).isThrownBy(network::execute)
				.withMessageContaining("open transactions");
			try (Run stream = network.start()) {
				eventually().during(Duration.ofMillis(400))
					.until(() -> stream.status().state() == RunStatus.State.RUNNING && this.rows.rows().isEmpty());
				slow.commit();
				eventually().until(() -> this.rows.rows().size() == 2);
			}
		}
		assertThat(this.rows.rows()).isEqualTo(Row.range(0, 2));
	}

	@ParameterizedTest
	@MethodSource(EACH)
	void aStreamMissesNoRowOfWritersThatOvertakeEachOther(TestDatabase database) {
		try (Run stream = numbers(database).pollInterval(Duration.ofMillis(1)).build().linkTo(this.rows).start()) {
			eventually().until(() -> stream.status().state() == RunStatus.State.RUNNING);
			IntStream.range(0, 4)
				.mapToObj((seed) -> CompletableFuture.runAsync(() -> write(database, seed),
						(task) -> new Thread(task).start()))
				.toList()
				.forEach(CompletableFuture::join);
			List<Row> committed = database.jdbc()
				.query("select n from numbers order by id", (row, i) -> new Row(row.getInt(1)));
			eventually().until(() -> this.rows.rows().contains(committed.get(committed.size() - 1)));
			assertThat(this.rows.rows()).isEqualTo(committed);
		}
	}

	private static void write(TestDatabase database, int seed) {
		Random random = new Random(seed);
		try (Connection connection = database.dataSource().getConnection();
				Statement statement = connection.createStatement()) {
			connection.setAutoCommit(false);
			for (int n = 0; n < 100; n++) {
				statement.execute("insert into numbers (n) values (" + (seed * 100 + n) + ")");
				Waits.work(random.nextInt(10));
				statement.execute((random.nextInt(10) == 0) ? "rollback" : "commit");
				Waits.work(random.nextInt(3));
			}
		}
		catch (SQLException ex) {
			throw new IllegalStateException(ex);
		}
	}

	@Test
	@EnabledIfEnvironmentVariable(named = "SLUICE_TEST_POSTGRES_URL", matches = ".+")
	void onPostgresOnlyTransactionsThatCouldHoldAnEarlierIdAreWaitedFor() throws SQLException {
		TestDatabase database = TestDatabase.postgres();
		database.jdbc().execute("create table numbers (id bigserial primary key, n int); create table other (n int)");
		Network network = source(database.dataSource()).openTransactionTimeout(Duration.ofMillis(100))
			.build()
			.linkTo(this.rows);
		try (Connection slow = database.dataSource().getConnection(); Statement statement = slow.createStatement()) {
			slow.setAutoCommit(false);
			statement.execute("insert into other select count(*) from numbers");
			insert(database, Row.range(0, 1));
			assertThat(network.execute().read()).isOne();
			statement.execute("select nextval('numbers_id_seq')");
			insert(database, Row.range(1, 2));
			assertThatExceptionOfType(OutageException.class).isThrownBy(network::execute).withMessageContaining("pid ");
		}
		database.jdbc().execute("alter sequence numbers_id_seq cache 20");
		assertRefused(source(database.dataSource()), "CACHE 1");
	}

	@Test
	@EnabledIfEnvironmentVariable(named = "SLUICE_TEST_POSTGRES_URL", matches = ".+")
	void aTransactionThatIsPreparedDuringTheWaitIsStillWaitedFor() throws SQLException {
		TestDatabase database = TestDatabase.postgres();
		assumeThat(database.jdbc().queryForObject("show max_prepared_transactions", Integer.class)).isPositive();
		numbers(database);
		WatchedDataSource watched = new WatchedDataSource(database.dataSource());
		AtomicInteger looks = new AtomicInteger();
		watched.watcher = (sql) -> looks.addAndGet(sql.contains("pg_locks") ? 1 : 0);
		try (Connection slow = database.dataSource().getConnection(); Statement statement = slow.createStatement()) {
			statement.execute("begin; insert into numbers (n) values (0)");
			insert(database, Row.range(1, 2));
			try (Run stream = source(watched).pollInterval(Duration.ofMillis(10)).build().linkTo(this.rows).start()) {
				eventually().until(() -> looks.get() >= 2);
				statement.execute("prepare transaction '" + database.name() + "'");
				int before = looks.get();
				eventually().until(() -> looks.get() >= before + 3 || !this.rows.rows().isEmpty());
				statement.execute("commit prepared '" + database.name() + "'");
				eventually().until(() -> stream.status().result().written() >= 1);
			}
		}
		assertThat(this.rows.rows()).isEqualTo(Row.range(0, 2));
	}

	@Test
	@EnabledIfEnvironmentVariable(named = "SLUICE_TEST_POSTGRES_REPLICA_URL", matches = ".+")
	void aReplicaIsRefusedForAPositionAndStillExportsTheWholeQuery() {
		TestDatabase primary = TestDatabase.postgres();
		numbers(primary);
		insert(primary, Row.range(0, 5));
		TestDatabase replica = primary.replica();
		eventually().ignoreExceptions()
			.until(() -> replica.jdbc().queryForObject("select count(*) from numbers", Integer.class) == 5);
		assertRefused(source(replica.dataSource()), "is a replica");
		JdbcSource.builder(replica.dataSource(), Row.class)
			.query("select * from numbers")
			.orderBy("id")
			.build()
			.linkTo(this.rows)
			.execute();
		assertThat(this.rows.rows()).isEqualTo(Row.range(0, 5));
	}

	@ParameterizedTest
	@MethodSource("dev.sluice.testing.TestDatabase#eachWithMariaDb")
	void aPositionThatCouldPassARowIsRefusedUnlessTheUserVouchesForTheOrder(TestDatabase database) {
		JdbcSource.Builder<Row> source = numbers(database).orderBy(database.isMariaDb() ? "id" : "n");
		insert(database, Row.range(0, 5));
		assertRefused(source, "through the Outbox");
		Network stream = JdbcSource.builder(database.dataSource(), Row.class)
			.query("select * from numbers")
			.orderBy("n")
			.build()
			.linkTo(this.rows);
		assertThatExceptionOfType(SluiceException.class).isThrownBy(stream.start()::await)
			.withMessageContaining("through the Outbox");
		Network vouched = source.rowsCommitInOrder(true).build().linkTo(this.rows);
		vouched.execute();
		insert(database, Row.range(5, 10));
		vouched.execute();
		assertThat(this.rows.rows()).isEqualTo(Row.range(0, 10));
	}

	@ParameterizedTest
	@MethodSource(EACH)
	void aPositionThatNoLongerFitsTheTableOrTheOrderIsRefused(TestDatabase database) {
		JdbcSource.Builder<Row> source = numbers(database);
		insert(database, Row.range(0, 5));
		Network network = source.build().linkTo(this.rows);
		network.execute();
		database.jdbc().execute("delete from numbers");
		assertThat(network.execute().read()).isZero();
		database.jdbc().execute("truncate table numbers restart identity");
		assertRefused(source, "emptied or restored");
		assertRefused(source.orderBy("n").rowsCommitInOrder(true), "orderBy is now n");
	}

	@Test
	void aPositionOfVersionOneIsGoneOnFrom() {
		TestDatabase database = TestDatabase.h2("mem:");
		Network network = numbers(database).build().linkTo(this.rows);
		network.execute();
		insert(database, Row.range(0, 5));
		database.jdbc()
			.update("update sluice_positions set next_position = ? where source_name = 'NUMBERS'",
					"{\"kind\":\"query\",\"version\":1,\"fields\":{\"key0\":\"3\",\"orderBy\":\"id\",\"rows\":\"0\"}}");
		network.execute();
		assertThat(this.rows.rows()).isEqualTo(Row.range(3, 5));
	}

	@ParameterizedTest
	@MethodSource("dev.sluice.testing.TestDatabase#eachWithMariaDb")
	void readingInAChunksTransactionNeitherCommitsNorAbortsIt(TestDatabase database) {
		numbers(database);
		insert(database, Row.range(0, 2));
		database.jdbc().execute("create table copies (n int)");
		DataSource pool = database.dataSource();
		JdbcTemplate jdbc = new JdbcTemplate(pool);
		// The first reader has to create the positions table.
		for (DataSource given : List.of(pool, new TransactionAwareDataSourceProxy(pool))) {
			SourceItemReader<Row> reader = new SourceItemReader<>(source(given).rowsCommitInOrder(true).build());
			reader.open(new ExecutionContext());
			new TransactionTemplate(new DataSourceTransactionManager(pool)).executeWithoutResult((chunk) -> {
				jdbc.update("insert into copies values (1)");
				assertThat(reader.read()).isEqualTo(new Row(0));
				jdbc.update("insert into copies values (2)");
				chunk.setRollbackOnly();
			});
			reader.close();
			assertThat(jdbc.queryForList("select n from copies", Integer.class)).isEmpty();
		}
	}

	private static JdbcSource.Builder<Row> numbers(TestDatabase database) {
		database.jdbc()
			.execute("create table numbers (id bigint "
					+ (database.isMariaDb() ? "auto_increment" : "generated always as identity")
					+ " primary key, n int)");
		return source(database.dataSource());
	}

	private static JdbcSource.Builder<Row> source(DataSource dataSource) {
		return JdbcSource.builder(dataSource, Row.class)
			.query("select * from numbers")
			.orderBy("id")
			.groupId("export")
			.initializeSchema(InitializeSchema.ALWAYS);
	}

	private static void insert(TestDatabase database, List<Row> added) {
		database.jdbc()
			.batchUpdate("insert into numbers (n) values (?)",
					added.stream().map((row) -> new Object[] { row.n() }).toList());
	}

}
