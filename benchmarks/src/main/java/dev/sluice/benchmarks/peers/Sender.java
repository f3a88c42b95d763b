package dev.sluice.benchmarks.peers;

import java.util.Map;

import dev.sluice.benchmarks.harness.Job;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.common.serialization.StringSerializer;

import org.springframework.kafka.core.DefaultKafkaProducerFactory;
import org.springframework.kafka.core.KafkaTemplate;

/**
 * A {@link KafkaTemplate} for the output topic, with a producer of its own.
 */
record Sender<T>(KafkaTemplate<String, T> template) implements AutoCloseable {

	static <T> Sender<T> of(Job job, Tuning tuning, Class<T> type) {
		Map<String, Object> settings = tuning.producer(job);
		if (LibrarySerdes.handle(type)) {
			// The default buffer holds so many of these small records that their futures
			// keep the garbage collector busy.
			settings.put(ProducerConfig.BUFFER_MEMORY_CONFIG, 3 << 20);
		}
		KafkaTemplate<String, T> template = new KafkaTemplate<>(
				new DefaultKafkaProducerFactory<>(settings, new StringSerializer(), tuning.serializer(type)));
		template.setDefaultTopic(job.output());
		return new Sender<>(template);
	}

	@Override
	public void close() {
		this.template.getProducerFactory().reset();
	}

}
