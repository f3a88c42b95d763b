package dev.sluice.kafka;

import java.nio.file.Path;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Random;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.AppenderBase;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import ch.qos.logback.core.AppenderBase;
import org.slf4j.LoggerFactory;

import dev.sluice.file.FileDestination;
import dev.sluice.file.FileSource;
import dev.sluice.flow.Delivery;
import dev.sluice.flow.Destination;
import dev.sluice.flow.Network;
import dev.sluice.flow.Run;
import dev.sluice.flow.RunResult;
import dev.sluice.flow.SluiceException;
import dev.sluice.jdbc.JdbcDestination;
import dev.sluice.testing.Row;
import dev.sluice.testing.TestCluster;
import dev.sluice.testing.TestDatabase;

import static dev.sluice.testing.Waits.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

class BackfillAndRewindTests extends BrokerTests {

	private final Instant start = Instant.now().truncatedTo(ChronoUnit.SECONDS).minusSeconds(3600);

	@TempDir
	Path folder;

	/** Writes rows whose numbers are their times, in seconds from the start. */
	private String topicAt(int partitions, int... seconds) {
		String topic = this.kafka.topic(partitions);
		this.kafka.send(IntStream.range(0, seconds.length)
			.mapToObj((i) -> new ProducerRecord<byte[], byte[]>(topic, i % partitions, at(seconds[i]).toEpochMilli(),
					null, TestCluster.bytes(new Row(seconds[i]).json())))
			.toList());
		return topic;
	}

	private Instant at(int seconds) {
		return this.start.plusSeconds(seconds);
	}

	@Test
	void aBackfillReadsEveryRecordOfItsTimeWhereverItIsInTheLog() {
		int[] seconds = new Random(4).ints(500, 0, 100).toArray();
		Network network = source(topicAt(3, seconds)).limit(7).until(at(1)).build().linkTo(this.memory);
		RunResult result = network.backfill(at(40), at(60));
		assertThat(this.memory.rows()).extracting(Row::n)
			.containsExactlyInAnyOrderElementsOf(
					IntStream.of(seconds).filter((n) -> n >= 40 && n < 60).boxed().toList());
		assertThat(result.read()).isEqualTo(this.memory.rows().size());
		assertThat(result.remaining()).isZero();
		assertThat(groups()).doesNotContain(this.group);
		assertThat(network.backfill(at(200), at(300)).read()).isZero();
		assertThatIllegalArgumentException().isThrownBy(() -> network.backfill(at(2), at(2)));
	}

	@Test
	void aBackfillDoesNotFenceAStreamThatHasAFixedTransactionalId() {
		String topic = topicAt(1, 0, 1, 2);
		String out = this.kafka.topic(1);
		Network network = source(topic).build()
			.linkTo(destination(out, "transactional.id", this.group).transactional(true).build())
			.require(Delivery.EXACTLY_ONCE);
		try (Run stream = network.start()) {
			eventually().until(() -> committed(topic) == 3);
			assertThat(network.backfill(at(1), at(2)).delivery()).isEqualTo(Delivery.ATOMIC_WRITES);
			this.kafka.write(topic, Row.json(3, 4));
			eventually().until(() -> committed(topic) == 4);
			assertThat(stream.status().failure()).isNull();
		}
		assertThat(this.kafka.values(out)).map((json) -> json.replaceAll("\\D", ""))
			.containsExactly("0", "1", "2", "1", "3");
	}

	@ParameterizedTest
	@ValueSource(strings = { "topic", "transaction", "table", "folder" })
	void aBackfillLeavesThePositionAndARewindMovesItWhereverItIsKept(String kind) {
		Network network = source(topicAt(2, 0, 1, 2, 3, 4, 5)).build().linkTo(destinationOf(kind));
		assertThat(network.execute().read()).isEqualTo(6);
		assertThat(network.backfill(at(1), at(3)).written()).isEqualTo(2);
		assertThat(network.execute().read()).isZero();
		assertThat(network.rewind(at(3))).extracting(RunResult::read, RunResult::remaining).containsExactly(0L, 3L);
		assertThat(network.dryRun().read()).isEqualTo(3);
		assertThat(network.execute().read()).isEqualTo(3);
		network.rewind(Instant.EPOCH);
		assertThat(network.rewind(at(99)).remaining()).isZero();
		assertThat(network.execute().read()).isZero();
	}

