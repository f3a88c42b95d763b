package dev.sluice.autoconfigure;

import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.binder.kafka.KafkaClientMetrics;
import io.micrometer.core.instrument.binder.kafka.KafkaStreamsMetrics;
import org.apache.kafka.clients.admin.AdminClient;
import org.apache.kafka.streams.KafkaStreams;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

/**
 * Binds Kafka's own metrics of each client that Spring prepares to Micrometer.
 */
@Configuration(proxyBeanMethods = false)
@ConditionalOnClass(KafkaClientMetrics.class)
class ClientMetricsConfiguration {

	@Bean
	KafkaProducerBuilderCustomizer sluiceProducerMetrics(ObjectProvider<MeterRegistry> registry) {
		return (builder) -> ClientMeters.add(builder, registry, KafkaClientMetrics::new);
	}

	@Bean
	KafkaConsumerBuilderCustomizer sluiceConsumerMetrics(ObjectProvider<MeterRegistry> registry) {
		return (builder) -> ClientMeters.add(builder, registry, KafkaClientMetrics::new);
	}

	@Bean
	KafkaAdminClientBuilderCustomizer sluiceAdminMetrics(ObjectProvider<MeterRegistry> registry) {
		return (builder) -> ClientMeters.add(builder, registry,
				(admin, tags) -> new KafkaClientMetrics((AdminClient) admin, tags));
	}

	@Configuration(proxyBeanMethods = false)
	@ConditionalOnClass(KafkaStreams.class)
	static class Streams {

		@Bean
		KafkaStreamsBuilderCustomizer sluiceKafkaStreamsMetrics(ObjectProvider<MeterRegistry> registry) {
			return (builder) -> ClientMeters.add(builder, registry, KafkaStreamsMetrics::new);
		}

	}

}
