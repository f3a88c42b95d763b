package dev.sluice.jdbc;

import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

import dev.sluice.flow.Run;
import dev.sluice.flow.RunStatus;
import dev.sluice.flow.SluiceException;
import dev.sluice.testing.Row;
import dev.sluice.testing.TestCluster;
import dev.sluice.testing.TestDatabase;
import dev.sluice.testing.Waits;

import static dev.sluice.jdbc.OutboxTests.waiting;
import static dev.sluice.testing.Waits.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

/** Relays that crash, freeze, or run side by side. */
@Execution(ExecutionMode.CONCURRENT)
class OutboxTakeoverTests {

	private static final String EACH = "dev.sluice.testing.TestDatabase#eachWithMariaDb";

	private final TestCluster kafka = TestCluster.shared();

	private final String topic = this.kafka.topic(1);

	@ParameterizedTest
	@MethodSource(EACH)
	void afterACrashBetweenCommitAndDeleteTheNextRelayRemovesTheRecordsUnsent(TestDatabase database) {
		crashBeforeDeleting(database);
		OutboxInstance next = OutboxInstance.on(database);
		next.add(this.topic, 10, 20);
		assertThat(next.relay().execute().read()).isEqualTo(10);
		assertThat(this.kafka.values(this.topic)).isEqualTo(Row.json(0, 20));
		assertThat(waiting(database)).isZero();
	}

	@Test
	void newRecordsWithTheIdsOfPublishedOnesAreStillPublished() {
		TestDatabase database = TestDatabase.h2("mem:");
		crashBeforeDeleting(database);
		database.jdbc().execute("truncate table sluice_outbox restart identity");
		OutboxInstance next = OutboxInstance.on(database);
		next.add(this.topic, 10, 20);
		next.relay().execute();
		assertThat(this.kafka.values(this.topic)).isEqualTo(Row.json(0, 20));
	}

	// From the delete on nothing reaches the database, so the lease is not released.
	private void crashBeforeDeleting(TestDatabase database) {
		OutboxInstance app = impatient(database);
		app.add(this.topic, 0, 10);
		AtomicBoolean dead = new AtomicBoolean();
		app.dataSource().watcher = (sql) -> {
			if (dead.get() || sql.startsWith("delete")) {
				dead.set(true);
				throw new SQLException("killed");
			}
		};
		assertThatExceptionOfType(SluiceException.class).isThrownBy(app.relay()::execute);
		assertThat(this.kafka.values(this.topic)).hasSize(10);
		assertThat(waiting(database)).isEqualTo(10);
	}

	@ParameterizedTest
	@ValueSource(strings = { "octet_length", "select id, format_version", "delete" })
	void aFrozenRelayIsReplacedAndThenStandsByUntilItIsNeeded(String frozenAt) {
		TestDatabase database = TestDatabase.h2("mem:");
		OutboxInstance first = impatient(database);
		OutboxInstance second = OutboxInstance.on(database);
		CountDownLatch thaw = new CountDownLatch(1);
		AtomicBoolean frozen = new AtomicBoolean();
		AtomicInteger leaseChecks = new AtomicInteger();
		first.dataSource().watcher = (sql) -> {
			if (frozen.get() || sql.contains(frozenAt)) {
				frozen.set(true);
				Waits.blockOn(thaw);
				leaseChecks.addAndGet(sql.startsWith("select outbox_id") ? 1 : 0);
			}
		};
		second.add(this.topic, 0, 10);
		try (Run thawed = first.relay().start()) {
			eventually().untilTrue(frozen);
			try (Run successor = second.relay().start()) {
				eventually().until(() -> waiting(database) == 0);
				second.add(this.topic, 10, 20);
				thaw.countDown();
				eventually().until(() -> leaseChecks.get() > 3);
				second.add(this.topic, 20, 30);
				eventually().until(() -> waiting(database) == 0);
				assertThat(thawed.status().state()).isEqualTo(RunStatus.State.RUNNING);
				assertThat(successor.status().state().hasEnded()).isFalse();
			}
			second.add(this.topic, 30, 40);
			eventually().until(() -> waiting(database) == 0);
		}
		assertThat(this.kafka.values(this.topic)).isEqualTo(Row.json(0, 40));
	}

