package dev.sluice.benchmarks.tasks;

import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;

import com.sun.net.httpserver.HttpServer;
import dev.sluice.benchmarks.harness.Contender.Task;
import dev.sluice.benchmarks.harness.Trial;
import dev.sluice.benchmarks.orders.Order;
import dev.sluice.benchmarks.orders.Orders;
import dev.sluice.schema.JsonSchemaFormat;
import dev.sluice.schema.RegistryClient;
import dev.sluice.serde.JsonDeserializer;
import dev.sluice.serde.JsonSerializer;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.apache.kafka.common.serialization.Deserializer;
import org.apache.kafka.common.serialization.Serializer;

import org.springframework.util.Assert;

/**
 * Serdes on their own, with no broker to hide their cost: orders are written and read
 * back, once the schema is registered and fetched.
 */
public final class RoundTrips {

	private static final int ROUNDS = 200;

	private RoundTrips() {
	}

	public static void plain(Trial trial) {
		run(trial, new JsonSerializer<>(), new JsonDeserializer<>(Order.class));
	}

	public static Task withSchema(boolean validateWrites, boolean validateReads) {
		return (trial) -> {
			HttpServer registry = registry();
			try {
				JsonSchemaFormat<Order> format = JsonSchemaFormat
					.of(RegistryClient.builder("http://127.0.0.1:" + registry.getAddress().getPort()).build(),
							Order.class)
					.validateWrites(validateWrites)
					.validateReads(validateReads);
				run(trial, format.serializer(), format.deserializer());
			}
			finally {
				registry.stop(0);
			}
		};
	}

	private static void run(Trial trial, Serializer<Order> serializer, Deserializer<Order> deserializer) {
		JsonDeserializer<Order> parser = new JsonDeserializer<>(Order.class);
		List<Order> orders = IntStream.range(0, 1000)
			.mapToObj((n) -> parser.deserialize("orders", Orders.order(n).getBytes(StandardCharsets.UTF_8)))
			.toList();
		for (int round = 0; round <= ROUNDS; round++) {
			if (round == 1) {
				trial.startClock();
			}
			for (Order order : orders) {
				Headers headers = new RecordHeaders();
				Order back = deserializer.deserialize("orders", headers,
						serializer.serialize("orders", headers, order));
				Assert.state((round == ROUNDS) ? back.equals(order) : back.id() == order.id(), "An order has changed");
			}
		}
		trial.stopClock();
	}

	/** Holds one schema, and knows no associations. */
	private static HttpServer registry() throws IOException {
		AtomicReference<byte[]> schema = new AtomicReference<>();
		HttpServer server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
		server.createContext("/", (exchange) -> {
			try (exchange) {
				if (exchange.getRequestMethod().equals("POST")) {
					schema.set(exchange.getRequestBody().readAllBytes());
					exchange.sendResponseHeaders(200, 0);
					exchange.getResponseBody().write("{\"id\":1}".getBytes(StandardCharsets.UTF_8));
				}
				else if (exchange.getRequestURI().getPath().equals("/schemas/ids/1")) {
					exchange.sendResponseHeaders(200, 0);
					exchange.getResponseBody().write(schema.get());
				}
				else {
					exchange.sendResponseHeaders(404, -1);
				}
			}
		});
		server.start();
		return server;
	}

}
