package dev.sluice.schema;

import java.io.IOException;
import java.math.BigInteger;
import java.net.URI;
import java.nio.ByteBuffer;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalDate;
import java.util.Arrays;
import java.util.Date;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.OptionalInt;
import java.util.UUID;
import java.util.stream.Stream;

import com.fasterxml.jackson.annotation.JsonAnyGetter;
import com.fasterxml.jackson.annotation.JsonFormat;
import com.fasterxml.jackson.annotation.JsonIgnore;
import com.fasterxml.jackson.annotation.JsonProperty;
import com.fasterxml.jackson.annotation.JsonRawValue;
import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.annotation.JsonUnwrapped;
import com.fasterxml.jackson.annotation.JsonValue;
import com.fasterxml.jackson.core.type.TypeReference;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.PropertyNamingStrategies;
import com.fasterxml.jackson.databind.SerializationFeature;
import dev.sluice.serde.Jackson3Mapping;
import dev.sluice.serde.JsonMapping;
import org.apache.kafka.common.errors.SerializationException;
import org.apache.kafka.common.serialization.Serializer;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

class GeneratedSchemaTests {

	@AutoClose
	private final StubRegistry registry = new StubRegistry();

	@Test
	void aRecordBecomesAClosedSchemaWhoseObjectsMayBeNull() throws IOException {
		write(JsonMapping.standard(), Box.class, new Box(Size.SMALL, List.of(Parcel.SEVEN), null));
		assertThat(this.registry.schemaOf("t-value")).isEqualTo(new ObjectMapper().readTree("""
				{ "$schema": "http://json-schema.org/draft-07/schema#", "title": "Box", "type": "object",
				  "additionalProperties": false, "required": ["size"],
				  "properties": {
				    "inner": { "oneOf": [{ "type": "null" }, { "$ref": "#" }] },
				    "size": { "type": ["string", "null"], "enum": ["SMALL", "xl", null] },
				    "parcels": { "type": ["array", "null"], "items": { "oneOf": [{ "type": "null" }, {
				      "type": "object", "additionalProperties": false,
				      "properties": { "id": { "type": "integer" }, "to": { "type": ["string", "null"] },
				                      "weight": { "type": ["number", "null"] } } }] } } } }
				"""));
	}

	@Test
	void aTreeOfJackson3IsCheckedAgainstTheLatestSchemaAndRegistersNone() throws IOException {
		this.registry.add("t-value", "{\"required\":[\"id\"]}");
		JsonMapper mapper = new JsonMapper();
		JsonMapping mapping = new Jackson3Mapping(mapper);
		write(mapping, JsonNode.class, mapper.readTree("{\"id\":1}"));
		assertThat(this.registry.schemaOf("t-value")).hasToString("{\"required\":[\"id\"]}");
		assertThatExceptionOfType(SerializationException.class)
			.isThrownBy(() -> write(mapping, JsonNode.class, mapper.readTree("{}")));
	}

	@Test
	void namesAndDatesAreThoseThatTheApplicationsMapperWrites() throws IOException {
		Visit visit = new Visit(Instant.EPOCH, "hidden");
		write(new Jackson3Mapping(JsonMapper.builder()
			.propertyNamingStrategy(tools.jackson.databind.PropertyNamingStrategies.SNAKE_CASE)
			.build()), Visit.class, visit);
		assertThat(this.registry.schemaOf("t-value").get("properties"))
			.hasToString("{\"seen_at\":{\"type\":[\"string\",\"null\"]}}");
		write(JsonMapping.of(new ObjectMapper().findAndRegisterModules()
			.setPropertyNamingStrategy(PropertyNamingStrategies.KEBAB_CASE)
			.enable(SerializationFeature.WRITE_DATES_AS_TIMESTAMPS)), Visit.class, visit);
		assertThat(this.registry.schemaOf("t-value").get("properties"))
			.hasToString("{\"seen-at\":{\"type\":[\"number\",\"null\"]}}");
	}

