package com.acme;

import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

import dev.sluice.autoconfigure.operations.SluiceEndpoint;
import dev.sluice.client.KafkaStreamsBuilder;
import io.micrometer.core.instrument.MeterRegistry;
import org.apache.kafka.common.serialization.Serdes;
import org.apache.kafka.streams.KafkaStreams;
import org.apache.kafka.streams.StreamsBuilder;
import org.apache.kafka.streams.errors.LogAndContinueProcessingExceptionHandler;
import org.apache.kafka.streams.kstream.Consumed;

import org.springframework.boot.ApplicationRunner;
import org.springframework.boot.autoconfigure.condition.ConditionalOnProperty;
import org.springframework.boot.health.contributor.HealthIndicator;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

/**
 * Added to the minimal application on each version of Spring Boot. It reports on the
 * parts of Sluice that depend most on that version.
 */
@Configuration(proxyBeanMethods = false)
@ConditionalOnProperty("sluice.streams.copy.mode")
class Report {

	@Bean
	ApplicationRunner actuatorReport(HealthIndicator sluiceHealthIndicator, SluiceEndpoint endpoint,
			MeterRegistry meters) {
		return (args) -> System.out.printf("Health is %s, the stream is %s and has written %.0f%n",
				sluiceHealthIndicator.health().getStatus(), endpoint.overview().streams().get("copy").state(),
				meters.get("sluice.records.written").tag("name", "copy").functionCounter().count());
	}

	/**
	 * The second order is reached only if the handler instance has dealt with the first.
	 */
	@Bean
	ApplicationRunner kafkaStreamsReport(KafkaStreamsBuilder builder) {
		return (args) -> {
			CountDownLatch orders = new CountDownLatch(2);
			StreamsBuilder topology = new StreamsBuilder();
			topology.stream("orders", Consumed.with(Serdes.String(), Serdes.String())).foreach((key, order) -> {
				orders.countDown();
				throw new IllegalStateException("For the handler");
			});
			KafkaStreams streams = builder.withTopology(topology.build())
				.withProcessingExceptionHandler(new LogAndContinueProcessingExceptionHandler())
				.build();
			streams.start();
			System.out.println("Kafka Streams went on: " + orders.await(1, TimeUnit.MINUTES));
			streams.close(Duration.ofMinutes(1));
		};
	}

}
