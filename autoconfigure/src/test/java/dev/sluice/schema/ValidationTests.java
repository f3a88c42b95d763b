package dev.sluice.schema;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SpecificationVersion;
import dev.sluice.schema.StubRegistry.Reply;
import org.apache.kafka.common.config.ConfigException;
import org.apache.kafka.common.errors.InvalidConfigurationException;
import org.apache.kafka.common.errors.RetriableException;
import org.apache.kafka.common.errors.SerializationException;
import org.apache.kafka.common.serialization.Deserializer;
import org.assertj.core.util.Throwables;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

import static dev.sluice.testing.TestCluster.bytes;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

class ValidationTests {

	@AutoClose
	private final StubRegistry registry = new StubRegistry();

	@Test
	void writesAreValidatedByDefaultAndReadsByChoice() {
		JsonSchemaFormat<Parcel> format = JsonSchemaFormat.of(this.registry.client(), Parcel.class)
			.schema(Parcel.SCHEMA);
		String message = "The row does not fit schema 1 at $.weight: must have a maximum value of 30";
		assertThatExceptionOfType(SerializationException.class)
			.isThrownBy(() -> format.serializer().serialize("t", Parcel.TOO_HEAVY))
			.withMessage(message);
		byte[] record = format.validateWrites(false).serializer().serialize("t", Parcel.TOO_HEAVY);
		assertThat(format.deserializer().deserialize("t", record)).isEqualTo(Parcel.TOO_HEAVY);
		assertThatExceptionOfType(SerializationException.class)
			.isThrownBy(() -> format.validateReads(true).deserializer().deserialize("t", record))
			.withMessage(message);
	}

	@ParameterizedTest
	@CsvSource(delimiter = '|', quoteCharacter = '`',
			textBlock = """
					{"required":["id"]} | {"a":"s3 cret"} | at $: required property 'id' not found
					{"items":{"properties":{"a":{"enum":["x"]}}}} | [{},{"a":"s3 cret"}] | at $[1].a: does not have a value
					{"additionalProperties":false} | {"s3cret":"s3 cret"} | at $.*: the schema does not allow
					{"properties":{"a":{"additionalProperties":{"maximum":1}}}} | {"a":{"s3cret":2}} | at $.a.*: must have a maximum
					{"patternProperties":{"s":false}} | {"s3cret":2} | at $.*
					{"$schema":"https://json-schema.org/draft/2020-12/schema","unevaluatedProperties":false} | {"s3cret":2} | at $.*
					{"notAllowed":["a"],"const":1} | "s3 cret" | constant value
					{"additionalProperties":false} | {"s3 cret":1} | at $.*: the schema does not allow
					{"propertyNames":{"maxLength":2}} | {"s3 cret":1} | at $.*: the schema does not allow
					{"additionalProperties":{"type":"string"}} | {"s3 cret":1} | at $.*: integer found, string expected
					{"oneOf":[{"type":"null"},{"properties":{"a":{"format":"email"}}}]} | {"a":"s3 cret"} | at $.a: does not match
					{"pattern":"^(?!s3)"} | "s3 cret" | at $: does not match the regex
					{"pattern":"^(.*a){25}$"} | "aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa!" | does not match the regex
					{"multipleOf":0.01} | 1e999999999 | exponent
					{"type":"integer","maximum":5} | 1e64 | at $: must have a maximum
					{"items":{"type":"number","minimum":0}} | [-1e400] | at $[0]: must have a minimum
					{"enum":[1,2.5]} | 1e-999999999 | exponent
					{"$schema":"https://json-schema.org/draft/2020-12/schema","prefixItems":[{"type":"string"}]} | [1] | at $[0]:
					{"$ref":"http://json-schema.org/draft-07/schema#"} | {"title":1} | at $.*:
					{} | {"a":"s3 cret" | cut off
					""")
	void anInvalidRowIsOneBadRecordWithItsPathAndWithoutItsData(String schema, String row, String expected) {
		assertThatExceptionOfType(SerializationException.class).isThrownBy(() -> write(schema, row))
			.withMessageContaining(expected)
			.satisfies((ex) -> assertThat(Throwables.getStackTrace(ex)).doesNotContainPattern("s3 ?cret"));
	}

