package dev.sluice.serde;

import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.Set;
import java.util.TimeZone;
import java.util.UUID;
import java.util.function.Supplier;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.Stream;

import com.fasterxml.jackson.annotation.JsonFormat;
import com.fasterxml.jackson.annotation.JsonIgnoreProperties;
import com.fasterxml.jackson.annotation.JsonInclude;
import com.fasterxml.jackson.annotation.JsonValue;
import com.fasterxml.jackson.core.JsonpCharacterEscapes;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.serde.internal.DirectCodec;
import dev.sluice.testing.TestCluster;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import tools.jackson.core.JsonGenerator;
import tools.jackson.core.StreamWriteFeature;
import tools.jackson.core.json.JsonWriteFeature;
import tools.jackson.databind.DeserializationContext;
import tools.jackson.databind.KeyDeserializer;
import tools.jackson.databind.SerializationContext;
import tools.jackson.databind.SerializationFeature;
import tools.jackson.databind.ValueSerializer;
import tools.jackson.databind.cfg.DateTimeFeature;
import tools.jackson.databind.ext.javatime.deser.LocalDateTimeDeserializer;
import tools.jackson.databind.ext.javatime.ser.LocalDateSerializer;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.module.SimpleModule;

import static dev.sluice.testing.Choices.pick;
import static org.assertj.core.api.Assertions.assertThat;

/**
 * Ids, times, fractions, any text, maps, sets and trees are read and written as the
 * mapper does, however it is set up.
 */
class DirectValuesTests {

	@SuppressWarnings("MisusedWeekYear") // A common slip, which shows only around New
											// Year.
	private static final List<JsonMapping> JACKSON_3 = Stream.<UnaryOperator<JsonMapper.Builder>>of(
			(builder) -> builder, (builder) -> builder.enable(DateTimeFeature.WRITE_DATES_AS_TIMESTAMPS),
			(builder) -> builder.disable(DateTimeFeature.ADJUST_DATES_TO_CONTEXT_TIME_ZONE),
			(builder) -> builder.enable(DateTimeFeature.TRUNCATE_TO_MSECS_ON_READ,
					DateTimeFeature.TRUNCATE_TO_MSECS_ON_WRITE),
			(builder) -> builder.defaultTimeZone(TimeZone.getTimeZone("Europe/London")),
			(builder) -> builder.defaultTimeZone(TimeZone.getTimeZone("Atlantic/Reykjavik")),
			(builder) -> builder.withConfigOverride(Instant.class,
					(instant) -> instant.setFormat(JsonFormat.Value.forPattern("yyyy-MM-dd'T'HH:mm:ss[.SSS]X")
						.withTimeZone(TimeZone.getTimeZone("UTC")))),
			(builder) -> builder.addModule(
					new SimpleModule().addSerializer(new LocalDateSerializer(DateTimeFormatter.ofPattern("YYYY-MM-dd")))
						.addDeserializer(LocalDateTime.class,
								new LocalDateTimeDeserializer(DateTimeFormatter.ofPattern("yyyy-MM-dd'T'HH:mm:ss")))),
			(builder) -> builder.withConfigOverride(UUID.class,
					(uuid) -> uuid.setFormat(JsonFormat.Value.forShape(JsonFormat.Shape.BINARY))),
			(builder) -> builder.enable(StreamWriteFeature.USE_FAST_DOUBLE_WRITER),
			(builder) -> builder.disable(StreamWriteFeature.USE_FAST_DOUBLE_WRITER),
			(builder) -> builder.enable(JsonWriteFeature.ESCAPE_NON_ASCII),
			(builder) -> builder.enable(SerializationFeature.ORDER_MAP_ENTRIES_BY_KEYS),
			(builder) -> builder.withConfigOverride(Map.class,
					(map) -> map.setIgnorals(JsonIgnoreProperties.Value.forIgnoredProperties("secret"))),
			(builder) -> builder
				.changeDefaultPropertyInclusion((all) -> all.withContentInclusion(JsonInclude.Include.NON_NULL)),
			(builder) -> builder.addModule(new SimpleModule().addKeyDeserializer(String.class, new SecretKeys())),
			(builder) -> builder.addModule(new SimpleModule().addKeySerializer(String.class, new HiddenKeys())))
		.<JsonMapping>map((change) -> new Jackson3Mapping(change.apply(JsonMapper.builder()).build()))
		.toList();

	private static final List<DirectCodec<Values>> CODECS = Stream
		.concat(Stream.of(JsonMapping.standard(), JsonMapping.of(new ObjectMapper().findAndRegisterModules()),
				JsonMapping.of(forScripts())), JACKSON_3.stream())
		.map((mapping) -> (DirectCodec<Values>) mapping.codec(Values.class))
		.toList();

	private static final DirectCodec<JsonNode> TREES = (DirectCodec<JsonNode>) JsonMapping.standard()
		.codec(JsonNode.class);

	@Property(tries = 600, seed = "17")
	void theTextIsTheMappers(@ForAll long seed) {
		Values values = values(new Random(seed));
		for (DirectCodec<Values> codec : CODECS) {
			assertThat(outcome(() -> TestCluster.text(codec.write(values)))).as("mapper %d", CODECS.indexOf(codec))
				.isEqualTo(outcome(() -> TestCluster.text(codec.mapper().write(values))));
		}
		assertThat(List.of(CODECS.get(0), CODECS.get(3))).allMatch(DirectCodec::writesDirectly);
	}

