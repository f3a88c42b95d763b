package dev.sluice.schema.avro;

import java.io.IOException;
import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;

import com.fasterxml.jackson.databind.JsonNode;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericRecord;
import org.apache.avro.reflect.AvroAlias;
import org.apache.avro.reflect.AvroName;
import org.apache.kafka.common.config.ConfigException;
import org.apache.kafka.common.errors.SerializationException;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;
import shop.avro.Line;
import shop.avro.Order;
import shop.avro.Status;

import dev.sluice.schema.ConfluentVectors;
import dev.sluice.schema.JsonSchemaFormat;
import dev.sluice.schema.RegistryClient;
import dev.sluice.schema.StubRegistry;
import dev.sluice.schema.SubjectStrategy;
import dev.sluice.schema.protobuf.ProtobufFormat;
import dev.sluice.serde.Format;
import dev.sluice.serde.JsonException;
import dev.sluice.serde.JsonFormat;
import dev.sluice.serde.JsonMapping;

import static dev.sluice.schema.ConfluentVectors.quoted;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

/**
 * Against records that Confluent's Python serializer wrote.
 */
class AvroVectorTests {

	private static final Instant PLACED = Instant.parse("2027-01-01T00:00:00Z");

	private static final Order ORDER = new Order(7L, "Zoë", null, new BigDecimal("-12.34"), PLACED, Status.PAID,
			List.of(new Line("a", 2)), Map.of("k", "v"));

	private static final String ORDER_JSON = "{'id':7,'customer_name':'Zoë','note':null,'total':-12.34,'placed':'2027-01-01T00:00:00Z',"
			+ "'status':'PAID','lines':[{'sku':'a','quantity':2}],'tags':{'k':'v'}}";

	@AutoClose
	private static final StubRegistry registry = new StubRegistry();

	private static final RegistryClient client = registry.client();

	private static final ConfluentVectors vectors = new ConfluentVectors("avro", registry);

	static Stream<Arguments> plainJson() {
		return Stream.of(Arguments.of("order", ORDER_JSON), Arguments.of("header", ORDER_JSON),
				Arguments.of("bytes", "'AQID'"), Arguments.of("string", "'hi'"), Arguments.of("long", "-65"),
				Arguments.of("references", "{'address':{'place':{'city':'Lyon'}}}"),
				Arguments.of("values", "{'flag':true,'single':1.5,'ratio':0.1,'raw':'AQID','fixed':-0.0001,"
						+ "'uuid':'00000000-0000-0000-0000-000000000001','day':'1969-12-31','time':'10:00:00',"
						+ "'early':'1969-12-31T23:59:59.999999Z','local':'2027-01-01T10:00:00','either':'17'}"));
	}

	@ParameterizedTest
	@MethodSource("plainJson")
	void recordsAreReadAsPlainJsonAndWrittenBackToTheSameBytes(String topic, String json) {
		assertThat(vectors.read(format(byte[].class), topic)).asString(StandardCharsets.UTF_8).isEqualTo(quoted(json));
		vectors.assertWrites(format(JsonNode.class), topic, ConfluentVectors.json(json));
	}

	@ParameterizedTest
	@ValueSource(strings = { "order", "header", "bytes", "string", "long", "values", "references" })
	void genericRowsAreWrittenBackToTheSameBytesWithAndWithoutLogicalTypes(String topic) {
		vectors.assertWrites(format(Object.class), topic, vectors.read(format(Object.class), topic));
		vectors.assertWrites(format(Object.class), topic, vectors.read(format(Object.class).logicalTypes(true), topic));
	}

	@Test
	void aGeneratedClassIsReadAndWrittenAndItsSchemaLacksTheJavaProperties() throws IOException {
		assertThat(vectors.read(format(Order.class), "order")).isEqualTo(ORDER);
		vectors.assertWrites(format(Order.class), "order", ORDER);

		format(Order.class).subjectStrategy(SubjectStrategy.RECORD).serializer().serialize("t", ORDER);
		assertThat(registry.schemaOf("shop.avro.Order")).isEqualTo(registry.schemaOf("order-value"));
	}

