package dev.sluice.benchmarks.tasks;

import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.google.protobuf.Descriptors.Descriptor;
import com.sun.net.httpserver.HttpServer;
import dev.sluice.benchmarks.harness.Contender.Task;
import dev.sluice.benchmarks.peers.LibrarySerdes;
import dev.sluice.benchmarks.peers.Mapping;
import dev.sluice.schema.RegistryClient;
import dev.sluice.schema.RegistryFormat;
import dev.sluice.schema.avro.AvroFormat;
import dev.sluice.schema.protobuf.ProtobufFormat;
import org.apache.kafka.common.serialization.Deserializer;
import org.apache.kafka.common.serialization.Serializer;

import org.springframework.util.Assert;

/**
 * Sluice on Avro or Protobuf, with a registry that holds the schemas of orders and
 * invoices.
 */
public enum BinaryFormats {

	AVRO, PROTOBUF;

	private static final int ROUNDS = 200;

	/** Maps topic to topic. The time includes the requests to the registry. */
	public <I, O> Task typed(Mapping<I, O> mapping) {
		return withRegistry((registry) -> (trial) -> {
			trial.startClock();
			Networks.source(trial.job(), mapping.from())
				.valueDeserializer(format(registry, mapping.from()).deserializer())
				.build()
				.map(mapping.function())
				.linkTo(Networks.destination(trial.job(), mapping.to())
					.valueSerializer(format(registry, mapping.to()).schemaId(LibrarySerdes.INVOICE_ID).serializer())
					.build())
				.execute();
			trial.stopClock();
		});
	}

	/**
	 * Converts records to JSON trees and back with no broker, and times one of the two
	 * ways.
	 */
	public Task conversions(IntFunction<byte[]> orders, boolean timeTheWayBack) {
		return withRegistry((registry) -> (trial) -> {
			Deserializer<JsonNode> reader = format(registry, JsonNode.class).deserializer();
			Serializer<JsonNode> writer = format(registry, JsonNode.class).schemaId(LibrarySerdes.ORDER_ID)
				.serializer();
			List<byte[]> records = IntStream.range(0, 1000).mapToObj(orders).toList();
			List<JsonNode> trees = records.stream().map((record) -> reader.deserialize("orders", record)).toList();
			Assert.state(Arrays.equals(writer.serialize("orders", trees.get(0)), records.get(0)),
					"An order has changed");
			trial.startClock();
			for (int n = 0; n < ROUNDS * records.size(); n++) {
				int index = n % records.size();
				Assert.state(
						timeTheWayBack
								? writer.serialize("orders", trees.get(index)).length == records.get(index).length
								: reader.deserialize("orders", records.get(index)).path("id").asInt() == index,
						"An order has changed");
			}
			trial.stopClock();
		});
	}

	private <T> RegistryFormat<T, ?> format(RegistryClient registry, Class<T> type) {
		return (this == AVRO) ? AvroFormat.of(registry, type) : ProtobufFormat.of(registry, type);
	}

	private Task withRegistry(Function<RegistryClient, Task> task) {
		return (trial) -> {
			HttpServer server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
			serve(server, LibrarySerdes.ORDER_ID, (this == AVRO) ? shop.avro.Order.getClassSchema().toString()
					: base64(shop.proto.Order.getDescriptor()));
			serve(server, LibrarySerdes.INVOICE_ID, (this == AVRO) ? shop.avro.Invoice.getClassSchema().toString()
					: base64(shop.proto.Invoice.getDescriptor()));
			server.start();
			try {
				task.apply(RegistryClient.builder("http://127.0.0.1:" + server.getAddress().getPort()).build())
					.run(trial);
			}
			finally {
				server.stop(0);
			}
		};
	}

	private void serve(HttpServer server, int id, String schema) {
		byte[] body = JsonNodeFactory.instance.objectNode()
			.put("schemaType", name())
			.put("schema", schema)
			.toString()
			.getBytes(StandardCharsets.UTF_8);
		server.createContext("/schemas/ids/" + id, (exchange) -> {
			try (exchange) {
				exchange.sendResponseHeaders(200, body.length);
				exchange.getResponseBody().write(body);
			}
		});
	}

	private static String base64(Descriptor message) {
		return Base64.getEncoder().encodeToString(message.getFile().toProto().toByteArray());
	}

}