	@Test
	void aRelayThatHangsInOneCallIsReplacedThoughItsJvmRuns() {
		TestDatabase database = TestDatabase.h2("mem:");
		OutboxInstance first = OutboxInstance.on(database,
				(builder) -> builder.takeoverTimeout(Duration.ofMillis(200)));
		CountDownLatch answer = new CountDownLatch(1);
		AtomicBoolean hangs = new AtomicBoolean();
		first.dataSource().watcher = (sql) -> {
			if (sql.contains("octet_length")) {
				hangs.set(true);
				Waits.blockOn(answer);
			}
		};
		first.add(this.topic, 0, 10);
		try (Run hanging = first.relay().start()) {
			eventually().untilTrue(hangs);
			assertThat(OutboxInstance.on(database).relay().execute().written()).isEqualTo(10);
			answer.countDown();
			first.add(this.topic, 10, 20);
			eventually().until(() -> waiting(database) == 0 && !hanging.status().state().hasEnded());
		}
		assertThat(this.kafka.values(this.topic)).isEqualTo(Row.json(0, 20));
	}

	@Test
	void aStandbyDoesNotFenceTheRelayAndTakesOverAtOnceWhenThatStops() {
		TestDatabase database = TestDatabase.h2("mem:");
		OutboxInstance app = OutboxInstance.on(database,
				(builder) -> builder.pollInterval(Duration.ofMillis(50)).takeoverTimeout(Duration.ofHours(1)));
		Run working = app.relay().start();
		app.add(this.topic, 0, 10);
		eventually().until(() -> waiting(database) == 0);
		AtomicInteger sessions = new AtomicInteger();
		app.dataSource().watcher = (sql) -> sessions.addAndGet(sql.startsWith("select outbox_id") ? 1 : 0);
		OutboxInstance other = OutboxInstance.on(database);
		try (Run standby = other.relay().start()) {
			eventually().until(() -> standby.status().state() == RunStatus.State.RUNNING);
			other.add(this.topic, 10, 20);
			assertThat(other.relay().execute().read()).isZero();
			assertThat(waiting(database)).isZero();
			working.close();
			assertThat(sessions).hasValue(0);
			other.add(this.topic, 20, 30);
			eventually().until(() -> waiting(database) == 0);
		}
		assertThat(this.kafka.values(this.topic)).isEqualTo(Row.json(0, 30));
	}

	@ParameterizedTest
	@MethodSource(EACH)
	void relaysThatKeepLosingTheDatabasePublishEachRecordOnceAndInOrder(TestDatabase database) {
		OutboxInstance writer = OutboxInstance.on(database);
		List<OutboxInstance> apps = List.of(impatient(database), impatient(database));
		List<Run> runs = apps.stream().map((app) -> app.relay().start()).toList();
		eventually().until(() -> runs.stream().allMatch((run) -> run.status().state() == RunStatus.State.RUNNING));
		Random random = new Random(16);
		apps.forEach((app) -> app.dataSource().watcher = (sql) -> {
			if (random.nextInt(sql.startsWith("delete") ? 4 : 30) == 0) {
				throw new SQLException("lost", "08006");
			}
		});
		for (int n = 0; n < 600; n += 30) {
			writer.add(this.topic, n, n + 30);
			if (n % 150 == 0) {
				eventually().until(() -> waiting(database) == 0);
			}
		}
		eventually().until(() -> waiting(database) == 0);
		apps.forEach((app) -> app.dataSource().watcher = (sql) -> {
		});
		runs.forEach(Run::close);
		assertThat(this.kafka.values(this.topic)).isEqualTo(Row.json(0, 600));
	}

	private static OutboxInstance impatient(TestDatabase database) {
		return OutboxInstance.on(database,
				(builder) -> builder.pollInterval(Duration.ofMillis(50)).takeoverTimeout(Duration.ofMillis(800)));
	}

}
