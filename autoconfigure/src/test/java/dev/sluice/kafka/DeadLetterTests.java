package dev.sluice.kafka;

import java.net.ConnectException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;

import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.errors.SerializationException;
import org.apache.kafka.common.header.Headers;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.kafka.support.KafkaHeaders;
import org.springframework.kafka.support.serializer.ErrorHandlingDeserializer;

import dev.sluice.flow.BadRecordException;
import dev.sluice.flow.Destination;
import dev.sluice.flow.ErrorPolicy;
import dev.sluice.flow.Header;
import dev.sluice.flow.Message;
import dev.sluice.flow.Network;
import dev.sluice.flow.Origin;
import dev.sluice.flow.OutageException;
import dev.sluice.flow.RunResult;
import dev.sluice.flow.SluiceException;
import dev.sluice.serde.JsonDeserializer;
import dev.sluice.testing.ChildJvm;
import dev.sluice.testing.Row;
import dev.sluice.testing.TestCluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

class DeadLetterTests extends BrokerTests {

	private static final List<String> BAD = List.of("{\"n\":", "", "{\"n\":1} junk", "{\"n\":\"secret\"}");

	private String topicWithBadRecords() {
		String topic = this.kafka.topic(1);
		this.kafka.write(topic, Stream.of(Row.json(0, 3), BAD, Row.json(3, 5)).flatMap(List::stream).toList());
		return topic;
	}

	@Test
	void failCommitsTheWorkBeforeABadRecordAndNamesIt() {
		String topic = topicWithBadRecords();
		assertThatExceptionOfType(BadRecordException.class)
			.isThrownBy(source(topic).build().linkTo(this.memory)::execute)
			.withMessageContainingAll("topic " + topic + ", partition 0, offset 3", "cut off");
		assertThat(this.memory.rows()).isEqualTo(Row.range(0, 3));
		assertThat(committed(topic)).isEqualTo(3);
	}

	@Test
	void eachMalformedRecordIsOneDeadLetterWithItsBytesAndSpringKafkasHeaders() {
		String topic = topicWithBadRecords();
		RunResult result = source(topic).build().linkTo(this.memory).onError(ErrorPolicy.deadLetter()).execute();
		assertThat(result).extracting(RunResult::written, RunResult::deadLettered, RunResult::skipped)
			.containsExactly(5L, 4L, 0L);
		assertThat(this.kafka.values(topic + "-dlt")).isEqualTo(BAD);
		Headers headers = this.kafka.read(topic + "-dlt").get(3).headers();
		assertThat(headers.lastHeader(KafkaHeaders.DLT_ORIGINAL_TOPIC).value()).asString().isEqualTo(topic);
		assertThat(headers.lastHeader(KafkaHeaders.DLT_ORIGINAL_CONSUMER_GROUP).value()).asString()
			.isEqualTo(this.group);
		assertThat(headers.lastHeader(KafkaHeaders.DLT_ORIGINAL_PARTITION).value()).containsExactly(0, 0, 0, 0);
		assertThat(headers.lastHeader(KafkaHeaders.DLT_ORIGINAL_OFFSET).value()).containsExactly(0, 0, 0, 0, 0, 0, 0,
				6);
		assertThat(headers.lastHeader(KafkaHeaders.DLT_EXCEPTION_MESSAGE).value()).asString()
			.contains("$.n")
			.doesNotContain("secret");
	}

	@Test
	void aSinkThatThrowsOnOneRowLosesNoOther() {
		String topic = topicOf(2, 100);
		List<Row> written = new ArrayList<>();
		source(topic).build()
			.linkTo(Destination.<Row>ofBatches((rows) -> written.addAll(rows.stream().map(failingOn(42)).toList())))
			.onError(ErrorPolicy.deadLetter(topic + ".bad"))
			.execute();
		assertThat(written).hasSize(99).doesNotHaveDuplicates();
		assertThat(this.kafka.values(topic + ".bad")).isEqualTo(Row.json(42, 43));
	}

	@Test
	void aRecordWhoseDeadLetterCannotBeWrittenStaysUncommitted() {
		String topic = topicOf(1, 10);
		this.kafka.topic(topic + "-dlt", 1, Map.of("max.message.bytes", "100"));
		assertThatExceptionOfType(SluiceException.class).isThrownBy(
				source(topic).build().map(failingOn(4)).linkTo(this.memory).onError(ErrorPolicy.deadLetter())::execute)
			.withMessageContainingAll("dead letter", "offset 4");
		assertThat(committed(topic)).isEqualTo(4);
	}

	@Test
	void aDeserializersOutageIsRetriedAndNeverBlamedOnARecord() {
		String topic = topicOf(1, 5);
		AtomicInteger failures = new AtomicInteger(Integer.MAX_VALUE);
		Network network = source(topic).valueDeserializer((name, bytes) -> {
			Row row = new JsonDeserializer<>(Row.class).deserialize(name, bytes);
			if (row.n() >= 2 && failures.getAndDecrement() > 0) {
				throw new SerializationException("No schema", new ConnectException());
			}
			return row;
		}).build().linkTo(this.memory).onError(ErrorPolicy.deadLetter());
		assertThatExceptionOfType(OutageException.class)
			.isThrownBy(network.outageTimeout(Duration.ofMillis(500))::execute)
			.withMessageContaining("offset 2");
		assertThat(committed(topic)).isEqualTo(2);
		failures.set(2);
		assertThat(network.execute().deadLettered()).isZero();
		assertThat(this.memory.rows()).isEqualTo(Row.range(0, 5));
	}

