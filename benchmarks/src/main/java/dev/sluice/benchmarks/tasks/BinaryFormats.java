package dev.sluice.benchmarks.tasks;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Function;
import java.util.function.IntFunction;
import java.util.stream.IntStream;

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
import org.jspecify.annotations.Nullable;

import org.springframework.util.Assert;

/**
 * Sluice on Avro or Protobuf, with a registry that holds the schemas of orders and
 * invoices.
 */
public enum BinaryFormats {

	AVRO, PROTOBUF;

	private static final int DISTINCT_ORDERS = 1000;

	public <I, O> Task typed(Mapping<I, O> mapping) {
		return withRegistry((registry) -> (trial) -> Networks.source(trial.job(), mapping.from())
			.valueDeserializer(format(registry, mapping.from()).deserializer())
			.build()
			.map(mapping.function())
			.linkTo(Networks.destination(trial.job(), mapping.to())
				.valueSerializer(format(registry, mapping.to()).schemaId(LibrarySerdes.INVOICE_ID).serializer())
				.build())
			.execute());
	}

	/** Converts a topic of orders to JSON, with the rows that a stream has. */
	public Task toJson() {
		return withRegistry((registry) -> (trial) -> Networks.source(trial.job(), byte[].class)
			.valueDeserializer(format(registry, byte[].class).deserializer())
			.build()
			.linkTo(Networks.destination(trial.job(), byte[].class).build())
			.execute());
	}

	public Task fromJson() {
		return withRegistry((registry) -> (trial) -> Networks.source(trial.job(), byte[].class)
			.build()
			.linkTo(Networks.destination(trial.job(), byte[].class)
				.valueSerializer(format(registry, byte[].class).schemaId(LibrarySerdes.ORDER_ID).serializer())
				.build())
			.execute());
	}

	/** Reads orders as one kind of row and writes them again, with no broker. */
	public <T> Task roundTrips(Class<T> rows, IntFunction<byte[]> orders, int count) {
		return withRegistry((registry) -> roundTrips(format(registry, rows).deserializer(),
				format(registry, rows).schemaId(LibrarySerdes.ORDER_ID).serializer(), orders, count));
	}

	public static <T> Task roundTrips(Deserializer<T> reader, Serializer<T> writer, IntFunction<byte[]> orders,
			int count) {
		return (trial) -> {
			List<byte[]> records = IntStream.range(0, DISTINCT_ORDERS).mapToObj(orders).toList();
			trial.startClock();
			for (int n = 0; n < count; n++) {
				byte[] record = records.get(n % DISTINCT_ORDERS);
				Assert.state(Arrays.equals(writer.serialize("orders", reader.deserialize("orders", record)), record),
						"An order has changed");
			}
		};
	}

	private <T> RegistryFormat<T, ?> format(RegistryClient registry, Class<T> type) {
		return (this == AVRO) ? AvroFormat.of(registry, type) : ProtobufFormat.of(registry, type);
	}

	/**
	 * Gives all runs of a JVM one registry client, as an application does. So only the
	 * cold run includes the requests for the schemas.
	 */
	private Task withRegistry(Function<RegistryClient, Task> task) {
		AtomicReference<@Nullable Task> created = new AtomicReference<>();
		return (trial) -> {
			Task known = created.get();
			if (known == null) {
				known = task.apply(startRegistry());
				created.set(known);
				trial.startClock();
			}
			known.run(trial);
		};
	}

	private RegistryClient startRegistry() throws IOException, InterruptedException {
		HttpServer server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
		serve(server, LibrarySerdes.ORDER_ID, (this == AVRO) ? shop.avro.Order.getClassSchema().toString()
				: base64(shop.proto.Order.getDescriptor()));
		serve(server, LibrarySerdes.INVOICE_ID, (this == AVRO) ? shop.avro.Invoice.getClassSchema().toString()
				: base64(shop.proto.Invoice.getDescriptor()));
		// The server's thread is a daemon if its creator is, and then ends with the JVM.
		Thread starter = new Thread(server::start);
		starter.setDaemon(true);
		starter.start();
		starter.join();
		return RegistryClient.builder("http://127.0.0.1:" + server.getAddress().getPort()).build();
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
