package dev.sluice.serde;

import java.nio.file.Path;
import java.time.DayOfWeek;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

import com.fasterxml.jackson.annotation.JsonTypeInfo;
import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.flow.BadRecordException;
import dev.sluice.flow.Destination;
import dev.sluice.flow.ErrorPolicy;
import dev.sluice.flow.InvalidRowException;
import dev.sluice.flow.JsonLinesSource;
import dev.sluice.flow.Network;
import dev.sluice.flow.SluiceException;
import dev.sluice.testing.Row;
import dev.sluice.testing.TestCluster;
import org.apache.kafka.common.errors.SerializationException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.springframework.core.ParameterizedTypeReference;
import tools.jackson.databind.json.JsonMapper;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

class JsonMappingTests {

	static Stream<JsonMapping> mappings() {
		return Stream.of(JsonMapping.standard(), new Jackson3Mapping(new JsonMapper()));
	}

	@ParameterizedTest
	@MethodSource("mappings")
	void datesAreIsoNumbersExactAndUnknownPropertiesIgnored(JsonMapping mapping) {
		JsonCodec<Order> codec = mapping.codec(Order.class);
		String json = "{\"at\":\"2026-01-02T03:04:05Z\",\"counts\":[1],\"extra\":{\"price\":0.10000000000000000001}";
		assertThat(codec.write(codec.read(TestCluster.bytes(json + ",\"new\":1}")))).asString().isEqualTo(json + "}");
	}

	@ParameterizedTest
	@MethodSource("mappings")
	void aFaultIsNamedWithoutTheData(JsonMapping mapping) {
		JsonCodec<Order> codec = mapping.codec(Order.class);
		Map.of("", "no value", "{\"at\":\"secret", "cut off", "{} {}", "more text", "{\"counts\":[1,\"secret\"]}",
				"Integer at $.counts[1]", "{\"at\":\"secret\"}", "Instant at $.at", "secret", "not valid JSON")
			.forEach((json, reason) -> assertThatExceptionOfType(JsonException.class)
				.isThrownBy(() -> codec.read(TestCluster.bytes(json)))
				.withMessageContaining(reason)
				.withMessageNotContaining("secret")
				.withNoCause());
	}

	@ParameterizedTest
	@MethodSource("mappings")
	void aSubclassKeepsItsFields(JsonMapping mapping) {
		assertThat(mapping.codec(Base.class).write(new Derived())).asString().contains("\"more\":2");
	}

	@ParameterizedTest
	@MethodSource("mappings")
	void aSubclassOfAGenericClassKeepsItsFields(JsonMapping mapping) {
		JsonCodec<Parcel> codec = mapping.codec(Parcel.class);
		assertThat(codec.write(new Parcel(1, 2, 3, new Box<>()))).asString().doesNotContain("more");
		assertThat(codec.write(new Parcel(1, 2, 3, new Crate<>()))).asString().contains("\"more\":2");
		assertThat(mapping.codecFor(new ParameterizedTypeReference<Box<String>>() {
		}.getType()).write(new Crate<>())).asString().contains("\"more\":2");
	}

	@ParameterizedTest
	@MethodSource("mappings")
	void aPropertyOfAnyTypeGainsNoTypeId(JsonMapping mapping) {
		JsonCodec<Letter> codec = mapping.codec(Letter.class);
		assertThat(codec.write(new Letter(1, 2, 3, "text"))).asString().endsWith(":\"text\"}");
		assertThat(codec.write(new Letter(1, 2, 3, new Stamp(4)))).asString().endsWith(":{\"cents\":4}}");
	}

	@ParameterizedTest
	@MethodSource("mappings")
	void aTreeIsWrittenAsItsJsonWhateverTheDeclaredType(JsonMapping mapping) {
		JsonNode tree = mapping.codec(JsonNode.class).read(TestCluster.bytes("{\"a\":[1]}"));
		assertThat(mapping.codec(Object.class).write(tree)).asString().isEqualTo("{\"a\":[1]}");
	}

