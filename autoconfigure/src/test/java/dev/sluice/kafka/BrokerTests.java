package dev.sluice.kafka;

import java.time.Duration;
import java.util.List;
import java.util.function.Function;
import java.util.stream.IntStream;

import org.apache.kafka.clients.admin.ConsumerGroupDescription;
import org.apache.kafka.clients.admin.GroupListing;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

import dev.sluice.flow.MemoryDestination;
import dev.sluice.testing.Row;
import dev.sluice.testing.TestCluster;

import static dev.sluice.testing.Waits.eventually;

/**
 * Gives each test a group of its own on the shared broker.
 */
@Execution(ExecutionMode.CONCURRENT)
abstract class BrokerTests {

	/**
	 * For a timeout that a test waits out. The calls before it must pass, also when a
	 * busy machine holds this JVM or the broker up for some seconds.
	 */
	static final Duration SHORT_TIMEOUT = Duration.ofSeconds(10);

	final TestCluster kafka = TestCluster.shared();

	final String group = TestCluster.uniqueName();

	final MemoryDestination<Row> memory = new MemoryDestination<>();

	String topicOf(int partitions, int rows) {
		String topic = this.kafka.topic(partitions);
		this.kafka.write(topic, Row.json(0, rows));
		return topic;
	}

	KafkaSource.Builder<Row> source(String topic, Object... settings) {
		return KafkaSource.builder(Row.class).config(this.kafka.config(settings)).topic(topic).groupId(this.group);
	}

	KafkaDestination.Builder<Row> destination(String topic, Object... settings) {
		return KafkaDestination.builder(Row.class).config(this.kafka.config(settings)).topic(topic);
	}

	long committed(String topic) {
		return this.kafka.committed(this.group).getOrDefault(new TopicPartition(topic, 0), 0L);
	}

	List<String> groups() {
		return TestCluster.get(this.kafka.admin().listGroups().all()).stream().map(GroupListing::groupId).toList();
	}

	ConsumerGroupDescription describe(String groupId) {
		return TestCluster.get(this.kafka.admin().describeConsumerGroups(List.of(groupId)).all()).get(groupId);
	}

	void deleteGroup(String groupId) {
		eventually().ignoreExceptions()
			.untilAsserted(() -> TestCluster.get(this.kafka.admin().deleteConsumerGroups(List.of(groupId)).all()));
	}

	static ProducerRecord<byte[], byte[]> record(String topic, String key, String value) {
		return new ProducerRecord<>(topic, TestCluster.bytes(key), TestCluster.bytes(value));
	}

	static Function<Row, Row> failingOn(int... numbers) {
		return (row) -> {
			if (IntStream.of(numbers).anyMatch((n) -> n == row.n())) {
				throw new IllegalArgumentException("card 4111-" + row.n());
			}
			return row;
		};
	}

}
