package dev.sluice.client;

import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

import org.apache.kafka.clients.consumer.Consumer;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.Producer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.apache.kafka.common.serialization.StringSerializer;

import dev.sluice.testing.ChildJvm;
import dev.sluice.testing.TestCluster;

import static dev.sluice.testing.Waits.eventually;

/**
 * Short ways to use a built client.
 */
public final class Clients {

	private Clients() {
	}

	/** Settings for a loopback port on which nothing listens. */
	public static Map<String, Object> nowhere() {
		return new HashMap<>(Map.of("bootstrap.servers", "127.0.0.1:" + ChildJvm.freePort()));
	}

	public static KafkaProducerBuilder<String, String> textProducer(Map<String, ?> config) {
		return new KafkaProducerBuilder<String, String>(config).withProperty("key.serializer", StringSerializer.class)
			.withProperty("value.serializer", StringSerializer.class)
			.withProperty("retry.backoff.ms", 10);
	}

	public static KafkaConsumerBuilder<String, String> textConsumer(Map<String, ?> config) {
		return new KafkaConsumerBuilder<String, String>(config)
			.withProperty("key.deserializer", StringDeserializer.class)
			.withProperty("value.deserializer", StringDeserializer.class)
			.withProperty("fetch.max.wait.ms", 10);
	}

	public static <V> RecordMetadata send(Producer<?, V> producer, String topic, V value) {
		return TestCluster.get(producer.send(new ProducerRecord<>(topic, value)));
	}

	/** Reads a topic's first partition from its start. */
	public static <K, V> List<ConsumerRecord<K, V>> read(Consumer<K, V> consumer, String topic, int count) {
		consumer.assign(List.of(new TopicPartition(topic, 0)));
		consumer.seekToBeginning(consumer.assignment());
		List<ConsumerRecord<K, V>> records = new ArrayList<>();
		eventually().pollInSameThread().pollDelay(Duration.ZERO).until(() -> {
			consumer.poll(Duration.ofMillis(200)).forEach(records::add);
			return records.size() >= count;
		});
		return records;
	}

}
