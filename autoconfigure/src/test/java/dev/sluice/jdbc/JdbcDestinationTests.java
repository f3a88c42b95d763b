package dev.sluice.jdbc;

import java.math.BigDecimal;
import java.time.DayOfWeek;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

import javax.sql.DataSource;

import com.fasterxml.jackson.databind.JsonNode;
import jakarta.persistence.Entity;
import jakarta.persistence.EntityManager;
import jakarta.persistence.Id;
import jakarta.persistence.Table;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.Uuid;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.MethodSource;
import org.springframework.core.io.ClassPathResource;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import org.springframework.jdbc.datasource.init.ResourceDatabasePopulator;
import org.springframework.jdbc.support.JdbcTransactionManager;
import org.springframework.orm.jpa.JpaTransactionManager;
import org.springframework.orm.jpa.LocalContainerEntityManagerFactoryBean;
import org.springframework.orm.jpa.SharedEntityManagerCreator;
import org.springframework.orm.jpa.persistenceunit.PersistenceManagedTypes;
import org.springframework.orm.jpa.vendor.HibernateJpaVendorAdapter;

import dev.sluice.flow.BadRecordException;
import dev.sluice.flow.ConnectionLostException;
import dev.sluice.flow.Delivery;
import dev.sluice.flow.ErrorPolicy;
import dev.sluice.flow.Flow;
import dev.sluice.flow.MemorySource;
import dev.sluice.flow.Network;
import dev.sluice.flow.Run;
import dev.sluice.flow.RunResult;
import dev.sluice.flow.SluiceException;
import dev.sluice.flow.spi.Failures;
import dev.sluice.flow.spi.Partition;
import dev.sluice.flow.spi.Position;
import dev.sluice.kafka.KafkaSource;
import dev.sluice.serde.JsonMapping;
import dev.sluice.testing.Row;
import dev.sluice.testing.TestCluster;
import dev.sluice.testing.TestDatabase;

import static dev.sluice.testing.Waits.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.catchThrowableOfType;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

@ParameterizedClass
@MethodSource("dev.sluice.testing.TestDatabase#eachWithMariaDb")
@Execution(ExecutionMode.CONCURRENT)
class JdbcDestinationTests {

	private final TestCluster kafka = TestCluster.shared();

	private final String group = TestCluster.uniqueName();

	private final TestDatabase database;

	private final DataSource dataSource;

	private final JdbcTemplate jdbc;

	private final String topic = this.kafka.topic(2);

	JdbcDestinationTests(TestDatabase kind) {
		this.database = kind.another();
		this.dataSource = this.database.dataSource();
		this.jdbc = this.database.jdbc();
		this.jdbc.execute("create table numbers (n integer check (n <> 4242))");
	}

	private KafkaSource.Builder<Row> source() {
		return KafkaSource.builder(Row.class).config(this.kafka.config()).topic(this.topic).groupId(this.group);
	}

	private <T> JdbcDestination.Builder<T> builder() {
		return JdbcDestination.<T>builder(this.dataSource).initializeSchema(InitializeSchema.ALWAYS);
	}

	private JdbcDestination<Row> insert() {
		return this.<Row>builder().sql("insert into numbers (n) values (:n)").build();
	}

	private List<Row> rows() {
		return this.jdbc.query("select n from numbers order by n", (row, index) -> new Row(row.getInt(1)));
	}

	private static Row spoil(Row row) {
		return (row.n() == 42) ? new Row(4242) : row;
	}

	@Test
	void aRunResumesFromTheTableAndMendsTheGroupsOffsets() {
		this.kafka.write(this.topic, Row.json(0, 100));
		RunResult result = source().limit(60).build().linkTo(insert()).execute();
		assertThat(result).extracting(RunResult::written, RunResult::remaining, RunResult::delivery)
			.containsExactly(60L, 40L, Delivery.EXACTLY_ONCE);
		TestCluster.get(this.kafka.admin().deleteConsumerGroups(List.of(this.group)).all());
		source().build().linkTo(insert()).execute();
		assertThat(rows()).isEqualTo(Row.range(0, 100));
		assertThat(this.kafka.lag(this.group, this.topic)).isZero();
	}