	@Test
	void aJavaRecordIsReadAndWrittenWithASchemaInSnakeCase() {
		Plain row = new Plain(7, "Zoë", Optional.empty(), new BigDecimal("-12.34"), PLACED, Status.PAID,
				List.of(new Item("a", 2)), Map.of("k", "v"));

		assertThat(vectors.read(format(Plain.class), "order")).isEqualTo(row);
		vectors.assertWrites(format(Plain.class), "order", row);
	}

	@Test
	void singleValuesAreReadAndWritten() {
		assertThat(vectors.read(format(String.class), "string")).isEqualTo("hi");
		assertThat(vectors.read(format(Long.class), "long")).isEqualTo(-65);
		vectors.assertWrites(format(ByteBuffer.class), "bytes", ByteBuffer.wrap(new byte[] { 1, 2, 3 }));
	}

	@Test
	void mapsAndTheTreesOfJackson3ArePlainJsonToo() {
		vectors.assertWrites(format(tools.jackson.databind.JsonNode.class), "order",
				vectors.read(format(tools.jackson.databind.JsonNode.class), "order"));
		AvroFormat<Map<String, Object>> maps = AvroFormat.ofType(client, Map.class);
		vectors.assertWrites(maps, "order", vectors.read(maps, "order"));
	}

	@Test
	void byClassNameRowsAreGenericUnlessASettingNamesTheClass() {
		assertThat(byClassName(Map.of())).isInstanceOfSatisfying(GenericData.Record.class,
				(row) -> assertThat(row.get("placed")).isEqualTo(PLACED.toEpochMilli()));
		assertThat(byClassName(Map.of("specific.avro.reader", "true", "specific.avro.value.type", "shop.avro.Order")))
			.isEqualTo(ORDER);
		assertThatExceptionOfType(ConfigException.class)
			.isThrownBy(() -> byClassName(Map.of("specific.avro.reader", "true")))
			.withMessageContaining("specific.avro.value.type");
	}

	@ParameterizedTest
	@ValueSource(classes = { JsonNode.class, GenericRecord.class, Order.class, Plain.class })
	void aDamagedRecordIsOneBadRecord(Class<?> type) {
		vectors.assertDamageIsABadRecord(format(type), "order");
	}

	@Test
	void aDamagedLogicalValueIsOneBadRecord() {
		vectors.assertDamageIsABadRecord(format(JsonNode.class), "values");
		vectors.assertDamageIsABadRecord(format(Object.class).logicalTypes(true), "values");
	}

	@Test
	void aRecordInTheWrongFormatGetsAMessageThatSuggestsTheRightOne() {
		for (Format<JsonNode> wrong : List.of(JsonSchemaFormat.of(client, JsonNode.class),
				ProtobufFormat.of(client, JsonNode.class))) {
			assertThatExceptionOfType(SerializationException.class).isThrownBy(() -> vectors.read(wrong, "order"))
				.withMessageContaining("the avro ");
		}
		assertThatExceptionOfType(JsonException.class)
			.isThrownBy(() -> JsonFormat.of(JsonNode.class, JsonMapping.standard()).read(vectors.value("header")))
			.withMessageContaining("the avro ");
	}

	@Test
	void aGeneratedClassThatIsWrittenAsJsonGetsAMessageThatSuggestsJsonNode() {
		assertThatExceptionOfType(JsonException.class)
			.isThrownBy(() -> JsonMapping.standard().codec(Order.class).write(ORDER))
			.withMessageContaining("read them as JsonNode");
	}

	private static Object byClassName(Map<String, String> settings) {
		Map<String, String> all = new HashMap<>(settings);
		all.put("schema.registry.url", registry.url());
		try (AvroSerde<Object> serde = new AvroSerde<>()) {
			serde.configure(all, false);
			Object row = serde.deserializer().deserialize("order", vectors.value("order"));
			return serde.deserializer().deserialize("copy", serde.serializer().serialize("copy", row));
		}
	}

	private static <T> AvroFormat<T> format(Class<T> type) {
		return AvroFormat.of(client, type);
	}

	@AvroAlias(alias = "Order")
	record Plain(long id, String customerName, Optional<String> note, BigDecimal total, Instant placed, Status status,
			List<Item> lines, Map<String, String> tags) {
	}

	record Item(String sku, @AvroName("quantity") int count) {
	}

}
