package dev.sluice.autoconfigure.sample;

import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.springframework.boot.ApplicationRunner;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.SpringBootConfiguration;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.context.annotation.Bean;

import dev.sluice.client.KafkaProducerBuilder;
import dev.sluice.kafka.KafkaDestination;
import dev.sluice.kafka.KafkaSource;

/**
 * An application that writes one record, copies its source to its destination, and ends.
 */
@SpringBootConfiguration(proxyBeanMethods = false)
@EnableAutoConfiguration
public class CopyApplication {

	public static void main(String[] args) {
		SpringApplication.run(CopyApplication.class, args).close();
	}

	@Bean
	ApplicationRunner copy(KafkaProducerBuilder<String, Parcel> builder, KafkaSource<Parcel> source,
			KafkaDestination<Parcel> destination) {
		return (arguments) -> {
			try (KafkaProducer<String, Parcel> producer = builder.build()) {
				producer.send(new ProducerRecord<>(source.topics().get(0), new Parcel(7))).get();
			}
			source.linkTo(destination).execute();
		};
	}

	record Parcel(int grams) {
	}

}