	@Test
	void aRefusedRowRollsTheRunBackAndIsNamedWithoutItsValues() {
		this.kafka.write(this.topic, Row.json(0, 100));
		BadRecordException failure = catchThrowableOfType(BadRecordException.class,
				source().build().map(JdbcDestinationTests::spoil).linkTo(insert())::execute);
		assertThat(failure).hasMessageContainingAll("partition 0, offset 21", "failed check");
		assertThat(Failures.causes(failure))
			.noneMatch((cause) -> cause.getMessage().replace(this.topic, "").contains("4242"));
		assertThat(rows()).isEmpty();
	}

	@Test
	void aRefusedRowIsOneDeadLetterAndItsBatchIsKept() {
		this.kafka.write(this.topic, Row.json(0, 100));
		source().build().map(JdbcDestinationTests::spoil).linkTo(insert()).onError(ErrorPolicy.deadLetter()).execute();
		assertThat(rows()).hasSize(99);
		assertThat(this.kafka.values(this.topic + "-dlt")).isEqualTo(Row.json(42, 43));
		source().build().linkTo(insert()).onError(ErrorPolicy.deadLetter()).replay();
		assertThat(rows()).isEqualTo(Row.range(0, 100));
	}

	@Test
	void aRecordsRowsAreKeptOrRefusedTogetherAndARepeatedLetterIsReplayedOnce() {
		this.kafka.write(this.topic, Row.json(42, 45));
		Flow<Row> rows = source().build().flatMap((row) -> List.of(new Row(-row.n()), row));
		Network broken = rows.map(JdbcDestinationTests::spoil)
			.linkTo(insert())
			.and(rows.linkTo(insert()))
			.onError(ErrorPolicy.deadLetter());
		assertThat(broken.execute().written()).isEqualTo(8);
		assertThat(rows()).hasSize(8).doesNotContain(new Row(42), new Row(-42));
		ConsumerRecord<byte[], byte[]> letter = this.kafka.read(this.topic + "-dlt").get(0);
		this.kafka.send(List.of(new ProducerRecord<>(letter.topic(), letter.partition(), letter.key(), letter.value(),
				letter.headers())));
		assertThat(rows.linkTo(insert()).replay().written()).isEqualTo(2);
	}

	@Test
	void aMistakeInTheSqlIsNotBlamedOnRows() {
		this.kafka.write(this.topic, Row.json(0, 5));
		Map.of("insert into nowhere (n) values (:n)", "(?s).*(?i:nowhere).*", "insert into numbers (n) values (:m)",
				".*parameter :m.*")
			.forEach((sql, message) -> assertThatExceptionOfType(SluiceException.class).isThrownBy(
					source().build().linkTo(this.<Row>builder().sql(sql).build()).onError(ErrorPolicy.skip())::execute)
				.withMessageMatching(message));
		assertThat(this.kafka.lag(this.group, this.topic)).isEqualTo(5);
	}

	@Test
	void aLostConnectionIsAnOutageThatAStreamRidesOut() {
		this.kafka.write(this.topic, Row.json(0, 50));
		AtomicInteger cuts = new AtomicInteger(2);
		JdbcDestination<Row> destination = this.<Row>builder().writer((rows) -> {
			if (cuts.getAndDecrement() > 0) {
				this.database.cutConnections();
			}
			rows.forEach((row) -> JdbcClient.create(this.dataSource)
				.sql("insert into numbers values (?)")
				.param(row.n())
				.update());
		}).build();
		Network network = source().build().linkTo(destination).onError(ErrorPolicy.skip());
		assertThatExceptionOfType(ConnectionLostException.class).isThrownBy(network::execute);
		try (Run run = network.start()) {
			eventually().until(() -> run.status().state().hasEnded() || this.kafka.lag(this.group, this.topic) == 0);
		}
		assertThat(rows()).isEqualTo(Row.range(0, 50));
	}

	@Test
	void aStaleInstancesRowsAreRefused() {
		this.kafka.write(this.topic, Row.json(0, 10));
		source().limit(4).build().linkTo(insert()).execute();
		Network stale = source().build().map((row) -> {
			this.jdbc.update("update sluice_offsets set next_offset = 3");
			return row;
		}).linkTo(insert());
		assertThatExceptionOfType(ConnectionLostException.class).isThrownBy(stale::execute)
			.withMessageContaining("stale");
		assertThat(rows()).isEqualTo(Row.range(0, 4));
	}

