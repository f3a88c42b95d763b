package dev.sluice.docs;

import java.math.BigDecimal;
import java.time.Instant;
import java.util.List;
import java.util.Map;

import com.fasterxml.jackson.databind.JsonNode;
import org.apache.avro.reflect.AvroAlias;
import org.apache.avro.reflect.AvroName;
import org.apache.kafka.common.serialization.Deserializer;
import org.apache.kafka.common.serialization.Serializer;

import dev.sluice.kafka.KafkaDestination;
import dev.sluice.schema.RegistryClient;
import dev.sluice.schema.avro.AvroDecimal;
import dev.sluice.schema.avro.AvroFormat;
import dev.sluice.schema.protobuf.ProtobufFormat;

/**
 * The examples of the page on Avro and Protobuf.
 */
class BinaryFormatExamples {

	List<Object> serdes(RegistryClient registry) {
		Serializer<Order> orders = AvroFormat.of(registry, Order.class).serializer();
		Deserializer<JsonNode> parcels = ProtobufFormat.of(registry, JsonNode.class).deserializer();
		return List.of(orders, parcels);
	}

	KafkaDestination<Order> keyed(KafkaDestination<Order> orders, RegistryClient registry) {
		return orders.toBuilder()
			.key((order) -> Map.of("id", order.id()))
			.keyFormat(AvroFormat.of(registry, JsonNode.class))
			.build();
	}

	public record Order(long id, String customer, @AvroDecimal(precision = 9, scale = 2) BigDecimal total,
			Instant placed) {
	}

	@AvroAlias(alias = "Value") // The topic's schema is named Value.
	public record Customer(long id, @AvroName("mail") String email) {
	}

}
