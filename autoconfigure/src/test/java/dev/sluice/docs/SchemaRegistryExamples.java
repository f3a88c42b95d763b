package dev.sluice.docs;

import java.util.Map;

import dev.sluice.client.KafkaProducerBuilder;
import dev.sluice.schema.JsonSchemaFormat;
import dev.sluice.schema.Parcel;
import dev.sluice.schema.RegistryClient;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.common.serialization.StringSerializer;

final class SchemaRegistryExamples {

	private SchemaRegistryExamples() {
	}

	static KafkaProducer<String, Parcel> producer(Map<String, Object> config, String secret) {
		RegistryClient registry = RegistryClient.builder("https://registry.example.com")
			.basicAuth("shipping", secret)
			.build();
		JsonSchemaFormat<Parcel> parcels = JsonSchemaFormat.of(registry, Parcel.class).useLatest(true);
		KafkaProducer<String, Parcel> producer = new KafkaProducerBuilder<String, Parcel>(config)
			.withKeySerializer(new StringSerializer())
			.withValueSerializer(parcels.serializer())
			.build();
		return producer;
	}

}