	@Property(tries = 3000, seed = "17")
	void theValueIsTheMappers(@ForAll long seed) {
		Random random = new Random(seed);
		List<Map.Entry<String, JsonNode>> members = List
			.copyOf(TREES.read(CODECS.get(0).mapper().write(values(random))).properties());
		Map.Entry<String, JsonNode> member = members.get(random.nextInt(members.size()));
		StringBuilder value = new StringBuilder(TestCluster.text(TREES.mapper().write(member.getValue())));
		int at = random.nextInt(value.length());
		if (random.nextBoolean()) {
			value.replace(at, at + random.nextInt(2),
					pick(random, "", "0", "6", "9", "A", "-", "+", ":", ".", "Z", "t", " ", "٣", "e9", "\\u0031"));
		}
		byte[] json = TestCluster.bytes("{\"" + member.getKey() + "\":" + value + "}");
		for (DirectCodec<Values> codec : CODECS) {
			assertThat(outcome(() -> codec.read(json)))
				.as("%s by mapper %d", TestCluster.text(json), CODECS.indexOf(codec))
				.isEqualTo(outcome(() -> codec.mapper().read(json)));
		}
		assertThat(CODECS).allMatch(DirectCodec::readsDirectly);
	}

	@Property(tries = 2000, seed = "17")
	void aTreeIsWrittenAsTheMapperDoes(@ForAll long seed) {
		Random random = new Random(seed);
		ObjectNode tree = (ObjectNode) TREES.read(CODECS.get(0).mapper().write(values(random)));
		tree.putArray(text(random))
			.add(random.nextBoolean())
			.addNull()
			.add(random.nextLong() >> random.nextInt(64))
			.add(random.nextDouble())
			.add(BigDecimal.valueOf(random.nextInt(), random.nextInt(20) - 5))
			.add(new byte[] { 1, 2 })
			.addPOJO(List.of(Instant.EPOCH))
			.add(JsonNodeFactory.instance.missingNode())
			.addObject();
		assertThat(TestCluster.text(TREES.write(tree))).isEqualTo(TestCluster.text(TREES.mapper().write(tree)));
		assertThat(TREES.writesDirectly()).isTrue();
	}

	private static String outcome(Supplier<Object> work) {
		try {
			return String.valueOf(work.get());
		}
		catch (JsonException ex) {
			return ex.getMessage();
		}
	}

	private static Values values(Random random) {
		LocalDate day = LocalDate.ofYearDay(pick(random, 2027, 2024, 1969, 1000, 9999, 999, 10_000, -1),
				pick(random, 1, 365, 1 + random.nextInt(365)));
		int unit = (int) Math.pow(10, random.nextInt(10));
		LocalDateTime local = day.atTime(random.nextInt(24), random.nextInt(60), random.nextInt(2) * random.nextInt(60),
				random.nextInt(1_000_000_000) / unit * unit);
		OffsetDateTime zoned = local
			.atOffset(ZoneOffset.ofTotalSeconds(pick(random, 0, 3600, -1800, 20_700, 18 * 3600, 3723)));
		Map<String, String> labels = new LinkedHashMap<>();
		for (int i = random.nextInt(4); i > 0; i--) {
			labels.put((random.nextInt(9) == 0) ? "secret" : text(random).replaceAll("\\p{Cs}", ""),
					(random.nextInt(9) == 0) ? null : text(random));
		}
		return new Values(new UUID(random.nextLong(), random.nextLong()), day, local, zoned, zoned.toInstant(),
				fraction(random), (float) fraction(random), text(random), labels,
				Map.of("a", List.of(fraction(random), fraction(random))),
				Stream.generate(() -> text(random)).limit(random.nextInt(3)).collect(Collectors.toSet()),
				(random.nextInt(9) == 0) ? new Joined() : List.of(day));
	}

	private static double fraction(Random random) {
		return pick(random, random.nextDouble(), random.nextInt(100_000) / 100.0, Double.valueOf("2e23"), -0.0,
				(double) random.nextLong(), Double.longBitsToDouble(random.nextLong()), Double.NaN);
	}

	private static String text(Random random) {
		return Stream
			.generate(() -> pick(random, "a", "b c", "?", "/", "\"", "\\", "\n", "\u001f", "\u007f", "é", "東", "\u2028",
					"😀", "\ud800", String.valueOf((char) random.nextInt(1 << 16))))
			.limit(random.nextInt(4))
			.collect(Collectors.joining());
	}

	private static ObjectMapper forScripts() {
		ObjectMapper mapper = new ObjectMapper().findAndRegisterModules();
		mapper.getFactory().setCharacterEscapes(JsonpCharacterEscapes.instance());
		return mapper;
	}

	record Values(UUID id, LocalDate day, LocalDateTime local, OffsetDateTime zoned, Instant at, Double ratio,
			Float share, String text, Map<String, String> labels, Map<String, List<Double>> series, Set<String> tags,
			Collection<LocalDate> days) {

	}

	static final class Joined extends ArrayList<LocalDate> {

		@JsonValue
		List<String> asJson() {
			return List.of("2027-01-04");
		}

	}

	static final class SecretKeys extends KeyDeserializer {

		@Override
		public Object deserializeKey(String key, DeserializationContext context) {
			return key.replace("secret", "open");
		}

	}

	static final class HiddenKeys extends ValueSerializer<String> {

		@Override
		public void serialize(String key, JsonGenerator generator, SerializationContext context) {
			generator.writeName(key.replace("secret", "hidden"));
		}

	}

}