	@ParameterizedTest
	@MethodSource("mappings")
	void aConstructorCanSayWhyItRefusesARow(JsonMapping mapping) {
		assertThatExceptionOfType(BadRecordException.class)
			.isThrownBy(JsonLinesSource.of(Path.of("src/test/resources/one-object.jsonl"), Strict.class, mapping)
				.linkTo(Destination.discard())::execute)
			.withMessageContaining("It needs a name");
	}

	@Test
	void aFormatPassesBytesAndTextAsTheyAre() {
		byte[] line = TestMapper.bytes("[not JSON é]");
		assertThat(JsonFormat.of(byte[].class, JsonMapping.standard()).read(line, 1, 3)).asString().isEqualTo("not");
		JsonFormat<String> text = JsonFormat.of(String.class, JsonMapping.standard());
		assertThat(text.serializer().serialize("topic", text.deserializer().deserialize("topic", line)))
			.isEqualTo(line);
		assertThat(JsonFormat.of(long.class, JsonMapping.standard()).rowClass()).isEqualTo(Long.class);
	}

	@Test
	void aFormatExplainsASchemaIdOnce() {
		JsonFormat<JsonNode> format = JsonFormat.of(JsonNode.class, JsonMapping.standard());
		byte[] framed = { 0, 0, 0, 0, 7, '{', '}' };
		assertThatExceptionOfType(JsonException.class).isThrownBy(() -> format.read(framed))
			.withMessageContaining("format: json-schema");
		assertThatExceptionOfType(SerializationException.class)
			.isThrownBy(() -> new JsonDeserializer<>(format).deserialize("topic", framed))
			.satisfies((ex) -> assertThat(ex.getMessage()).containsOnlyOnce("format: json-schema"));
	}

	@Test
	void aSerializerWithoutATypeWritesAnyValue() {
		JsonSerializer<Object> serializer = new JsonSerializer<>();
		assertThat(Stream.of(new Stamp(4), new Strict("a"), new Derived() {
		}, new Crate<>(), Map.of("a", List.of(new Base())), Optional.of(Instant.EPOCH), new int[] { 1 }, "text",
				DayOfWeek.MONDAY))
			.allSatisfy((value) -> assertThat(serializer.serialize("topic", value))
				.isEqualTo(JsonMapping.standard().codec(Object.class).write(value)));
	}

	@Test
	void aFractionIsNotSilentlyCutToAnInteger() {
		assertThatExceptionOfType(JsonException.class)
			.isThrownBy(() -> JsonMapping.standard().codec(Row.class).read(TestCluster.bytes("{\"n\":1.5}")));
	}

	@Test
	void aClassThatCannotBeReadIsNoRecordsFault() {
		Network network = JsonLinesSource.of(Path.of("src/test/resources/one-object.jsonl"), Runnable.class)
			.linkTo(Destination.discard());
		assertThatExceptionOfType(SluiceException.class).isThrownBy(network.onError(ErrorPolicy.skip())::execute)
			.withMessageContaining("no record is at fault");
	}

	@Test
	void aRecordWithASchemaIdNamesTheSettingThatReadsIt() {
		assertThatExceptionOfType(SerializationException.class)
			.isThrownBy(() -> new JsonDeserializer<>().deserialize("t", new byte[] { 0, 0, 0, 0, 7, '{', '}' }))
			.withMessageContaining("format: json-schema");
	}

	record Order(Instant at, List<Integer> counts, Map<String, Object> extra) {

	}

	record Strict(String name) {

		Strict {
			if (name == null) {
				throw new InvalidRowException("It needs a name");
			}
		}

	}

	static class Base {

		public int some = 1;

	}

	static class Derived extends Base {

		public int more = 2;

	}

	record Letter(int width, int height, int weight, Object content) {
	}

	@JsonTypeInfo(use = JsonTypeInfo.Id.NAME)
	record Stamp(int cents) {
	}

	record Parcel(int width, int height, int depth, Box<String> box) {
	}

	public static class Box<T> {

		public List<T> content = List.of();

	}

	public static class Crate<T> extends Box<T> {

		public int more = 2;

	}

}
