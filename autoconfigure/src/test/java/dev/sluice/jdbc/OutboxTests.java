package dev.sluice.jdbc;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;

import org.apache.kafka.common.serialization.StringSerializer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.springframework.core.io.ClassPathResource;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.init.ResourceDatabasePopulator;
import org.springframework.orm.jpa.JpaTransactionManager;
import org.springframework.orm.jpa.LocalContainerEntityManagerFactoryBean;
import org.springframework.orm.jpa.persistenceunit.PersistenceManagedTypes;
import org.springframework.orm.jpa.vendor.HibernateJpaVendorAdapter;
import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;
import org.springframework.transaction.support.TransactionTemplate;

import dev.sluice.flow.BadRecordException;
import dev.sluice.flow.Delivery;
import dev.sluice.flow.ErrorPolicy;
import dev.sluice.flow.Header;
import dev.sluice.flow.Network;
import dev.sluice.flow.Run;
import dev.sluice.flow.RunResult;
import dev.sluice.flow.RunStatus;
import dev.sluice.flow.SluiceException;
import dev.sluice.flow.spi.Position;
import dev.sluice.kafka.KafkaDestination;
import dev.sluice.testing.Row;
import dev.sluice.testing.TestCluster;
import dev.sluice.testing.TestDatabase;

import static dev.sluice.testing.Waits.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.catchThrowable;

/** What goes into an outbox, and what its relay makes of it. */
@Execution(ExecutionMode.CONCURRENT)
class OutboxTests {

	private static final String EACH = "dev.sluice.testing.TestDatabase#eachWithMariaDb";

	private final TestCluster kafka = TestCluster.shared();

	private final TestDatabase h2 = TestDatabase.h2("mem:");

	@ParameterizedTest
	@MethodSource(EACH)
	void committedRecordsReachTheirTopicsAndAreRemoved(TestDatabase database) {
		OutboxInstance app = OutboxInstance.on(database, (builder) -> builder.table("Order"));
		String first = this.kafka.topic(1);
		String second = this.kafka.topic(1);
		app.add(first, 0, 1200);
		assertThatIllegalStateException().isThrownBy(() -> app.inTransaction(() -> {
			app.outbox().add(first, null, "rolled back");
			throw new IllegalStateException();
		}));
		app.inTransaction(() -> {
			app.outbox().add(second, new Row(1), "tëxt", Map.of("__TypeId__", "order"));
			app.outbox().add(second, new byte[] { -1 }, null, List.of(new Header("none", null)));
			app.outbox().add(second, null, new byte[0]);
		});
		Network relay = app.outbox()
			.relay(this.kafka.config("value.serializer", StringSerializer.class, "transactional.id", "theirs", "acks",
					"1"));
		RunResult result = relay.execute();
		assertThat(result.delivery()).isEqualTo(Delivery.EXACTLY_ONCE);
		assertThat(relay.execute().read()).isZero();
		assertThat(this.kafka.values(first)).isEqualTo(Row.json(0, 1200));
		assertThat(this.kafka.read(second)).satisfiesExactly((text) -> {
			assertThat(text.key()).asString().isEqualTo("{\"n\":1}");
			assertThat(text.value()).asString(StandardCharsets.UTF_8).isEqualTo("tëxt");
			assertThat(text.headers()).extracting((header) -> header.key() + "=" + TestCluster.text(header.value()))
				.containsExactly("__TypeId__=order");
		}, (tombstone) -> {
			assertThat(tombstone.key()).containsExactly(-1);
			assertThat(tombstone.value()).isNull();
			assertThat(tombstone.headers().lastHeader("none").value()).isNull();
		}, (empty) -> assertThat(empty.value()).isEmpty());
	}

	@Test
	void addRefusesToRunOutsideATransactionOnItsDataSource() {
		OutboxInstance app = OutboxInstance.on(this.h2);
		Runnable add = () -> app.outbox().add("orders", 1, "row");
		assertThatIllegalStateException().isThrownBy(add::run).withMessageContaining("needs an open transaction");
		assertThatIllegalStateException().isThrownBy(() -> OutboxInstance.on(this.h2.another()).inTransaction(() -> {
			new JdbcTemplate(app.dataSource()).execute("select 1");
			add.run();
		})).withMessageContaining("does not cover");
		List<Throwable> late = new ArrayList<>();
		app.inTransaction(
				() -> TransactionSynchronizationManager.registerSynchronization(new TransactionSynchronization() {
					@Override
					public void afterCompletion(int status) {
						late.add(catchThrowable(add::run));
					}
				}));
		assertThat(late).singleElement().isInstanceOf(IllegalStateException.class);
		assertThatIllegalArgumentException()
			.isThrownBy(() -> app.inTransaction(() -> app.outbox().add("a b", 1, "row")));
		assertThat(waiting(this.h2)).isZero();
	}

