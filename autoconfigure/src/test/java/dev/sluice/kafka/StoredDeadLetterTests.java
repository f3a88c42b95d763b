package dev.sluice.kafka;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;

import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Test;
import org.springframework.core.io.ClassPathResource;

import dev.sluice.flow.DeadLetter;
import dev.sluice.flow.ErrorPolicy;
import dev.sluice.flow.Header;
import dev.sluice.flow.Message;
import dev.sluice.flow.Network;
import dev.sluice.flow.Origin;
import dev.sluice.flow.RunResult;
import dev.sluice.serde.JsonMapping;
import dev.sluice.testing.Row;
import dev.sluice.testing.TestCluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

/**
 * The fixtures hold dead letters as Sluice wrote them, with header values in Base64:
 * those of two groups from the first release, and one with a stack trace. Never change
 * them: every later release must list and replay them.
 */
class StoredDeadLetterTests extends BrokerTests {

	private static final String TOPIC = "stored-orders";

	@Test
	void deadLettersOfTheFirstReleaseAreListedAndReplayedAsTheRecordsThatTheyWere() throws IOException {
		this.kafka.topic(TOPIC, 2, Map.of());
		store("version-1", this.kafka.topic(TOPIC + "-dlt", 2, Map.of()));
		Network network = source(TOPIC).groupId("stored-billing")
			.build()
			.linkTo(this.memory)
			.onError(ErrorPolicy.deadLetter());
		assertThat(network.deadLetters()).extracting(DeadLetter::keyText, DeadLetter::reason, DeadLetter::stackTrace)
			.containsExactlyInAnyOrder(tuple("key-2", "java.lang.IllegalArgumentException", null),
					tuple(null, "java.lang.IllegalArgumentException", null),
					tuple("key-5", "Cannot read Row from JSON: the text is cut off near byte 5", null));
		RunResult result = network.replay();
		assertThat(this.memory.messages())
			.extracting(Message::value, Message::key, Message::origin, Message::timestamp, Message::headers)
			.containsExactlyInAnyOrder(
					tuple(new Row(2), "key-2", new Origin(TOPIC, 0, 1), 1_700_000_000_002L,
							List.of(Header.of("trace", "t2"))),
					tuple(new Row(3), null, new Origin(TOPIC, 1, 1), 1_700_000_000_003L,
							List.of(Header.of("trace", "t3"))));
		assertThat(result.deadLettered()).as("the one that is not JSON").isEqualTo(1);
	}

	@Test
	void aStoredLetterWithAStackTraceKeepsItsReasonApartFromItsMessage() throws IOException {
		String letters = this.kafka.topic(2);
		store("version-2", letters);
		assertThat(source("orders").groupId("billing")
			.build()
			.linkTo(this.memory)
			.onError(ErrorPolicy.deadLetter(letters))
			.deadLetters()).singleElement().satisfies((letter) -> {
				assertThat(letter.origin()).isEqualTo(new Origin("orders", 1, 0));
				assertThat(letter.reason()).isEqualTo("java.lang.NumberFormatException at acme.App.price(App.java:13)");
				assertThat(letter.message()).isEqualTo("For input string: \"50EUR\"");
				assertThat(letter.stackTrace()).contains("\tat java.lang.Integer.parseInt(");
				assertThat(letter.headers()).isEmpty();
			});
	}

	private void store(String version, String topic) throws IOException {
		this.kafka.send(new ClassPathResource(version + "/dead-letters.jsonl", getClass())
			.getContentAsString(StandardCharsets.UTF_8)
			.lines()
			.map((line) -> JsonMapping.standard().codec(Letter.class).read(TestCluster.bytes(line)).toRecord(topic))
			.toList());
	}

	record Letter(int partition, String key, String value, List<Header> headers) {

		ProducerRecord<byte[], byte[]> toRecord(String topic) {
			ProducerRecord<byte[], byte[]> record = new ProducerRecord<>(topic, this.partition,
					TestCluster.bytes(this.key), TestCluster.bytes(this.value));
			this.headers.forEach((header) -> record.headers().add(header.name(), header.value()));
			return record;
		}

	}

}