	@ParameterizedTest
	@MethodSource("mappings")
	void whateverTheMapperWritesFitsTheSchemaOfItsClass(JsonMapping mapping) {
		Page<Parcel> page = new Page<>(Arrays.asList(Parcel.SEVEN, null));
		List<Object> rows = List.of("text", 7L, Size.LARGE, page, new Dog(), new Wrapped(1),
				new Values(new byte[] { 1 }, new char[] { 'a' }, new int[] { 1 }, 'c', UUID.randomUUID(),
						LocalDate.EPOCH, Duration.ofSeconds(1), Date.from(Instant.EPOCH), Optional.of("x"),
						OptionalInt.empty(), BigInteger.TEN, URI.create("urn:x"), Locale.UK, ByteBuffer.allocate(1)),
				new Values(null, null, null, 'c', null, null, null, null, Optional.empty(), null, null, null, null,
						null),
				new Oddities(5, "[1]", Level.HIGH, new Visit(null, ""), 1.5, new Dog(), new Wrapped(1), page,
						Map.of(1, List.of(Size.SMALL)), "comparable", Map.entry("k", 1)));
		for (Object row : rows) {
			assertThat(write(mapping, Object.class, row)).as(row.getClass().getName()).isNotEmpty();
		}
	}

	static Stream<JsonMapping> mappings() {
		return Stream.of(JsonMapping.standard(), new Jackson3Mapping(JsonMapper.shared()));
	}

	@Test
	void aGenericTypeKeepsItsArgument() throws IOException {
		JsonSchemaFormat.ofType(this.registry.client(), new TypeReference<Page<Parcel>>() {
		}.getType()).serializer().serialize("t", new Page<>(List.of(Parcel.SEVEN)));
		assertThat(this.registry.schemaOf("t-value").at("/properties/items/items/oneOf/1/properties/id/type").asText())
			.isEqualTo("integer");
	}

	@Test
	void anAbstractTypeIsOneSchemaUnlessEachKindHasItsSubject() {
		JsonSchemaFormat<Event> format = JsonSchemaFormat.of(this.registry.client(), Event.class);
		for (Serializer<Event> writer : List.of(format.serializer(),
				format.subjectStrategy(SubjectStrategy.RECORD).serializer())) {
			writer.serialize("t", new Opened(1));
			writer.serialize("t", new Closed("why"));
		}
		assertThat(this.registry.subjects()).containsExactly("t-value", "Opened", "Closed");
	}

	private <T> byte[] write(JsonMapping mapping, Class<T> type, T row) {
		return JsonSchemaFormat.of(this.registry.client(), type).mapping(mapping).serializer().serialize("t", row);
	}

	enum Size {

		SMALL, @JsonProperty("xl")
		LARGE

	}

	enum Level {

		HIGH;

		@JsonValue
		int code() {
			return 3;
		}

	}

	record Box(@JsonProperty(required = true) Size size, List<Parcel> parcels, Box inner) {
	}

	record Visit(Instant seenAt, @JsonIgnore String password) {
	}

	record Page<T>(List<T> items) {
	}

	record Values(byte[] binary, char[] letters, int[] numbers, char letter, UUID id, LocalDate day, Duration took,
			Date legacy, Optional<String> maybe, OptionalInt count, BigInteger big, URI link, Locale locale,
			ByteBuffer buffer) {
	}

	record Oddities(@JsonFormat(shape = JsonFormat.Shape.STRING) long quoted, @JsonRawValue String raw, Level level,
			@JsonUnwrapped Visit visit, Object anything, Animal animal, Wrapped wrapped, Page<Parcel> page,
			Map<Integer, List<Size>> sizes, Comparable<?> comparable, Map.Entry<String, Integer> entry) {

		@JsonAnyGetter
		Map<String, Object> more() {
			return Map.of("extra", 1);
		}

	}

	@JsonTypeInfo(use = JsonTypeInfo.Id.NAME, include = JsonTypeInfo.As.WRAPPER_ARRAY)
	record Wrapped(int value) {
	}

	@JsonTypeInfo(use = JsonTypeInfo.Id.NAME)
	interface Event {

	}

	record Opened(int door) implements Event {
	}

	record Closed(String reason) implements Event {
	}

	public static class Animal {

		public int legs = 4;

	}

	public static class Dog extends Animal {

		public boolean isGood() {
			return true;
		}

	}

}
