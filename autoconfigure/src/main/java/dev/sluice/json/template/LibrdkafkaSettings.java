package dev.sluice.json.template;

import java.util.Arrays;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.function.UnaryOperator;
import java.util.regex.Pattern;
import java.util.stream.Collectors;

import dev.sluice.json.TemplateException;

/**
 * Translates librdkafka's settings into those of the Java clients.
 */
final class LibrdkafkaSettings {

	private static final String DELIVERY_TIMEOUT = "delivery.timeout.ms";

	private static final String IN_FLIGHT = "max.in.flight.requests.per.connection";

	private static final String LINGER = "linger.ms";

	private static final String REQUEST_TIMEOUT = "request.timeout.ms";

	private static final Pattern BROKER = Pattern.compile("(\\w+://)?([\\w.-]+|\\[[\\w:.%]+])(:\\d+)?");

	private static final Map<String, String> NAMES = Map.ofEntries(
			Map.entry("metadata.broker.list", "bootstrap.servers"), Map.entry("request.required.acks", "acks"),
			Map.entry("queue.buffering.max.ms", LINGER), Map.entry("queue.buffering.max.kbytes", "buffer.memory"),
			Map.entry("message.send.max.retries", "retries"), Map.entry("message.timeout.ms", DELIVERY_TIMEOUT),
			Map.entry("message.max.bytes", "max.request.size"), Map.entry("compression.codec", "compression.type"),
			Map.entry("max.in.flight", IN_FLIGHT), Map.entry("fetch.wait.max.ms", "fetch.max.wait.ms"),
			Map.entry("fetch.message.max.bytes", "max.partition.fetch.bytes"),
			Map.entry("socket.send.buffer.bytes", "send.buffer.bytes"),
			Map.entry("socket.receive.buffer.bytes", "receive.buffer.bytes"),
			Map.entry("sasl.mechanisms", "sasl.mechanism"), Map.entry("ssl.ca.pem", "ssl.truststore.certificates"),
			Map.entry("ssl.certificate.pem", "ssl.keystore.certificate.chain"),
			Map.entry("ssl.key.pem", "ssl.keystore.key"));

	private static final Map<String, String> RESETS = Map.of("smallest", "earliest", "beginning", "earliest", "largest",
			"latest", "end", "latest", "error", "none");

	private static final Map<String, String> ASSIGNORS = Map.of("range",
			"org.apache.kafka.clients.consumer.RangeAssignor", "roundrobin",
			"org.apache.kafka.clients.consumer.RoundRobinAssignor", "cooperative-sticky",
			"org.apache.kafka.clients.consumer.CooperativeStickyAssignor");

	private LibrdkafkaSettings() {
	}

	/** Translates settings in order. One that has no translation passes as it is. */
	static Map<String, String> translate(Map<String, String> settings) {
		Map<String, String> java = new HashMap<>();
		settings.forEach((key, value) -> java.put(NAMES.getOrDefault(key, key), value(key, value)));
		LibrdkafkaSecurity.translate(java);
		return java;
	}

	private static String value(String key, String value) {
		String lowerCase = value.toLowerCase(Locale.ROOT);
		return switch (key) {
			case "metadata.broker.list", "bootstrap.servers" -> each(value, (broker) -> broker(key, broker));
			case "queue.buffering.max.kbytes" -> String.valueOf(1024 * number(key, value));
			case "queue.buffering.max.ms", LINGER -> String.valueOf(number(key, value.replaceFirst("\\.\\d+$", "")));
			case "message.timeout.ms", DELIVERY_TIMEOUT ->
				(number(key, value) == 0) ? String.valueOf(Integer.MAX_VALUE) : value;
			case "socket.send.buffer.bytes", "socket.receive.buffer.bytes" -> (number(key, value) == 0) ? "-1" : value;
			case "auto.offset.reset" -> offsetReset(value);
			case "compression.codec", "compression.type", "request.required.acks", "acks" -> lowerCase;
			case "partition.assignment.strategy" -> each(value, (name) -> ASSIGNORS.getOrDefault(name, name));
			default -> value;
		};
	}

	private static String offsetReset(String value) {
		String lowerCase = value.toLowerCase(Locale.ROOT);
		String reset = RESETS.getOrDefault(lowerCase, lowerCase);
		if (!reset.matches("earliest|latest|none|by_duration:\\S+")) {
			throw new TemplateException("auto.offset.reset is '" + value + "'", "Make it earliest, latest or error");
		}
		return reset;
	}

	private static String broker(String key, String address) {
		if (!BROKER.matcher(address).matches()) {
			// The address may hold a login, so it is not quoted.
			throw new TemplateException(key + " is not a list of brokers",
					"Write it as host:port,host:port, without quotes or a login, and with any comment on a line of its own");
		}
		return address.matches(".*:\\d+") ? address : address + ":9092";
	}

	private static String each(String list, UnaryOperator<String> translation) {
		return Arrays.stream(list.split("[,\\s]+"))
			.filter((item) -> !item.isEmpty())
			.map(translation)
			.collect(Collectors.joining(","));
	}

	/**
	 * Adjusts combinations of settings that librdkafka allows and the Java producer
	 * refuses.
	 */
	static void reconcileProducer(Map<String, String> producer) {
		String acks = producer.getOrDefault("acks", "all");
		if (!(acks.equals("all") || acks.equals("-1")) || "0".equals(producer.get("retries"))
				|| "false".equalsIgnoreCase(producer.get("enable.idempotence"))) {
			// Without idempotence, only one request at a time keeps a retry in order.
			producer.putIfAbsent("enable.idempotence", "false");
			producer.put(IN_FLIGHT, "1");
		}
		else {
			producer.computeIfPresent(IN_FLIGHT, (key, value) -> String.valueOf(Math.min(5, number(key, value))));
		}
		String delivery = producer.get(DELIVERY_TIMEOUT);
		if (delivery != null) {
			long total = number(DELIVERY_TIMEOUT, delivery);
			long linger = Math.min(number(LINGER, producer.getOrDefault(LINGER, "1000")), total / 2);
			long request = number(REQUEST_TIMEOUT, producer.getOrDefault(REQUEST_TIMEOUT, "30000"));
			producer.replace(LINGER, String.valueOf(linger));
			if (request > total - linger) {
				producer.put(REQUEST_TIMEOUT, String.valueOf(total - linger));
			}
		}
	}

	static long number(String key, String value) {
		try {
			return Long.parseLong(value);
		}
		catch (NumberFormatException ex) {
			throw new TemplateException(key + " is '" + value + "'",
					"Make it a whole number, with any comment on a line of its own");
		}
	}

}
