package dev.sluice.serde;

import java.io.IOException;
import java.math.BigInteger;
import java.time.Instant;
import java.time.LocalDate;
import java.time.OffsetDateTime;
import java.time.ZonedDateTime;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;

import com.fasterxml.jackson.annotation.JacksonInject;
import com.fasterxml.jackson.annotation.JsonFormat;
import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.annotation.JsonTypeName;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.InjectableValues;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.ObjectNode;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import tools.jackson.databind.cfg.DateTimeFeature;
import tools.jackson.databind.json.JsonMapper;

import static dev.sluice.serde.TestMapper.bytes;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

/**
 * The ways in which Sluice reads more exactly than a mapper would by itself, with and
 * without the direct codec.
 */
class ExactReadingTests {

	static Stream<JsonMapping> mappings() {
		return Stream.of(JsonMapping.standard(), JsonMapping.of(jackson2()), new Jackson3Mapping(new JsonMapper()))
			.flatMap((mapping) -> Stream.of(mapping, mapping.withoutDirectCodec()));
	}

	@ParameterizedTest
	@MethodSource("mappings")
	void aFractionIsNeverCutToAnInteger(JsonMapping mapping) {
		for (String json : List.of("{\"count\":7.9}", "{\"id\":1.000000000000000000001}", "{\"id\":-1e-999999999}")) {
			assertRefused(mapping, Usual.class, json, "it has a fraction");
		}
		for (String member : List.of("\"small\":0.5", "\"big\":7.9", "\"array\":[1,7.9]", "\"optional\":7.9",
				"\"atomic\":7.9", "\"list\":[7.9]", "\"shape\":{\"side\":7.9,\"@type\":\"square\"}")) {
			assertRefused(mapping, Rare.class, "{" + member + "}", "it has a fraction");
		}
	}

	@ParameterizedTest
	@MethodSource("mappings")
	void aWholeNumberMayHaveADecimalPointOrAnExponent(JsonMapping mapping) {
		Map.of("1.0", 1L, "-2.000", -2L, "-0.0", 0L, "1e3", 1000L, "1.5E2", 150L, "9007199254740993.0",
				9007199254740993L, "9223372036854775807.0", Long.MAX_VALUE)
			.forEach((text, value) -> {
				assertThat(mapping.codec(Usual.class).read(bytes("{\"id\":" + text + "}")).id()).isEqualTo(value);
				Rare rare = mapping.codec(Rare.class)
					.read(bytes("{\"big\":#,\"array\":[#],\"optional\":#,\"shape\":{\"side\":#,\"@type\":\"square\"}}"
						.replace("#", text)));
				assertThat(List.of(rare.big.longValueExact(), rare.array[0], rare.optional.getAsLong(),
						((Square) rare.shape).side()))
					.containsOnly(value);
			});
	}

	@ParameterizedTest
	@MethodSource("mappings")
	void aNumberThatIsTooLargeIsRefused(JsonMapping mapping) {
		for (String member : List.of("\"count\":2147483648.0", "\"count\":2147483648", "\"id\":9223372036854775808.0",
				"\"id\":1e999999999", "\"ratio\":1e400")) {
			assertRefused(mapping, Usual.class, "{" + member + "}", "out of range");
		}
		assertRefused(mapping, Rare.class, "{\"shape\":{\"side\":1e19,\"@type\":\"square\"}}", "out of range");
		assertThat(mapping.codec(Usual.class).read(bytes("{\"ratio\":\"-Infinity\"}")).ratio())
			.isEqualTo(Double.NEGATIVE_INFINITY);
	}

	@ParameterizedTest
	@MethodSource("mappings")
	void aTimeKeepsItsOffset(JsonMapping mapping) {
		String time = "2026-01-01T00:30+02:00";
		for (String text : List.of(time, "2026-01-01T00:30:00+02:00")) {
			assertThat(mapping.codec(Usual.class).read(bytes("{\"local\":\"" + text + "\"}")).local())
				.hasToString(time);
			assertThat(mapping.codec(Rare.class).read(bytes("{\"zoned\":\"" + text + "\"}")).zoned).hasToString(time);
		}
	}

	@ParameterizedTest
	@MethodSource("mappings")
	void millisecondsAreNotTakenForSeconds(JsonMapping mapping) {
		for (String number : List.of("1767225600000", "1767225600000.0", "1.7672256e12", "\"1767225600000\"",
				"-315619200000", "1767225600000000")) {
			assertRefused(mapping, Usual.class, "{\"at\":" + number + "}", "milliseconds");
			assertRefused(mapping, Usual.class, "{\"local\":" + number + "}", "milliseconds");
			assertRefused(mapping, Rare.class, "{\"zoned\":" + number + "}", "milliseconds");
		}
		assertRefused(mapping, Usual.class, "{\"day\":20260101}", "days since 1970");
		Instant newYear = Instant.parse("2026-01-01T00:00:00Z");
		Map.of("1767225600", newYear, "1767225600.000000000", newYear, "31556889864403199.999999999", Instant.MAX,
				"\"" + Instant.MAX + "\"", Instant.MAX)
			.forEach((text, time) -> assertThat(mapping.codec(Usual.class).read(bytes("{\"at\":" + text + "}")).at())
				.isEqualTo(time));
		assertThat(mapping.codec(Rare.class).read(bytes("{\"millis\":1767225600000}")).millis).isEqualTo(newYear);
	}

