package dev.sluice.kafka;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

import org.apache.kafka.clients.admin.NewPartitions;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Test;

import dev.sluice.flow.ErrorPolicy;
import dev.sluice.flow.MemorySource;
import dev.sluice.flow.Run;
import dev.sluice.flow.SluiceException;
import dev.sluice.testing.Row;
import dev.sluice.testing.TestCluster;

import static dev.sluice.testing.Waits.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

class KeepPartitionsTests extends BrokerTests {

	private List<String> contentOf(String topic) {
		return this.kafka.read(topic)
			.stream()
			.map((record) -> record.partition() + " " + record.offset() + " " + record.timestamp() + " "
					+ Arrays.toString(record.key()) + Arrays.toString(record.value()) + record.headers())
			.sorted()
			.toList();
	}

	@Test
	void aCopyKeepsPartitionKeyTimeAndHeaders() {
		String topic = this.kafka.topic(3);
		long start = System.currentTimeMillis() - 60_000;
		this.kafka.send(IntStream.range(0, 30).mapToObj((n) -> {
			ProducerRecord<byte[], byte[]> record = new ProducerRecord<>(topic, n % 3, start + n,
					(n % 4 == 0) ? null : TestCluster.bytes("same"),
					(n % 7 == 1) ? null : TestCluster.bytes(new Row(n).json()));
			record.headers().add("trace", TestCluster.bytes("t" + n));
			return record;
		}).toList());
		String out = this.kafka.topic(5);
		source(topic).build().linkTo(destination(out).keepPartitions(true).build()).execute();
		assertThat(contentOf(out)).hasSize(30).isEqualTo(contentOf(topic));
	}

	@Test
	void anOutputWithTooFewPartitionsFailsBeforeAnythingIsRead() {
		String topic = topicOf(3, 9);
		String out = this.kafka.topic(2);
		KafkaDestination<Row> copy = destination(out).keepPartitions(true).build();
		assertThatExceptionOfType(SluiceException.class).isThrownBy(source(topic).build().linkTo(copy)::execute)
			.withMessageContainingAll(topic, "3 partitions", out, "only 2");
		assertThatExceptionOfType(SluiceException.class)
			.isThrownBy(MemorySource.of(Row.range(0, 1)).linkTo(copy)::execute)
			.withMessageContaining("needs a source that is a topic");
		assertThat(this.kafka.values(out)).isEmpty();
	}

	@Test
	void aPartitionThatOnlyTheInputGainsFailsTheStreamAndIsNoBadRecord() {
		String topic = topicOf(1, 1);
		String out = this.kafka.topic(1);
		Run stream = source(topic).build()
			.linkTo(destination(out).keepPartitions(true).build())
			.onError(ErrorPolicy.skip())
			.start();
		eventually().until(() -> committed(topic) == 1);
		TestCluster.get(this.kafka.admin().createPartitions(Map.of(topic, NewPartitions.increaseTo(2))).all());
		this.kafka.send(List.of(new ProducerRecord<>(topic, 1, null, TestCluster.bytes("{\"n\":1}"))));
		eventually().until(() -> stream.status().state().hasEnded());
		assertThatExceptionOfType(SluiceException.class).isThrownBy(stream::await).withMessageContaining("only 1");
		assertThat(stream.status().result().skipped()).isZero();
	}

}
