package dev.sluice.benchmarks.peers;

import java.util.Map;

import dev.sluice.benchmarks.harness.Job;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.common.serialization.Deserializer;
import org.apache.kafka.common.serialization.Serializer;
import org.apache.kafka.common.serialization.StringDeserializer;

import org.springframework.kafka.support.serializer.JacksonJsonDeserializer;
import org.springframework.kafka.support.serializer.JacksonJsonSerializer;

/**
 * The two ways in which a peer is set up.
 */
public enum Tuning {

	/** Only what it takes to read from the start, with spring-kafka's JSON serdes. */
	DEFAULTS,

	/**
	 * Every client setting that makes Sluice faster, and serdes that reuse one Jackson
	 * reader or writer and add no headers.
	 */
	TUNED;

	Map<String, Object> consumer(Job job) {
		Map<String, Object> settings = common(job);
		settings.put(ConsumerConfig.GROUP_ID_CONFIG, job.group());
		settings.put(ConsumerConfig.AUTO_OFFSET_RESET_CONFIG, "earliest");
		settings.put(ConsumerConfig.ENABLE_AUTO_COMMIT_CONFIG, false);
		if (this == TUNED) {
			settings.put(ConsumerConfig.GROUP_PROTOCOL_CONFIG, "consumer");
			settings.put(ConsumerConfig.MAX_POLL_RECORDS_CONFIG, 5000);
			settings.put(ConsumerConfig.FETCH_MAX_BYTES_CONFIG, 16 << 20);
			settings.put(ConsumerConfig.FETCH_MAX_WAIT_MS_CONFIG, 1);
		}
		return settings;
	}

	/** The same with deserializers by class, for a peer that takes no instances. */
	Map<String, Object> consumer(Job job, Class<?> type) {
		Map<String, Object> settings = consumer(job);
		settings.put(ConsumerConfig.KEY_DESERIALIZER_CLASS_CONFIG, StringDeserializer.class);
		settings.put(ConsumerConfig.VALUE_DESERIALIZER_CLASS_CONFIG,
				(this == TUNED) ? ReusedReader.class : JacksonJsonDeserializer.class);
		settings.put(JacksonJsonDeserializer.VALUE_DEFAULT_TYPE, type);
		return settings;
	}

	Map<String, Object> producer(Job job) {
		Map<String, Object> settings = common(job);
		settings.put(ProducerConfig.ACKS_CONFIG, "all");
		if (this == TUNED) {
			settings.put(ProducerConfig.BATCH_SIZE_CONFIG, 256 << 10);
			settings.put(ProducerConfig.LINGER_MS_CONFIG, 20);
		}
		return settings;
	}

	private Map<String, Object> common(Job job) {
		Map<String, Object> settings = job.connection();
		if (this == TUNED) {
			settings.put(ConsumerConfig.SEND_BUFFER_CONFIG, -1);
			settings.put(ConsumerConfig.RECEIVE_BUFFER_CONFIG, -1);
			settings.put(ConsumerConfig.RETRY_BACKOFF_MS_CONFIG, 10);
		}
		return settings;
	}

	<T> Deserializer<T> deserializer(Class<T> type) {
		if (LibrarySerdes.handle(type)) {
			return LibrarySerdes.deserializer(type);
		}
		return (this == TUNED) ? new ReusedReader<>(type) : new JacksonJsonDeserializer<>(type);
	}

	<T> Serializer<T> serializer(Class<T> type) {
		if (LibrarySerdes.handle(type)) {
			return LibrarySerdes.serializer(type, LibrarySerdes.INVOICE_ID);
		}
		return (this == TUNED) ? new ReusedWriter<>(type) : new JacksonJsonSerializer<>();
	}

}
