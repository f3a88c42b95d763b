package dev.sluice.serde;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.DayOfWeek;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Random;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

import com.fasterxml.jackson.annotation.JsonAlias;
import com.fasterxml.jackson.annotation.JsonAnySetter;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonSetter;
import com.fasterxml.jackson.annotation.JsonSubTypes;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.annotation.Nulls;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.sluice.serde.internal.DirectCodec;
import dev.sluice.testing.Row;
import dev.sluice.testing.TestCluster;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import tools.jackson.core.JsonParser;
import tools.jackson.core.StreamReadFeature;
import tools.jackson.core.StreamWriteFeature;
import tools.jackson.core.json.JsonWriteFeature;
import tools.jackson.databind.DeserializationContext;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.MapperFeature;
import tools.jackson.databind.PropertyNamingStrategies;
import tools.jackson.databind.SerializationFeature;
import tools.jackson.databind.ValueDeserializer;
import tools.jackson.databind.cfg.CoercionAction;
import tools.jackson.databind.cfg.CoercionInputShape;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.module.SimpleModule;

import static org.assertj.core.api.Assertions.assertThat;

/**
 * Whatever the mapper, the class and the text, reading and writing directly must give
 * what the mapper alone gives.
 */
class DirectCodecTests {

	private static final List<JsonMapper> JACKSON_3 = Stream.<UnaryOperator<JsonMapper.Builder>>of((builder) -> builder,
			(builder) -> builder.propertyNamingStrategy(PropertyNamingStrategies.SNAKE_CASE)
				.disable(DeserializationFeature.FAIL_ON_NULL_FOR_PRIMITIVES),
			(builder) -> builder.enable(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES,
					DeserializationFeature.ACCEPT_SINGLE_VALUE_AS_ARRAY,
					DeserializationFeature.ACCEPT_EMPTY_STRING_AS_NULL_OBJECT),
			(builder) -> builder.enable(MapperFeature.ACCEPT_CASE_INSENSITIVE_PROPERTIES),
			(builder) -> builder.enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION),
			(builder) -> builder.enable(DeserializationFeature.FAIL_ON_MISSING_CREATOR_PROPERTIES),
			(builder) -> builder
				.changeDefaultNullHandling((nulls) -> JsonSetter.Value.construct(Nulls.AS_EMPTY, Nulls.SKIP)),
			(builder) -> builder.withConfigOverride(List.class,
					(list) -> list.setNullHandling(JsonSetter.Value.forContentNulls(Nulls.SKIP))),
			(builder) -> builder.withCoercionConfigDefaults(
					(rules) -> rules.setCoercion(CoercionInputShape.Integer, CoercionAction.Fail)),
			(builder) -> builder
				.changeDefaultPropertyInclusion((all) -> all.withValueInclusion(JsonInclude.Include.NON_NULL))
				.enable(StreamWriteFeature.WRITE_BIGDECIMAL_AS_PLAIN),
			(builder) -> builder
				.changeDefaultPropertyInclusion((all) -> all.withValueInclusion(JsonInclude.Include.NON_DEFAULT)),
			(builder) -> builder.enable(SerializationFeature.WRITE_SINGLE_ELEM_ARRAYS_UNWRAPPED),
			(builder) -> builder.enable(JsonWriteFeature.WRITE_NUMBERS_AS_STRINGS),
			(builder) -> builder.enable(JsonWriteFeature.ESCAPE_FORWARD_SLASHES),
			(builder) -> builder.addMixIn(Part.class, Aliased.class),
			(builder) -> builder.addModule(new SimpleModule().addDeserializer(String.class, new Trimming())))
		.map((change) -> change.apply(JsonMapper.builder()).build())
		.toList();

	private static final List<JsonMapping> MAPPINGS = Stream
		.concat(Stream.of(JsonMapping.standard(), JsonMapping.of(new ObjectMapper().findAndRegisterModules())),
				JACKSON_3.stream().map(Jackson3Mapping::new))
		.toList();

	private static final List<DirectCodec<Object>> READERS = MAPPINGS.stream()
		.flatMap((mapping) -> Stream.of(Everything.class, Bean.class, Part.class, Holder.class)
			.map((type) -> (DirectCodec<Object>) mapping.<Object>codecFor(type)))
		.toList();

	private static final DirectCodec<Object> TREES = (DirectCodec<Object>) JsonMapping.standard()
		.<Object>codecFor(JsonNode.class);

	private static final List<DirectCodec<Plain>> WRITERS = MAPPINGS.stream()
		.map((mapping) -> (DirectCodec<Plain>) mapping.codec(Plain.class))
		.toList();

	private static final Map<String, List<String>> VALUES = Map.of("someText",
			List.of("\"\"", "\" a \"", "\"żółw 😀\"", "\"a\\n\\u00e9\\\"\"", "\"a long text, of several words\"",
					"\"ż\\ud83d\\uDE00\\/\\b\\f\\r\\t\\\\\"", "\"\\ud800 \\udc00\\u0000\""),
			"count", List.of("0", "-7", "2147483647", "-2147483648", "2147483648", "\"3\"", "-0"), "id",
			List.of("1", "999999999999999999", "9223372036854775807", "9223372036854775808", "1.0"), "price",
			List.of("1.10", "-0.001", "7", "0.0", "-0.0", "1e3", "12345678901234567890.5", "0.1234567890123456"),
			"ratio", List.of("0.1", "3", "-0.0", "123456.789012345", "0.30000000000000004", "1E-2", "\"NaN\""), "open",
			List.of("true", "false", "1"), "day", List.of("\"MONDAY\"", "\"monday\"", "\"\"", "2"), "at",
			List.of("\"2026-01-02T03:04:05Z\"", "17"), "tags",
			List.of("[]", "[\"a\", \"b\"]", "[null]", "\"a\"", "[1]"), "extra", List.of("{}", "{\"a\":[1,0.5]}"));

	private static final List<String> NAMES = Stream
		.concat(VALUES.keySet().stream().sorted(),
				Stream.of("parts", "next", "note", "some_text", "COUNT", "unknown", "alias", "c\\u006funt",
						"someTextual"))
		.toList();

	@Property(tries = 1500, seed = "17")
	void theResultIsTheMappers(@ForAll long seed) {
		byte[] json = mostlyJson(new Random(seed));
		for (DirectCodec<Object> reader : READERS) {
			assertThat(outcome(reader, json)).as("%s by reader %d", TestCluster.text(json), READERS.indexOf(reader))
				.isEqualTo(outcome(reader.mapper(), json));
		}
	}

	@Property(tries = 20, seed = "17")
	void theResultIsTheMappersOnceAnOrderOfNamesIsUsual(@ForAll long seed) {
		Random random = new Random(seed);
		for (Class<?> type : List.of(Everything.class, Bean.class, LongNames.class)) {
			DirectCodec<Object> reader = (DirectCodec<Object>) JsonMapping
				.of(new ObjectMapper().findAndRegisterModules()
					.disable(com.fasterxml.jackson.databind.DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES))
				.<Object>codecFor(type);
			List<String> names = new ArrayList<>(List.of("someText", "count", "id", "price", "tags", "unknown",
					"someTextual", "aNameOfMoreThanThreeWholeWords"));
			Collections.shuffle(names, random);
			List<String> usual = names.stream()
				.map((name) -> "\"" + name + "\":" + (name.equals("tags") ? "[]" : "1"))
				.toList();
			for (int i = 0; i < 400; i++) {
				List<String> members = new ArrayList<>(usual);
				if (i >= 250) {
					disturb(members, random);
				}
				byte[] json = TestCluster.bytes("{" + String.join((i % 7 == 0) ? " , " : ",", members) + "}");
				assertThat(outcome(reader, json)).as(TestCluster.text(json)).isEqualTo(outcome(reader.mapper(), json));
			}
			assertThat(reader.readsDirectly()).isTrue();
		}
	}

	private static void disturb(List<String> members, Random random) {
		int at = random.nextInt(members.size());
		String name = NAMES.get(random.nextInt(NAMES.size()));
		switch (random.nextInt(5)) {
			case 0 -> members.remove(at);
			case 1 -> members.subList(at, members.size()).clear();
			case 2 -> Collections.swap(members, at, random.nextInt(members.size()));
			case 3 -> members.add(at, "\"" + name + "\":" + value(random, name, 0));
			default -> members.set(at, members.get(at).replaceAll(":.*", random.nextBoolean() ? ":null" : ":"));
		}
	}

	@Test
	void theDeepestNestingFitsAnOrdinaryStack() {
		JsonCodec<Chain> codec = JsonMapping.standard().codec(Chain.class);
		int depth = JsonMapping.MAX_DEPTH - 1;
		String json = "{\"id\":1,\"next\":".repeat(depth) + "null" + "}".repeat(depth);
		for (int i = 0; i < 3; i++) {
			assertThat(Stream.iterate(codec.read(TestCluster.bytes(json)), Objects::nonNull, Chain::next))
				.hasSize(depth);
		}
	}

	@Property(tries = 3000, seed = "17")
	void numbersAndLongNamesAreWrittenAsTheMapperDoes(@ForAll long seed) {
		Random random = new Random(seed);
		long number = random.nextBoolean() ? random.nextLong() >> random.nextInt(64)
				: BigInteger.TEN.pow(random.nextInt(19)).longValue() - random.nextInt(2);
		LongNames row = new LongNames(BigDecimal.valueOf(number, random.nextInt(12) - 2), number);
		DirectCodec<LongNames> writer = (DirectCodec<LongNames>) JsonMapping.standard().codec(LongNames.class);
		assertThat(TestCluster.text(writer.write(row))).isEqualTo(TestCluster.text(writer.mapper().write(row)));
		assertThat(writer.writesDirectly()).isTrue();
	}

	@Property(tries = 3000, seed = "17")
	void theTreeIsTheMappers(@ForAll long seed) {
		Random random = new Random(seed);
		String number = BigDecimal.valueOf(random.nextLong() >> random.nextInt(64), random.nextInt(20)).toPlainString();
		for (byte[] json : List.of(mostlyJson(random),
				TestCluster.bytes("{\"" + number + "\":[" + number + "],\"ż\":0}"))) {
			String outcome = outcome(TREES.mapper(), json);
			assertThat(outcome(TREES, json)).isEqualTo(outcome);
			if (!outcome.startsWith("Cannot")) {
				// Equal nodes are of one class.
				assertThat(TREES.read(json)).isEqualTo(TREES.mapper().read(json));
			}
		}
		assertThat(TREES.readsDirectly()).isTrue();
	}

	@Test
	void aConstructorOrGetterMayUseACodecItself() {
		JsonCodec<Nesting> codec = JsonMapping.standard().codec(Nesting.class);
		String json = "{\"first\":{\"text\":\"a\"},\"second\":{\"text\":\"b\"}}";
		for (int i = 0; i < 3; i++) {
			assertThat(TestCluster.text(codec.write(codec.read(TestCluster.bytes(json))))).isEqualTo(json);
		}
	}

	private static byte[] mostlyJson(Random random) {
		byte[] json = TestCluster.bytes(object(random, 0));
		if (random.nextInt(4) == 0) {
			json[random.nextInt(json.length)] = random.nextBoolean() ? (byte) random.nextInt(256)
					: (byte) "{}[]\",:.-0e \\".charAt(random.nextInt(13));
		}
		return json;
	}

	@Property(tries = 500, seed = "17")
	void theTextIsTheMappers(@ForAll long seed) {
		Plain plain = plain(new Random(seed), 0);
		for (DirectCodec<Plain> writer : WRITERS) {
			assertThat(TestCluster.text(writer.write(plain))).isEqualTo(TestCluster.text(writer.mapper().write(plain)));
		}
		assertThat(List.of(WRITERS.get(0), WRITERS.get(2), WRITERS.get(3))).allMatch(DirectCodec::writesDirectly);
	}

	private static Plain plain(Random random, int depth) {
		List<Plain> children = IntStream.range(0, (depth < 2) ? random.nextInt(3) : 0)
			.mapToObj((child) -> pick(random, plain(random, depth + 1)))
			.toList();
		return new Plain(pick(random, "", "a/b <c>", "żółw 😀", "\"\n"), random.nextInt(3) - 1,
				pick(random, 0L, Long.MIN_VALUE, 999_999_999_999_999_999L, -10L,
						random.nextLong() >> random.nextInt(64)),
				random.nextBoolean(),
				pick(random, new BigDecimal("1.10"), new BigDecimal("1e3"), new BigDecimal("0.00000001")),
				pick(random, DayOfWeek.MONDAY, DayOfWeek.FRIDAY), pick(random, Instant.EPOCH),
				pick(random, List.<String>of(), List.of("a"), List.of("a", "b")), children,
				pick(random, new Bean(), new Open()));
	}

	@SafeVarargs
	private static <T> T pick(Random random, T... choices) {
		int choice = random.nextInt(choices.length + 1);
		return (choice < choices.length) ? choices[choice] : null;
	}

	@Property(tries = 2000, seed = "17")
	void doublesAreRoundedAsTheJdkDoes(@ForAll long digits, @ForAll @IntRange(max = 16) int scale) {
		String number = BigDecimal.valueOf(digits % 10_000_000_000_000_000L, scale).toPlainString();
		assertThat(((Everything) READERS.get(0).read(TestCluster.bytes("{\"ratio\":" + number + "}"))).ratio())
			.isEqualTo(Double.parseDouble(number));
	}

	@Test
	void plainRecordsAndBeansAreReadDirectlyWithBothJacksons() {
		assertThat(List.of(READERS.subList(0, 4), READERS.subList(8, 16)))
			.allSatisfy((readers) -> assertThat(readers).allMatch(DirectCodec::readsDirectly));
	}

	private static String outcome(JsonCodec<Object> codec, byte[] json) {
		try {
			return String.valueOf(codec.read(json));
		}
		catch (JsonException ex) {
			return ex.getMessage();
		}
	}

	private static String object(Random random, int depth) {
		String space = (random.nextInt(5) == 0) ? " \r\n" : "";
		Stream<String> required = random.nextBoolean()
				? Stream.of("\"count\":1", "\"open\":true", "\"ratio\":0.5", "\"note\":\"n\"") : Stream.of();
		return Stream
			.concat(required,
					random.ints(random.nextInt(5), 0, NAMES.size())
						.mapToObj(NAMES::get)
						.map((name) -> "\"" + name + "\"" + space + ":" + space + value(random, name, depth)))
			.collect(Collectors.joining(space + "," + space, space + "{" + space, space + "}" + space));
	}

	private static String value(Random random, String name, int depth) {
		if (random.nextInt(8) == 0 || depth > 2) {
			return "null";
		}
		List<String> choices = VALUES.getOrDefault(name, VALUES.get("someText"));
		return switch (name) {
			case "parts" -> "[" + object(random, depth + 1) + "," + object(random, depth + 1) + "]";
			case "next", "unknown" -> object(random, depth + 1);
			default -> choices.get(random.nextInt(choices.size()));
		};
	}

	record Everything(String someText, int count, Long id, BigDecimal price, double ratio, boolean open, DayOfWeek day,
			Instant at, List<String> tags, Map<String, Object> extra, List<Part> parts, Everything next) {

	}

	record Part(String someText, @JsonProperty("count") Integer number, Optional<String> note) {

		Part {
			if (number != null && number < 0) {
				throw new IllegalArgumentException();
			}
		}

	}

	record Plain(String someText, int count, Long id, boolean open, BigDecimal price, DayOfWeek day, Instant at,
			List<String> tags, List<Plain> children, Bean bean) {

	}

	record LongNames(BigDecimal someTextual, long aNameOfMoreThanThreeWholeWords) {
	}

	record Chain(int id, Chain next) {
	}

	record Nesting(Busy first, Busy second) {
	}

	record Busy(String text) {
		Busy {
			useACodec();
		}

		@Override
		public String text() {
			useACodec();
			return this.text;
		}

		private static void useACodec() {
			JsonCodec<Row> rows = JsonMapping.standard().codec(Row.class);
			assertThat(rows.read(rows.write(new Row(1_234_567_890)))).isEqualTo(new Row(1_234_567_890));
		}
	}

	record Holder(Open next, List<Shape> parts) {

	}

	@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, property = "note")
	@JsonSubTypes(@JsonSubTypes.Type(value = Square.class, name = "n"))
	interface Shape {

	}

	record Square(Integer count) implements Shape {

	}

	interface Aliased {

		@JsonAlias("alias")
		String someText();

	}

	static class Bean {

		final List<String> calls = new ArrayList<>();

		public long id = 5;

		public List<Part> parts;

		public void setSomeText(String text) {
			this.calls.add(text);
		}

		public Bean setCount(int count) {
			this.calls.add("count " + count);
			return this;
		}

		@Override
		public String toString() {
			return this.calls + " " + this.id + " " + this.parts;
		}

	}

	static class Open extends Bean {

		@JsonAnySetter
		void put(String name, Object value) {
			this.calls.add(name + value);
		}

	}

	static final class Trimming extends ValueDeserializer<String> {

		@Override
		public String deserialize(JsonParser parser, DeserializationContext context) {
			return parser.currentName() + parser.getString().trim();
		}

	}

}