	private Destination<Row> destinationOf(String kind) {
		if (kind.equals("table")) {
			TestDatabase database = TestDatabase.h2("mem:");
			database.jdbc().execute("create table numbers (n int primary key)");
			return JdbcDestination.<Row>builder(database.dataSource()).table("numbers").build();
		}
		return kind.equals("folder") ? FileDestination.builder(Row.class).directory(this.folder).build()
				: destination(this.kafka.topic(1)).transactional(kind.equals("transaction")).build();
	}

	@Test
	void aRewindIsRefusedWhileTheGroupIsAtWorkAndDoesNotDisturbIt() {
		String topic = topicAt(1, 0, 1, 2);
		Network network = source(topic).build().linkTo(this.memory);
		try (Run stream = network.start()) {
			eventually().until(() -> committed(topic) == 3);
			Optional<Integer> epoch = describe(this.group).groupEpoch();
			assertThatExceptionOfType(SluiceException.class).isThrownBy(() -> network.rewind(at(0)))
				.withMessageContainingAll(this.group, "at work");
			assertThat(describe(this.group).groupEpoch()).isEqualTo(epoch);
			assertThat(stream.status().failure()).isNull();
		}
		assertThat(committed(topic)).isEqualTo(3);
	}

	@Test
	void whatHasNoTimesOrSkipsThemSaysWhyItCannotBeRewound() {
		Network files = FileSource.builder().path(this.folder).groupId("import").build().linkTo(Destination.discard());
		assertThatExceptionOfType(SluiceException.class).isThrownBy(() -> files.rewind(at(0)))
			.withMessageContaining("no time");
		assertThatExceptionOfType(SluiceException.class).isThrownBy(() -> files.backfill(at(0), at(1)))
			.withMessageContaining("no time");
		assertThatExceptionOfType(SluiceException.class)
			.isThrownBy(() -> source("orders").from(at(5)).build().linkTo(this.memory).rewind(at(0)))
			.withMessageContaining("'from'");
	}

	@ParameterizedTest
	@ValueSource(strings = { "table", "folder" })
	void theRunAfterAResetOfTheGroupSaysThatItHasNoEffect(String kind) {
		String topic = topicAt(1, 0, 1, 2);
		Network network = source(topic).build().linkTo(destinationOf(kind));
		Logger logger = (Logger) LoggerFactory.getLogger("dev.sluice.kafka.internal.StartOffsets");
		List<String> warnings = new CopyOnWriteArrayList<>();
		AppenderBase<ILoggingEvent> log = new AppenderBase<>() {
			@Override
			protected void append(ILoggingEvent event) {
				if (event.getFormattedMessage().contains(topic)) {
					warnings.add(event.getFormattedMessage());
				}
			}
		};
		log.start();
		logger.setLevel(Level.WARN);
		logger.addAppender(log);
		try {
			network.execute();
			network.execute();
			assertThat(warnings).isEmpty();
			eventually().ignoreExceptions()
				.untilAsserted(() -> TestCluster.get(this.kafka.admin()
					.alterConsumerGroupOffsets(this.group,
							Map.of(new TopicPartition(topic, 0), new OffsetAndMetadata(0)))
					.all()));
			assertThat(network.execute().read()).isZero();
			network.execute();
			assertThat(warnings).singleElement().asString().contains("were reset", "no effect", "rewind");
			deleteGroup(this.group);
			assertThat(network.execute().read()).isZero();
			assertThat(warnings).hasSize(2);
		}
		finally {
			logger.detachAppender(log);
		}
	}

}