	@Test
	void addJoinsATransactionOfJpa() {
		OutboxInstance app = OutboxInstance.on(this.h2);
		LocalContainerEntityManagerFactoryBean jpa = new LocalContainerEntityManagerFactoryBean();
		jpa.setDataSource(app.dataSource());
		jpa.setJpaVendorAdapter(new HibernateJpaVendorAdapter());
		jpa.setManagedTypes(PersistenceManagedTypes.of());
		jpa.afterPropertiesSet();
		TransactionTemplate transaction = new TransactionTemplate(new JpaTransactionManager(jpa.getObject()));
		transaction.executeWithoutResult((status) -> {
			app.outbox().add("orders", 1, "rolled back");
			status.setRollbackOnly();
		});
		transaction.executeWithoutResult((status) -> {
			app.outbox().add("orders", 1, "committed");
			assertThat(waiting(this.h2)).isZero();
		});
		assertThat(waiting(this.h2)).isOne();
		jpa.destroy();
	}

	@Test
	void missingTablesAreAskedForTogether() {
		assertThatExceptionOfType(SluiceException.class)
			.isThrownBy(Outbox.builder(this.h2.dataSource()).initializeSchema(InitializeSchema.NEVER)::build)
			.withMessageContainingAll("create table \"SLUICE_OUTBOX\"", "create table \"SLUICE_OUTBOX_RELAY\"");
	}

	@ParameterizedTest
	@MethodSource(EACH)
	void aRecordThatCommitsLateIsPublishedAndHoldsUpNoOther(TestDatabase database) {
		OutboxInstance app = OutboxInstance.on(database);
		String topic = this.kafka.topic(1);
		try (Run run = app.relay().start()) {
			app.add(topic, 0, 1);
			app.inTransaction(() -> {
				app.outbox().add(topic, "late", new Row(3));
				CompletableFuture.runAsync(() -> app.add(topic, 1, 3)).join();
				eventually().until(() -> waiting(database) == 0);
			});
			eventually().until(() -> waiting(database) == 0);
			assertThat(run.status().failure()).isNull();
		}
		assertThat(this.kafka.values(topic)).isEqualTo(Row.json(0, 4));
	}

	@Test
	void anIdleRelaySendsNoQueryUntilALocalCommitWakesIt() {
		OutboxInstance app = OutboxInstance.on(this.h2,
				(builder) -> builder.pollInterval(Duration.ofHours(1)).takeoverTimeout(Duration.ofHours(1)));
		String topic = this.kafka.topic(1);
		AtomicInteger looks = new AtomicInteger();
		app.dataSource().watcher = (sql) -> looks.addAndGet(sql.contains("octet_length") ? 1 : 0);
		try (Run run = app.relay().start()) {
			eventually().during(Duration.ofMillis(400)).until(() -> looks.get() == 1);
			app.add(topic, 0, 1);
			eventually().until(() -> run.status().result().written() == 1 && waiting(this.h2) == 0);
		}
		assertThat(this.kafka.values(topic)).isEqualTo(Row.json(0, 1));
	}

	@Test
	void aRelayKeepsTryingIfNoBrokerAnswersAtItsStart() throws IOException {
		try (ServerSocket silent = new ServerSocket(0, 50, InetAddress.getLoopbackAddress());
				Run run = OutboxInstance.on(this.h2)
					.outbox()
					.relay(KafkaDestination.builder(byte[].class)
						.config(Map.of("bootstrap.servers", "127.0.0.1:" + silent.getLocalPort()))
						.timeout(Duration.ofMillis(200)))
					.start()) {
			eventually().until(() -> run.status().failure() != null);
			assertThat(run.status().state()).isEqualTo(RunStatus.State.RECONNECTING);
		}
	}

