package dev.sluice.benchmarks.peers;

import dev.sluice.benchmarks.harness.Job;
import org.apache.kafka.common.serialization.StringSerializer;

import org.springframework.kafka.core.DefaultKafkaProducerFactory;
import org.springframework.kafka.core.KafkaTemplate;

/**
 * A {@link KafkaTemplate} for the output topic, with a producer of its own.
 */
record Sender<T>(KafkaTemplate<String, T> template) implements AutoCloseable {

	static <T> Sender<T> of(Job job, Tuning tuning, Class<T> type) {
		KafkaTemplate<String, T> template = new KafkaTemplate<>(new DefaultKafkaProducerFactory<>(tuning.producer(job),
				new StringSerializer(), tuning.serializer(type)));
		template.setDefaultTopic(job.output());
		return new Sender<>(template);
	}

	@Override
	public void close() {
		this.template.getProducerFactory().reset();
	}

}
