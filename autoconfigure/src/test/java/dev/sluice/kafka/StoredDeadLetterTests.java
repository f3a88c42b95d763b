package dev.sluice.kafka;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;

import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Test;
import org.springframework.core.io.ClassPathResource;

import dev.sluice.flow.ErrorPolicy;
import dev.sluice.flow.Header;
import dev.sluice.flow.Message;
import dev.sluice.flow.Origin;
import dev.sluice.flow.RunResult;
import dev.sluice.serde.JsonMapping;
import dev.sluice.testing.Row;
import dev.sluice.testing.TestCluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.tuple;

/**
 * The fixture holds dead letters of two groups as the first release wrote them, with
 * header values in Base64. Never change it: every later release must replay them.
 */
class StoredDeadLetterTests extends BrokerTests {

	private static final String TOPIC = "stored-orders";

	@Test
	void deadLettersOfTheFirstReleaseAreReplayedAsTheRecordsThatTheyWere() throws IOException {
		this.kafka.topic(TOPIC, 2, Map.of());
		this.kafka.topic(TOPIC + "-dlt", 2, Map.of());
		this.kafka.send(new ClassPathResource("version-1/dead-letters.jsonl", getClass())
			.getContentAsString(StandardCharsets.UTF_8)
			.lines()
			.map((line) -> JsonMapping.standard().codec(Letter.class).read(TestCluster.bytes(line)).toRecord())
			.toList());
		RunResult result = source(TOPIC).groupId("stored-billing")
			.build()
			.linkTo(this.memory)
			.onError(ErrorPolicy.deadLetter())
			.replay();
		assertThat(this.memory.messages())
			.extracting(Message::value, Message::key, Message::origin, Message::timestamp, Message::headers)
			.containsExactlyInAnyOrder(
					tuple(new Row(2), "key-2", new Origin(TOPIC, 0, 1), 1_700_000_000_002L,
							List.of(Header.of("trace", "t2"))),
					tuple(new Row(3), null, new Origin(TOPIC, 1, 1), 1_700_000_000_003L,
							List.of(Header.of("trace", "t3"))));
		assertThat(result.deadLettered()).as("the one that is not JSON").isEqualTo(1);
	}

	record Letter(int partition, String key, String value, List<Header> headers) {

		ProducerRecord<byte[], byte[]> toRecord() {
			ProducerRecord<byte[], byte[]> record = new ProducerRecord<>(TOPIC + "-dlt", this.partition,
					TestCluster.bytes(this.key), TestCluster.bytes(this.value));
			this.headers.forEach((header) -> record.headers().add(header.name(), header.value()));
			return record;
		}

	}

}