	@Test
	void anApplicationCanAskForWhatItsMapperDoes() {
		byte[] json = bytes("{\"count\":7.9,\"local\":\"2026-01-01T00:30:00+02:00\"}");
		for (JsonMapping mapping : List.of(JsonMapping.of(jackson2()).withAdjustedTimeZones(), new Jackson3Mapping(
				JsonMapper.builder().enable(DateTimeFeature.ADJUST_DATES_TO_CONTEXT_TIME_ZONE).build()))) {
			Usual row = mapping.withTruncatedFractions().codec(Usual.class).read(json);
			assertThat(row.count()).isEqualTo(7);
			assertThat(row.local()).hasToString("2025-12-31T22:30Z");
		}
		assertRefused(JsonMapping.of(jackson2().disable(DeserializationFeature.ACCEPT_FLOAT_AS_INT)), Usual.class,
				"{\"id\":1.0}", "decimal point");
	}

	@Test
	void theChecksKeepWhatElseTheApplicationHasSetUp() {
		ObjectMapper jackson2 = jackson2().setInjectableValues(new InjectableValues.Std().addValue("shop", "north"));
		jackson2.registerSubtypes(Circle.class);
		JsonMapper jackson3 = JsonMapper.builder()
			.injectableValues(new tools.jackson.databind.InjectableValues.Std().addValue("shop", "north"))
			.registerSubtypes(Circle.class)
			.build();
		for (JsonMapping mapping : List.of(JsonMapping.of(jackson2), new Jackson3Mapping(jackson3))) {
			assertThat(mapping.codec(Shape.class).read(bytes("{\"@type\":\"circle\",\"radius\":2.0}")))
				.isEqualTo(new Circle(2, "north"));
		}
	}

	@Test
	void theApplicationsMapperIsLeftAsItWas() throws IOException {
		ObjectMapper subclass = new ObjectMapper() {
		}.findAndRegisterModules();
		assertRefused(JsonMapping.of(subclass), Usual.class, "{\"count\":7.9}", "it has a fraction");
		assertThat(subclass.readValue("{\"count\":7.9}", Usual.class).count()).isEqualTo(7);
	}

	@ParameterizedTest
	@MethodSource("mappings")
	void aTreeOfEitherJacksonIsWrittenAsItWasRead(JsonMapping mapping) {
		String json = "{\"a\":[-0,-0.0,0,1.10,0.0000001,1e3,1E+400,123456789012345678901234567890,\"é\",true,null]}";
		for (Class<?> type : List.of(JsonNode.class, ObjectNode.class, tools.jackson.databind.JsonNode.class,
				tools.jackson.databind.node.ObjectNode.class)) {
			Object tree = mapping.codec(type).read(bytes(json));
			assertThat(tree).isInstanceOf(type);
			assertThat(mapping.codecFor(type).write(tree)).isEqualTo(bytes(json));
			assertThat(mapping.codec(Object.class).write(tree)).isEqualTo(bytes(json));
		}
		assertRefused(mapping, ObjectNode.class, "[]", "ArrayNode");
		assertThat(mapping.codec(ObjectNode.class).read(bytes("null"))).isNull();
		JsonNode zero = mapping.codec(JsonNode.class).read(bytes("-0"));
		assertThat(zero.isIntegralNumber() && zero.canConvertToInt()).isTrue();
	}

	private static void assertRefused(JsonMapping mapping, Class<?> type, String json, String reason) {
		assertThatExceptionOfType(JsonException.class).as(json)
			.isThrownBy(() -> mapping.codec(type).read(bytes(json)))
			.withMessageContaining(reason)
			.withNoCause()
			.matches((ex) -> !ex.isTypeAtFault());
	}

	private static ObjectMapper jackson2() {
		return new ObjectMapper().findAndRegisterModules();
	}

	record Usual(Integer count, Long id, Double ratio, Instant at, OffsetDateTime local, LocalDate day) {

	}

	static class Rare {

		public short small;

		public BigInteger big;

		public long[] array;

		public OptionalLong optional;

		public AtomicInteger atomic;

		public List<Integer> list;

		public Shape shape;

		public ZonedDateTime zoned;

		@JsonFormat(without = JsonFormat.Feature.READ_DATE_TIMESTAMPS_AS_NANOSECONDS)
		public Instant millis;

	}

	@JsonTypeInfo(use = JsonTypeInfo.Id.NAME)
	@JsonSubTypes(@JsonSubTypes.Type(value = Square.class, name = "square"))
	interface Shape {

	}

	@JsonTypeName("circle")
	record Circle(int radius, @JacksonInject("shop") String shop) implements Shape {

	}

	record Square(long side) implements Shape {

	}

}
