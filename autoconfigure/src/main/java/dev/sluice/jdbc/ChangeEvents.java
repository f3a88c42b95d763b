package dev.sluice.jdbc;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.time.DateTimeException;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalTime;
import java.time.temporal.ChronoUnit;
import java.util.Base64;
import java.util.Set;
import java.util.UUID;
import java.util.stream.IntStream;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.DecimalNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.TextNode;
import org.jspecify.annotations.Nullable;
import org.springframework.util.StringUtils;

import dev.sluice.jdbc.TableColumn.Trait;

/**
 * Reads Debezium's change events, and the envelope that Kafka Connect's JSON converter
 * puts around keys and values.
 */
final class ChangeEvents {

	/** Debezium sends this in place of a large value that did not change. */
	private static final String UNAVAILABLE = "__debezium_unavailable_value";

	private static final Set<String> PLACEHOLDERS;

	static {
		byte[] bytes = UNAVAILABLE.getBytes(StandardCharsets.UTF_8);
		PLACEHOLDERS = Set.of(UNAVAILABLE, Base64.getEncoder().encodeToString(bytes),
				UUID.nameUUIDFromBytes(bytes).toString(), "{\"" + UNAVAILABLE + "\":\"" + UNAVAILABLE + "\"}");
	}

	/** As microseconds, a smaller number is within four months of 1970. */
	private static final long MIN_EPOCH_MICROS = 10_000_000_000_000L;

	private static final long MAX_EPOCH_MILLIS = Instant.parse("9999-12-31T23:59:59.999Z").toEpochMilli();

	private ChangeEvents() {
	}

	/** Takes a key or a value out of its envelope, if it has one. */
	static Struct unwrap(JsonNode json) {
		return (json.size() == 2 && json.has("schema") && json.has("payload"))
				? new Struct(json.get("payload"), json.get("schema")) : new Struct(json, MissingNode.getInstance());
	}

	static boolean isPlaceholder(JsonNode value) {
		if (value.isArray() && value.size() == UNAVAILABLE.length()) {
			return IntStream.range(0, value.size()).allMatch((i) -> value.get(i).intValue() == UNAVAILABLE.charAt(i));
		}
		JsonNode single = (value.isArray() && value.size() == 1) ? value.get(0) : value;
		return single.has(UNAVAILABLE) || (single.isTextual() && PLACEHOLDERS.contains(single.textValue()));
	}

	/** Turns Debezium's encoding of a value into plain JSON. */
	static JsonNode decode(JsonNode value, JsonNode schema, TableColumn column) {
		if (value.isArray() && column.is(Trait.ARRAY)) {
			ArrayNode decoded = JsonNodeFactory.instance.arrayNode();
			value.forEach((element) -> decoded.add(decode(element, schema.path("items"), column)));
			return decoded;
		}
		try {
			return value.isNull() ? value : decodeScalar(value, schema, column);
		}
		catch (DateTimeException | ArithmeticException | IllegalArgumentException ex) {
			throw column.refusal("a valid value of its Debezium type");
		}
	}

	private static JsonNode decodeScalar(JsonNode value, JsonNode schema, TableColumn column) {
		String type = StringUtils.unqualify(schema.path("name").asText());
		if (value.isIntegralNumber() && !type.equals("Decimal")) {
			Object time = time(value.bigIntegerValue().longValueExact(),
					schema.has("type") ? type : typeWithoutSchema(value.longValue(), column));
			return (time != null) ? TextNode.valueOf(time.toString()) : value;
		}
		if (value.isTextual() && type.equals("Decimal")) {
			return decimal(value, schema.path("parameters").path("scale"));
		}
		if (value.has("scale") && column.type() != ColumnType.JSON) {
			return decimal(value.path("value"), value.get("scale"));
		}
		JsonNode parsed = (value.isTextual()
				&& (column.type() == ColumnType.JSON || column.type() == ColumnType.DECIMAL))
						? ColumnValues.parse(value.textValue()) : value;
		if (column.type() == ColumnType.DECIMAL && (parsed == null || !parsed.isNumber())) {
			throw column.refusal("a number. Let the converter send schemas, or set decimal.handling.mode=string");
		}
		return (parsed != null && !parsed.isContainerNode()) ? parsed : value;
	}

	private static JsonNode decimal(JsonNode unscaled, JsonNode scale) {
		return DecimalNode.valueOf(new BigDecimal(new BigInteger(Base64.getDecoder().decode(unscaled.asText())),
				Integer.parseInt(scale.asText())));
	}

	private static @Nullable Object time(long number, String type) {
		return switch (type) {
			case "Date" -> LocalDate.ofEpochDay(number);
			case "Timestamp" -> Instant.ofEpochMilli(number);
			case "MicroTimestamp" -> Instant.EPOCH.plus(number, ChronoUnit.MICROS);
			case "NanoTimestamp" -> Instant.EPOCH.plusNanos(number);
			case "Time" -> LocalTime.ofNanoOfDay(Math.multiplyExact(number, 1_000_000));
			case "MicroTime" -> LocalTime.ofNanoOfDay(Math.multiplyExact(number, 1000));
			case "NanoTime" -> LocalTime.ofNanoOfDay(number);
			case "MicroDuration" -> Duration.of(number, ChronoUnit.MICROS);
			default -> null;
		};
	}

	/** Debezium chooses a timestamp's unit by the precision of the source's column. */
	private static String typeWithoutSchema(long number, TableColumn column) {
		boolean timestamp = column.type() == ColumnType.TIMESTAMP || column.type() == ColumnType.INSTANT;
		if (timestamp && column.scale() <= 3 && Math.abs(number) <= MAX_EPOCH_MILLIS) {
			return "Timestamp";
		}
		if (timestamp && (number == 0 || Math.abs(number) >= MIN_EPOCH_MICROS)) {
			return "MicroTimestamp";
		}
		// A day has fewer milliseconds than this.
		if (column.type() == ColumnType.TIME && (number == 0 || number > 86_400_000)) {
			return "MicroTime";
		}
		if (timestamp || column.type() == ColumnType.TIME) {
			throw column.refusal(
					"a time of a known unit. Let the converter send schemas, or set time.precision.mode=isostring");
		}
		return (column.type() == ColumnType.DATE) ? "Date" : "";
	}

	/**
	 * A JSON value with its Connect schema, which may be missing.
	 */
	record Struct(JsonNode json, JsonNode schema) {

		Struct field(String name) {
			return new Struct(this.json.path(name), schemaOf(name));
		}

		JsonNode schemaOf(String name) {
			for (JsonNode field : this.schema.path("fields")) {
				if (name.equals(field.path("field").textValue())) {
					return field;
				}
			}
			return MissingNode.getInstance();
		}

	}

}