	@ParameterizedTest
	@ValueSource(strings = { "2026-03-04T05:06:07Z", "2026-03-04t05:06:07.123+02:00", "1998-12-31T23:59:60Z",
			"2026-03-04T05:06:60Z", "2026-02-30T05:06:07Z", "2026-03-04T05:06:07", "2026-03-04", "" })
	void aDateTimeGetsTheVerdictOfTheUnchangedValidator(String value) {
		String schema = "{\"format\":\"date-time\"}";
		boolean valid = SchemaRegistry.withDefaultDialect(SpecificationVersion.DRAFT_7)
			.getSchema(schema)
			.validate(TextNode.valueOf(value))
			.isEmpty();
		assertThat(catchThrowable(() -> write(schema, '"' + value + '"')) == null).isEqualTo(valid);
	}

	@Test
	void aSchemaWithADialectOfItsOwnIsCheckedByThatDialect() {
		this.registry.add("dialect", """
				{"$schema":"https://json-schema.org/draft/2020-12/schema","$id":"https://shop.invalid/dialect",
				 "$vocabulary":{"https://json-schema.org/draft/2020-12/vocab/core":true,
				                "https://json-schema.org/draft/2020-12/vocab/applicator":true}}""");
		// The dialect has no "type", so both alternatives fit and oneOf does not.
		assertThatExceptionOfType(SerializationException.class)
			.isThrownBy(() -> write("""
					{"$schema":"https://shop.invalid/dialect","oneOf":[{"type":"string"},{"type":"integer"}]}""", "1",
					new SchemaReference("https://shop.invalid/dialect", "dialect", 1)))
			.withMessageContaining("2 are valid");
	}

	@Test
	void aPropertyOfTheRowsClassIsNamedEvenIfTheSchemaLacksIt() {
		assertThatExceptionOfType(SerializationException.class)
			.isThrownBy(() -> JsonSchemaFormat.of(this.registry.client(), Parcel.class)
				.schema("{\"properties\":{\"id\":{},\"weight\":{}},\"additionalProperties\":false}")
				.serializer()
				.serialize("t", Parcel.SEVEN))
			.withMessageContaining("at $.to: the schema does not allow this property");
	}

	@ParameterizedTest
	@ValueSource(strings = { "", "\"$id\":\"urn:shop:order\",", "\"$id\":\"https://shop.invalid/v1/order.json\"," })
	void referencesResolveThroughTheRegistryAtAnyDepth(String id) {
		this.registry.add("zip", "{\"definitions\":{\"zip\":{\"maxLength\":5}}}");
		this.registry.add("address",
				"{\"properties\":{\"zip\":{\"$ref\":\"https://shop.invalid/zip#/definitions/zip\"}}}",
				new SchemaReference("https://shop.invalid/zip", "zip", 1));
		String schema = "{" + id + "\"properties\":{\"to\":{\"$ref\":\"address.json\"}}}";
		SchemaReference address = new SchemaReference("address.json", "address", 1);
		assertThat(write(schema, "{\"to\":{\"zip\":\"12345\"}}", address)).isNotEmpty();
		assertThatExceptionOfType(SerializationException.class)
			.isThrownBy(() -> write(schema, "{\"to\":{\"zip\":\"123456\"}}", address))
			.withMessageContaining("$.to.zip");
	}