	@Test
	void offsetsOfAnotherClusterOrAnEarlierTopicAreRefusedWithBothIds() {
		this.kafka.write(this.topic, Row.json(0, 4));
		source().build().linkTo(insert()).execute();
		TestCluster other = TestCluster.other();
		other.write(other.topic(this.topic, 2, Map.of()), Row.json(4, 20));
		assertThatExceptionOfType(StoredOffsetsException.class)
			.isThrownBy(source().config(other.config()).build().linkTo(insert())::execute)
			.withMessageContainingAll(this.kafka.id(), other.id());

		String before = topicId();
		TestCluster.get(this.kafka.admin().deleteTopics(List.of(this.topic)).all());
		eventually().ignoreExceptions()
			.until(() -> this.kafka.topic(this.topic, 2, Map.of()) != null && !topicId().equals(before));
		this.kafka.write(this.topic, Row.json(4, 20));
		assertThatExceptionOfType(StoredOffsetsException.class).isThrownBy(source().build().linkTo(insert())::execute)
			.withMessageContainingAll(before, topicId());
		assertThat(rows()).hasSize(4);
	}

	private String topicId() {
		return TestCluster.get(this.kafka.admin().describeTopics(List.of(this.topic)).allTopicNames())
			.get(this.topic)
			.topicId()
			.toString();
	}

	@Test
	void theTableIsCreatedUnaskedOnlyInAnEmbeddedDatabaseAndTheErrorGivesItsDdl() {
		this.kafka.write(this.topic, Row.json(0, 2));
		JdbcDestination.Builder<Row> builder = JdbcDestination.<Row>builder(this.dataSource)
			.sql("insert into numbers values (:n)");
		if (this.database.isH2()) {
			assertThat(source().limit(1).build().linkTo(builder.offsetsTable("made").build()).execute().written())
				.isEqualTo(1);
			builder.offsetsTable("sluice_offsets").initializeSchema(InitializeSchema.NEVER);
		}
		Network network = source().build().linkTo(builder.build());
		String message = catchThrowableOfType(StoredOffsetsException.class, network::execute).getMessage();
		this.jdbc.execute(message.substring(message.indexOf("create table")));
		network.execute();
		assertThat(rows()).isEqualTo(Row.range(0, 2));
	}

	@Test
	void parametersComeFromRecordsMapsAndTreesAndStayText() {
		assumeFalse(this.database.isMariaDb(), "There is no timestamp with time zone");
		this.jdbc.execute(
				"create table wide (t varchar(99), amount numeric(30, 10), at timestamp with time zone, kind varchar(9))");
		String text = "'); drop table wide; --";
		Instant at = Instant.parse("2026-03-04T05:06:07Z");
		record Inner(String t) {
		}
		record Outer(Inner inner, BigDecimal amount, Instant at, DayOfWeek kind) {
		}
		JsonNode tree = JsonMapping.standard()
			.codec(JsonNode.class)
			.read(TestCluster.bytes("{\"inner\":{\"t\":\"" + text + "\"},\"amount\":1e-8}"));
		BigDecimal amount = new BigDecimal("0.0000000100");
		MemorySource
			.<Object>of(List.of(new Outer(new Inner(text), amount, at, DayOfWeek.MONDAY), tree,
					Map.of("inner", Map.of("t", text), "amount", amount)))
			.linkTo(builder().sql("insert into wide values (:inner.t, :amount, :at, :kind)").build())
			.execute();
		assertThat(this.jdbc.queryForList("select t from wide", String.class)).containsExactly(text, text, text);
		assertThat(this.jdbc.queryForList("select amount from wide", BigDecimal.class)).containsOnly(amount);
		assertThat(
				this.jdbc.queryForObject("select at from wide where kind = 'MONDAY'", OffsetDateTime.class).toInstant())
			.isEqualTo(at);
	}

