package dev.sluice.docs;

import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;

import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.Partitioner;
import org.apache.kafka.clients.producer.ProducerInterceptor;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.metrics.MetricsReporter;
import org.apache.kafka.common.serialization.Serializer;
import org.apache.kafka.common.serialization.StringSerializer;
import org.apache.kafka.streams.KafkaStreams;
import org.apache.kafka.streams.Topology;
import org.apache.kafka.streams.errors.LogAndContinueExceptionHandler;
import org.springframework.context.annotation.Bean;
import org.springframework.stereotype.Component;

import dev.sluice.autoconfigure.Endpoint;
import dev.sluice.autoconfigure.KafkaFlowBuilders;
import dev.sluice.autoconfigure.KafkaProducerBuilderCustomizer;
import dev.sluice.autoconfigure.OnCluster;
import dev.sluice.client.KafkaProducerBuilder;
import dev.sluice.client.KafkaStreamsBuilder;
import dev.sluice.kafka.KafkaSource;
import dev.sluice.serde.ClusterIdAware;
import dev.sluice.serde.ClusterIdResolver;
import dev.sluice.serde.JsonSerializer;

/**
 * The code in docs/builders.md, cluster-id.md and properties.md.
 */
final class BuilderExamples {

	private BuilderExamples() {
	}

	static KafkaProducer<String, Purchase> withoutSpring(Map<String, Object> config, Audit audit,
			Partitioner byRegion) {
		KafkaProducer<String, Purchase> producer = new KafkaProducerBuilder<String, Purchase>(config)
			.withKeySerializer(new StringSerializer())
			.withValueSerializer(new JsonSerializer<>())
			.withInterceptors(List.of(audit))
			.withPartitioner(byRegion)
			.build();
		return producer;
	}

	static KafkaStreams streams(Topology topology, Map<String, Object> config, MetricsReporter reporter) {
		KafkaStreams streams = new KafkaStreamsBuilder(topology, config).withMetricsReporter(reporter)
			.withDeserializationExceptionHandler(new LogAndContinueExceptionHandler())
			.build();
		return streams;
	}

	static KafkaSource<Purchase> undeclared(KafkaFlowBuilders builders) {
		KafkaSource<Purchase> source = builders.source(Purchase.class, Endpoint.named("audit").withCluster("archive"))
			.topic("purchases")
			.groupId("audit")
			.build();
		return source;
	}

	record Purchase(String id) {
	}

	interface AuditLog {

		void sent(String topic, Purchase purchase);

	}

	static class Producers {

		@Bean
		KafkaProducer<String, Purchase> purchases(KafkaProducerBuilder<String, Purchase> builder) {
			return builder.build();
		}

		@Bean
		KafkaProducer<String, Purchase> archive(@OnCluster("archive") KafkaProducerBuilder<String, Purchase> builder) {
			return builder.withProperty("compression.type", "zstd").build();
		}

		@Bean
		KafkaProducerBuilderCustomizer patientProducers() {
			return (builder) -> builder.withProperty("linger.ms", 20);
		}

	}

	@Component
	static class Audit implements ProducerInterceptor<String, Purchase> {

		private final AuditLog log;

		Audit(AuditLog log) {
			this.log = log;
		}

		@Override
		public ProducerRecord<String, Purchase> onSend(ProducerRecord<String, Purchase> record) {
			this.log.sent(record.topic(), record.value());
			return record;
		}

		@Override
		public void configure(Map<String, ?> configs) {
		}

		@Override
		public void close() {
		}

	}

	static class OriginSerializer implements Serializer<String>, ClusterIdAware {

		private volatile ClusterIdResolver resolver;

		@Override
		public void setClusterIdResolver(ClusterIdResolver resolver) {
			this.resolver = resolver;
		}

		@Override
		public byte[] serialize(String topic, String text) {
			String clusterId = this.resolver.resolve().join();
			if (clusterId == null) {
				throw new TimeoutException("No broker has given the cluster id");
			}
			return (clusterId + ":" + text).getBytes(StandardCharsets.UTF_8);
		}

	}

}
