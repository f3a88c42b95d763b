package dev.sluice.schema;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.HexFormat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.errors.SerializationException;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.serialization.Deserializer;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;

import static dev.sluice.testing.TestCluster.bytes;
import static dev.sluice.testing.TestCluster.text;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

class WireFormatTests {

	@AutoClose
	private final StubRegistry registry = new StubRegistry();

	private final JsonNode confluent;

	private final Headers headers = new ProducerRecord<>("parcels", "").headers();

	WireFormatTests() throws IOException {
		this.confluent = new ObjectMapper().readTree(getClass().getResource("confluent-bytes.json").openStream());
		this.registry.add("parcels-value", this.confluent.get("schema").toString())
			.put("id", this.confluent.get("id").asInt())
			.put("guid", this.confluent.get("guid").asText());
	}

	@Test
	void writesThePrefixAsConfluentDoes() {
		assertThat(format().serializer().serialize("parcels", this.headers, Parcel.SEVEN))
			.isEqualTo(fixture("prefixed"));
		assertThat(this.headers).isEmpty();
	}

	@Test
	void writesTheGuidHeaderAsConfluentDoes() {
		this.headers.add("__value_schema_id", bytes("of an earlier topic"));
		assertThat(format().idInHeader(true).serializer().serialize("parcels", this.headers, Parcel.SEVEN))
			.isEqualTo(fixture("plain"));
		assertThat(this.headers).singleElement().satisfies((header) -> {
			assertThat(header.key()).isEqualTo(this.confluent.get("headerName").asText());
			assertThat(header.value()).isEqualTo(fixture("headerValue"));
		});
	}

	@Test
	void readsBothFormsThatConfluentWroteAndTakesTheLastHeader() {
		Deserializer<Parcel> reader = format().validateReads(true).deserializer();
		assertThat(reader.deserialize("parcels", this.headers, fixture("prefixed"))).isEqualTo(Parcel.SEVEN);
		this.headers.add("__value_schema_id", bytes("junk")).add("__value_schema_id", fixture("headerValue"));
		assertThat(reader.deserialize("parcels", this.headers, fixture("plain"))).isEqualTo(Parcel.SEVEN);
		assertThat(this.registry.requests()).contains("GET /schemas/ids/300?subject=parcels-value",
				"GET /schemas/guids/" + this.confluent.get("guid").asText());
	}

	@Test
	void aPrefixRemovesTheHeaderThatWouldOverruleIt() {
		this.headers.add("__value_schema_id", fixture("headerValue")).add("__key_schema_id", fixture("headerValue"));
		format().serializer().serialize("parcels", this.headers, Parcel.SEVEN);
		assertThat(this.headers).extracting(Header::key).containsExactly("__key_schema_id");
	}

	@Test
	void keysHaveTheirOwnSubjectAndHeader() {
		JsonSchemaFormat.of(this.registry.client(), Parcel.class)
			.forKeys()
			.idInHeader(true)
			.serializer()
			.serialize("parcels", this.headers, Parcel.SEVEN);
		assertThat(this.registry.subjects()).contains("parcels-key");
		assertThat(this.headers).extracting(Header::key).containsExactly("__key_schema_id");
	}

	@Test
	void readsASliceOfALargerBuffer() {
		byte[] record = fixture("prefixed");
		ByteBuffer slice = ByteBuffer.allocate(200)
			.put(bytes("before"))
			.slice()
			.put(bytes("x"))
			.put(record)
			.flip()
			.position(1);
		assertThat(format().deserializer().deserialize("parcels", this.headers, slice)).isEqualTo(Parcel.SEVEN);
		assertThat(format().deserializer().deserialize("parcels", this.headers, slice.asReadOnlyBuffer()))
			.isEqualTo(Parcel.SEVEN);
	}

	@Test
	void rawJsonAndTreesPassUnchangedUnderTheLatestSchema() {
		String json = "{\"id\":123456789012345678901234567890,\"weight\":0.00000010}";
		JsonSchemaSerde<byte[]> raw = JsonSchemaFormat.of(this.registry.client(), byte[].class).serde();
		JsonSchemaSerde<JsonNode> trees = JsonSchemaFormat.of(this.registry.client(), JsonNode.class).serde();
		byte[] framed = raw.serializer().serialize("parcels", bytes(json));
		assertThat(framed).startsWith(0, 0, 0, 1, 44);
		assertThat(text(raw.deserializer().deserialize("parcels", framed))).isEqualTo(json);
		assertThat(trees.serializer().serialize("parcels", trees.deserializer().deserialize("parcels", framed)))
			.isEqualTo(framed);
	}

	@Test
	void tombstonesAndUncheckedReadsNeedNoRegistry() {
		assertThat(format().serializer().serialize("parcels", null)).isNull();
		assertThat(format().deserializer().deserialize("parcels", null)).isNull();
		assertThat(format().deserializer().deserialize("parcels", fixture("prefixed"))).isEqualTo(Parcel.SEVEN);
		assertThat(this.registry.requests()).isEmpty();
	}

	@Test
	void plainJsonIsOneBadRecordThatNamesTheFormat() {
		assertThatExceptionOfType(SerializationException.class)
			.isThrownBy(() -> format().deserializer().deserialize("parcels", fixture("plain")))
			.withMessageContaining("does not start with a schema id")
			.withMessageContaining("plain JSON");
	}

	private JsonSchemaFormat<Parcel> format() {
		return JsonSchemaFormat.of(this.registry.client(), Parcel.class).useLatest(true);
	}

	private byte[] fixture(String name) {
		return HexFormat.of().parseHex(this.confluent.get(name).asText());
	}

}