	@Test
	void aLargeBatchStoresWhatSmallOnesDoInTheSameOrder() {
		assumeFalse(this.database.isMariaDb(), "There is no timestamp with time zone");
		record Wide(String t, Long l, int i, double d, boolean b, BigDecimal m, UUID u, Instant at, LocalDateTime stamp,
				LocalDate born, String nothing) {
		}
		List<String> texts = Arrays.asList("", "NULL", null, "a,\"b\"\\{}' żółw 😀\n");
		List<Wide> rows = IntStream.range(0, 40)
			.mapToObj((n) -> new Wide(texts.get(n % 4), (n % 3 == 0) ? null : -1L << n, n, n / 7.0, n % 2 == 0,
					BigDecimal.valueOf(n, n % 12), new UUID(n, n), Instant.ofEpochSecond(n * 60_000_000L, n * 1000L),
					LocalDateTime.of(2026, 1, 1, 0, n), LocalDate.of(1 + n * 200, 2, 3), null))
			.toList();
		List<List<String>> tables = new ArrayList<>();
		for (int batchSize : List.of(40, 5)) {
			String table = "wide" + batchSize;
			this.jdbc.execute("create table " + table
					+ " (t varchar(99), l bigint, i integer, d double precision, b boolean, m numeric(30, 12), u uuid, at timestamp with time zone, stamp timestamp, born date, nothing date, id integer generated always as identity)");
			MemorySource.of(rows)
				.linkTo(this.<Wide>builder()
					.sql("insert into " + table
							+ " (t, l, i, d, b, m, u, at, stamp, born, nothing) values (:t, :l, :i, :d, :b, :m, :u, :at, :stamp, :born, :nothing)")
					.batchSize(batchSize)
					.build())
				.execute();
			tables.add(this.jdbc.queryForList("select * from " + table + " order by id")
				.stream()
				.map(Object::toString)
				.toList());
		}
		assertThat(tables.get(0)).hasSize(40).isEqualTo(tables.get(1));
	}

	@Test
	void textGoesIntoOtherTypesWhereTheDriverIsToldToLetIt() {
		DataSource untyped = new DriverManagerDataSource(
				this.database.url() + (this.database.isH2() ? "" : "&stringtype=unspecified"));
		MemorySource.of(Row.range(0, 40))
			.linkTo(JdbcDestination.<Row>builder(untyped)
				.sql("insert into numbers values (:n)")
				.parameters((row) -> Map.of("n", String.valueOf(row.n())))
				.build())
			.execute();
		assertThat(rows()).isEqualTo(Row.range(0, 40));
	}

	@Test
	void twoDestinationsInOneDatabaseShareTheTransaction() {
		this.kafka.write(this.topic, Row.json(0, 10));
		assertThat(source().build().linkTo(insert()).linkTo(insert()).execute().delivery())
			.isEqualTo(Delivery.EXACTLY_ONCE);
		assertThat(rows()).hasSize(20);
	}

	@Test
	void twoDestinationsInOneDatabaseMustAgreeOnTheOffsetsTable() {
		this.kafka.write(this.topic, Row.json(0, 10));
		JdbcDestination<Row> other = this.<Row>builder()
			.sql("insert into numbers values (:n)")
			.offsetsTable("places")
			.build();
		for (Network network : List.of(source().build().linkTo(insert()).linkTo(other),
				source().build().linkTo(other).linkTo(insert()))) {
			assertThatExceptionOfType(SluiceException.class).isThrownBy(network::execute)
				.withMessageContainingAll("different offsets tables", "sluice_offsets", "places");
		}
		assertThat(rows()).isEmpty();
		// A source without a group keeps no position, so the tables do not matter.
		MemorySource.of(Row.range(0, 1)).linkTo(insert()).linkTo(other).execute();
		assertThat(rows()).hasSize(2);
	}

	@Test
	void parametersWithoutAStatementAreRefused() {
		assertThatExceptionOfType(IllegalArgumentException.class)
			.isThrownBy(this.<Row>builder().parameters(Row::n).writer(List::clear)::build)
			.withMessageContaining("parameters(..) needs sql(..)");
	}