	@Test
	void noUrlFileOrResourceThatASchemaNamesIsOpened(@TempDir Path folder) throws IOException {
		Path file = Files.writeString(folder.resolve("other.json"), "{}");
		try (StubRegistry elsewhere = new StubRegistry()) {
			for (String target : List.of(elsewhere.url() + "/other.json", file.toUri().toString(),
					"classpath:dev/sluice/schema/confluent-bytes.json")) {
				for (String schema : List.of("{\"properties\":{\"a\":{\"$ref\":\"%s\"}}}", "{\"$schema\":\"%s\"}")) {
					assertThatExceptionOfType(InvalidConfigurationException.class)
						.isThrownBy(() -> write(schema.formatted(target), "{}"))
						.withMessageContaining("not among its references");
				}
			}
			assertThat(elsewhere.requests()).isEmpty();
		}
		assertThat(this.registry.subjects()).isEmpty();
	}

	@ParameterizedTest
	@ValueSource(strings = { "", "http://json-schema.org/draft-04/schema#", "https://json-schema.org/draft-07/schema",
			"https://json-schema.org/draft/2019-09/schema", "https://json-schema.org/draft/2020-12/schema" })
	void aSlipInTheSchemaIsNeitherRegisteredNorBlamedOnTheRow(String draft) {
		String schema = "{" + (draft.isEmpty() ? "" : "\"$schema\":\"" + draft + "\",")
				+ "\"properties\":{\"id\":{\"type\":\"%s\"}}}";
		assertThatExceptionOfType(InvalidConfigurationException.class)
			.isThrownBy(() -> write(schema.formatted("Integer"), "{\"id\":1}"))
			.withMessageContaining("at $.properties.id.type");
		assertThat(this.registry.subjects()).isEmpty();
		assertThat(write(schema.formatted("integer"), "{\"id\":1}")).isNotEmpty();
	}

	@Test
	void aSchemaIsTheSameHoweverItsFileWasSaved() {
		for (String saved : List.of(Parcel.SCHEMA,
				"\uFEFF" + Parcel.SCHEMA.replace("\n", "\r\n").replace("  ", "\t"))) {
			assertThat(write(saved, "{\"id\":1}")).startsWith(0, 0, 0, 0, 1);
		}
		assertThatExceptionOfType(ConfigException.class).isThrownBy(() -> write("{\"type\":\"object\",}", "{}"))
			.withMessageContaining("The schema is not JSON");
	}

	@Test
	void aRecordOfAnUnknownOrAvroSchemaIsBadAndAskedAboutOnce() {
		this.registry.add("t-value", "\"string\"").remove("schemaType");
		Deserializer<JsonNode> reader = checkingReader();
		for (int i = 0; i < 20; i++) {
			assertThatExceptionOfType(SerializationException.class).isThrownBy(() -> reader.deserialize("t", record(1)))
				.withMessageContaining("AVRO");
			assertThatExceptionOfType(SerializationException.class).isThrownBy(() -> reader.deserialize("t", record(9)))
				.withMessageContaining("no schema with id 9");
		}
		assertThat(this.registry.requests()).hasSize(3);
	}

	@Test
	void aWrongUrlOrAnOutageIsNeverBlamedOnTheRecordThatIsRead() {
		this.registry
			.intercept((exchange) -> new Reply(404, "{\"error_code\":404,\"message\":\"HTTP 404 Not Found\"}"));
		assertThatThrownBy(() -> checkingReader().deserialize("t", record(1)))
			.isInstanceOf(InvalidConfigurationException.class);
		this.registry.intercept((exchange) -> new Reply(502, ""));
		assertThatThrownBy(() -> checkingReader().deserialize("t", record(1))).isInstanceOf(RetriableException.class);
	}

	private Deserializer<JsonNode> checkingReader() {
		return JsonSchemaFormat.of(this.registry.client(), JsonNode.class).validateReads(true).deserializer();
	}

	private static byte[] record(int id) {
		return ByteBuffer.allocate(7).put((byte) 0).putInt(id).put(bytes("{}")).array();
	}

	private byte[] write(String schema, String row, SchemaReference... references) {
		return JsonSchemaFormat.of(this.registry.client(), byte[].class)
			.schema(schema, references)
			.serializer()
			.serialize("t", bytes(row));
	}

}