	@Test
	void aFailureThatErrorHandlingDeserializerSwallowsIsStillABadRecord() {
		assertThatExceptionOfType(BadRecordException.class)
			.isThrownBy(source(topicWithBadRecords())
				.valueDeserializer(new ErrorHandlingDeserializer<>(new JsonDeserializer<>(Row.class)))
				.build()
				.linkTo(this.memory)::execute)
			.withMessageContaining("offset 3");
	}

	@Test
	void deadLettersArePartOfTheTransactionThatTooManyOfThemAbort() {
		String topic = topicWithBadRecords();
		String out = this.kafka.topic(1);
		Network network = source(topic).build().linkTo(destination(out).transactional(true).build());
		assertThatExceptionOfType(BadRecordException.class)
			.isThrownBy(network.onError(ErrorPolicy.deadLetter().maxBadRecords(3))::execute)
			.withMessageContainingAll("offset 6", "more than the 3");
		assertThat(this.kafka.values(topic + "-dlt")).isEmpty();
		network.onError(ErrorPolicy.deadLetter()).execute();
		assertThat(this.kafka.values(topic + "-dlt")).isEqualTo(BAD);
		assertThat(this.kafka.values(out)).isEqualTo(Row.json(0, 5));
	}

	@Test
	void aRecordTooLargeForTheTransactionsTopicBecomesADeadLetterInIt() {
		String topic = this.kafka.topic(TestCluster.uniqueName(), 1, Map.of("max.message.bytes", "3000000"));
		try (KafkaProducer<byte[], byte[]> producer = this.kafka.producer("max.request.size", 3_000_000)) {
			TestCluster.get(producer.send(record(topic, null, "x".repeat(2_000_000))));
		}
		RunResult result = source(topic).build()
			.linkTo(destination(this.kafka.topic(1)).transactional(true).build())
			.onError(ErrorPolicy.deadLetter())
			.execute();
		assertThat(result.deadLettered()).isEqualTo(1);
		assertThat(this.kafka.read(topic + "-dlt").get(0).value().length).isEqualTo(2_000_000);
	}

	@Test
	void aReplayEndsWhenAllFailAgainAndLaterGivesEachRecordBackOnce() {
		String topic = this.kafka.topic(1);
		ProducerRecord<byte[], byte[]> record = record(topic, "key", new Row(7).json());
		record.headers().add("trace", TestCluster.bytes("abc"));
		this.kafka.send(List.of(record(topic, "first", new Row(0).json()), record));
		KafkaSource<Row> source = source(topic).build();
		Network broken = source.map(failingOn(7)).linkTo(Destination.discard()).onError(ErrorPolicy.deadLetter());
		assertThat(broken.replay().read()).isZero();
		broken.execute();
		source(topic).groupId(this.group + "-other")
			.build()
			.map(failingOn(0))
			.linkTo(Destination.discard())
			.onError(ErrorPolicy.deadLetter())
			.execute();
		assertThat(broken.replay()).extracting(RunResult::read, RunResult::deadLettered).containsExactly(1L, 1L);

		Network repaired = source.linkTo(this.memory).onError(ErrorPolicy.deadLetter());
		repaired.replay();
		assertThat(repaired.replay().read()).isZero();
		assertThat(this.memory.messages()).singleElement()
			.extracting(Message::value, Message::key, Message::headers, Message::origin)
			.containsExactly(new Row(7), "key", List.of(Header.of("trace", "abc")), new Origin(topic, 0, 1));
	}

	@ParameterizedTest
	@CsvSource({ "false,false", "false,true", "true,false", "true,true" })
	void aRecordThatFittedItsTopicOnlyCompressedBecomesADeadLetter(boolean transactional, boolean topicExists) {
		String topic = this.kafka.topic(1);
		if (topicExists) {
			this.kafka.topic(topic + "-dlt", 1, Map.of());
		}
		try (KafkaProducer<byte[], byte[]> producer = this.kafka.producer("max.request.size", 3_000_000,
				"compression.type", "zstd")) {
			TestCluster.get(producer.send(record(topic, null, "x".repeat(2_000_000))));
		}
		source(topic).build()
			.linkTo(destination(this.kafka.topic(1)).transactional(transactional).build())
			.onError(ErrorPolicy.deadLetter())
			.execute();
		assertThat(this.kafka.read(topic + "-dlt")).map((letter) -> letter.value().length).containsExactly(2_000_000);
	}

	@Test
	void aDeadLetterTopicHasAsManyReplicasAsItsSource() {
		try (TestCluster two = new TestCluster(2, ChildJvm.ownClassPath(), ChildJvm.LIGHT,
				Map.of("default.replication.factor", "1"))) {
			String topic = two.topic(2);
			two.write(topic, BAD);
			source(topic).config(two.config()).build().linkTo(this.memory).onError(ErrorPolicy.deadLetter()).execute();
			assertThat(TestCluster.get(two.admin().describeTopics(List.of(topic + "-dlt")).allTopicNames())
				.get(topic + "-dlt")
				.partitions()).map((partition) -> partition.replicas().size()).containsExactly(2, 2);
		}
	}

}