	@Test
	void aStatementAndAWriterWithItsOwnManagerShareTheTransactionInEitherOrder() {
		this.kafka.write(this.topic, Row.json(0, 10));
		JdbcDestination<Row> code = this.<Row>builder()
			.transactionManager(new JdbcTransactionManager(this.dataSource))
			.writer((rows) -> rows
				.forEach((row) -> new JdbcTemplate(this.dataSource).update("insert into numbers values (?)", row.n())))
			.build();
		for (Network network : List.of(source().limit(5).build().linkTo(insert()).linkTo(code),
				source().build().linkTo(code).linkTo(insert()))) {
			assertThat(network.execute().delivery()).isEqualTo(Delivery.EXACTLY_ONCE);
		}
		assertThat(rows()).hasSize(20);
	}

	@Test
	void aRunResumesFromTheFirstReleasesTable() {
		loadFirstReleasesTable(topicId());
		source().build().linkTo(insert()).execute();
		assertThat(rows()).containsExactly(new Row(6), new Row(8), new Row(9));
	}

	@Test
	void aStoredTopicIdOfZeroIsUnknownAndIsFilledIn() {
		loadFirstReleasesTable(Uuid.ZERO_UUID.toString());
		assertThat(source().build().linkTo(insert()).execute().written()).isEqualTo(3);
		assertThat(this.jdbc.queryForList("select topic_id from sluice_offsets where group_id = ?", String.class,
				this.group))
			.containsExactly(topicId(), topicId());
	}

	@Test
	void aReportedTopicIdOfZeroIsUnknownAndLeavesTheStoredOne() {
		loadFirstReleasesTable("known");
		IntFunction<Position> onOldBroker = (offset) -> new Position("kafka", 1, Map.of("offset",
				String.valueOf(offset), "cluster-id", this.kafka.id(), "topic-id", Uuid.ZERO_UUID.toString()));
		OffsetsTable table = new OffsetsTable(this.dataSource, OffsetsTable.DEFAULT_NAME);
		Partition first = new Partition(this.topic, 0);
		assertThat(table.load(this.group, Map.of(first, onOldBroker.apply(0))))
			.isEqualTo(Map.of(first, onOldBroker.apply(3)));
		table.store(this.group, Map.of(first, onOldBroker.apply(5)));
		assertThat(this.jdbc.queryForList("select topic_id from sluice_offsets where next_offset = 5", String.class))
			.containsExactly("known");
	}

	/** Writes ten records, and loads the stored table with this test's names and ids. */
	private void loadFirstReleasesTable(String topicId) {
		this.kafka.write(this.topic, Row.json(0, 10));
		new ResourceDatabasePopulator(new ClassPathResource("version-1/offsets-table.sql", getClass()))
			.execute(this.dataSource);
		this.jdbc.update(
				"update sluice_offsets set group_id = ?, topic = ?, cluster_id = ?, topic_id = ? where group_id = 'billing'",
				this.group, this.topic, this.kafka.id(), topicId);
	}

	@Test
	void jpaCodeJoinsTheTransactionAndABadEntityIsOneRecord() {
		this.kafka.write(this.topic, Row.json(0, 100));
		LocalContainerEntityManagerFactoryBean jpa = new LocalContainerEntityManagerFactoryBean();
		jpa.setDataSource(this.dataSource);
		jpa.setJpaVendorAdapter(new HibernateJpaVendorAdapter());
		jpa.setManagedTypes(PersistenceManagedTypes.of(Stored.class.getName()));
		jpa.afterPropertiesSet();
		EntityManager entities = SharedEntityManagerCreator.createSharedEntityManager(jpa.getObject());
		Network network = source().build()
			.map(JdbcDestinationTests::spoil)
			.linkTo(this.<Row>builder()
				.transactionManager(new JpaTransactionManager(jpa.getObject()))
				.writer((rows) -> rows.forEach((row) -> entities.persist(new Stored(row.n()))))
				.build());
		assertThatExceptionOfType(BadRecordException.class).isThrownBy(network::execute);
		assertThat(rows()).isEmpty();
		assertThat(network.onError(ErrorPolicy.skip()).execute().skipped()).isEqualTo(1);
		assertThat(rows()).hasSize(99).doesNotHaveDuplicates();
		jpa.destroy();
	}

	@Entity
	@Table(name = "numbers")
	static class Stored {

		@Id
		int n;

		Stored() {
		}

		Stored(int n) {
			this.n = n;
		}

	}

}