	@Test
	void aRefusedRecordIsNotOvertakenUnlessThePolicySetsItAside() {
		OutboxInstance app = OutboxInstance.on(this.h2);
		String topic = this.kafka.topic(TestCluster.uniqueName(), 1,
				Map.of("max.message.bytes", "2000", "cleanup.policy", "compact"));
		String letters = TestCluster.uniqueName();
		app.inTransaction(() -> {
			app.outbox().add(topic, "key", "x".repeat(5000));
			app.outbox().add(topic, null, "a compacted topic needs a key");
			app.outbox().add(topic, "key", "later");
		});
		assertThatExceptionOfType(BadRecordException.class).isThrownBy(app.relay()::execute)
			.withMessageContaining("row 1 of sluice_outbox");
		assertThat(this.kafka.values(topic)).isEmpty();
		assertThat(waiting(this.h2)).isEqualTo(3);
		assertThat(app.relay().onError(ErrorPolicy.deadLetter(letters)).execute().deadLettered()).isEqualTo(2);
		assertThat(this.kafka.values(topic)).containsExactly("later");
		assertThat(this.kafka.read(letters))
			.extracting((letter) -> TestCluster.text(letter.headers().lastHeader("sluice_outbox_topic").value()))
			.containsExactly(topic, topic);
		assertThat(waiting(this.h2)).isZero();
	}

	@Test
	void aRecordForAMissingTopicFallsUnderTheErrorPolicy() {
		OutboxInstance app = OutboxInstance.on(this.h2);
		String topic = this.kafka.topic(1);
		app.add(TestCluster.uniqueName(), 0, 2);
		app.add(topic, 2, 3);
		assertThat(app.relay().onError(ErrorPolicy.skip()).execute().skipped()).isEqualTo(2);
		assertThat(this.kafka.values(topic)).isEqualTo(Row.json(2, 3));
	}

	@Test
	void largeRecordsAreReadAFewAtATime() {
		OutboxInstance app = OutboxInstance.on(this.h2);
		app.inTransaction(
				() -> IntStream.range(0, 20).forEach((n) -> app.outbox().add("big", null, new byte[1 << 20])));
		OutboxTable.Rows rows = OutboxTable.open(app.dataSource(), "sluice_outbox", InitializeSchema.NEVER)
			.readOldest(Long.MAX_VALUE, 10_000);
		assertThat(rows.records()).hasSize(8);
		assertThat(rows.full()).isTrue();
	}

	@Test
	void theTablesOfVersionOneAreRelayedAndALaterVersionIsRefused() {
		new ResourceDatabasePopulator(new ClassPathResource("version-1/outbox-tables.sql", getClass()))
			.execute(this.h2.dataSource());
		String topic = this.kafka.topic(1);
		this.h2.jdbc().update("update sluice_outbox set topic = ?", topic);
		Network relay = OutboxInstance.on(this.h2).relay();
		relay.execute();
		assertThat(this.kafka.read(topic)).singleElement().satisfies((record) -> {
			assertThat(TestCluster.text(record.key()) + TestCluster.text(record.value())).isEqualTo("7{\"n\":7}");
			assertThat(record.headers().lastHeader("type").value()).asString().isEqualTo("placed");
		});
		this.h2.jdbc().update("insert into sluice_outbox (format_version, created_millis, topic) values (2, 0, 'any')");
		assertThatExceptionOfType(SluiceException.class).isThrownBy(relay::execute)
			.withMessageContaining("later release");
	}

	@Test
	void thePositionKeepsItsFormAndHoldsAnySetOfIds() {
		String stored = "{\"kind\":\"outbox\",\"version\":1,\"fields\":{\"ids\":\"1..3,7\",\"newestMillis\":\"99\"}}";
		assertThat(PublishedRows.from(Position.fromJson(stored)))
			.isEqualTo(new PublishedRows(List.of(1L, 2L, 3L, 7L), 99));
		Random random = new Random(16);
		for (int i = 0; i < 500; i++) {
			PublishedRows rows = new PublishedRows(
					random.longs(random.nextInt(40), 1000, 1050).distinct().sorted().boxed().toList(), i);
			assertThat(PublishedRows.from(rows.toPosition())).isEqualTo(rows);
		}
	}

	static int waiting(TestDatabase database) {
		return database.jdbc().queryForObject("select count(*) from sluice_outbox", Integer.class);
	}

}
