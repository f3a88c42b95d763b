package dev.sluice.schema;

import java.io.IOException;
import java.math.BigDecimal;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.ByteBuffer;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.protobuf.Message;
import dev.sluice.schema.avro.AvroFormat;
import dev.sluice.schema.protobuf.ProtobufFormat;
import dev.sluice.testing.ChildJvm;
import dev.sluice.testing.TestCluster;
import org.apache.kafka.common.errors.InvalidConfigurationException;
import org.apache.kafka.common.errors.SerializationException;
import org.apache.kafka.common.serialization.Deserializer;
import org.apache.kafka.common.serialization.Serializer;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import shop.proto.Address;
import shop.proto.Order;

import static dev.sluice.testing.TestCluster.bytes;
import static dev.sluice.testing.Waits.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

/**
 * Against a real registry, which the build unpacks.
 */
class ApicurioTests {

	private static final String DRAFT = "{\"$schema\":\"http://json-schema.org/draft-07/schema#\",";

	private static Process server;

	private static String url;

	private final String topic = TestCluster.uniqueName();

	@BeforeAll
	static void start() {
		int port = ChildJvm.freePort();
		url = "http://127.0.0.1:" + port + "/apis/ccompat/v6";
		List<String> options = new ArrayList<>(ChildJvm.LIGHT);
		options.addAll(List.of("-Dquarkus.http.host=127.0.0.1", "-Dquarkus.http.port=" + port,
				"-Dquarkus.oidc.tenant-enabled=false", "-Dregistry.enable.sentry=false"));
		server = ChildJvm.start("target/apicurio/apicurio-registry-app-2.3.1.Final-runner.jar", options,
				Path.of("target/apicurio.log"), "io.quarkus.runner.GeneratedMain");
		eventually().failFast("The registry ended: see target/apicurio.log", () -> !server.isAlive())
			.ignoreExceptions()
			.until(() -> put("/config", "{\"compatibility\":\"BACKWARD\"}") == 200);
	}

	@AfterAll
	static void stop() {
		server.destroyForcibly();
	}

	@Test
	void aGeneratedSchemaIsRegisteredAndThenFoundInEachWay() {
		byte[] record = format(Parcel.class).serializer().serialize(this.topic, Parcel.SEVEN);
		int id = ByteBuffer.wrap(record).getInt(1);
		for (JsonSchemaFormat<Parcel> way : List.of(format(Parcel.class), format(Parcel.class).register(false),
				format(Parcel.class).useLatest(true), format(Parcel.class).schemaId(id))) {
			assertThat(way.serializer().serialize(this.topic, Parcel.SEVEN)).isEqualTo(record);
		}
		assertThat(format(Parcel.class).validateReads(true).deserializer().deserialize(this.topic, record))
			.isEqualTo(Parcel.SEVEN);
	}

	@Test
	void aReaderChecksAgainstTheReferencesThatTheWriterRegistered() {
		format(byte[].class).schema(DRAFT + "\"maximum\":30}")
			.serializer()
			.serialize(this.topic + "-weight", bytes("1"));
		byte[] record = format(Parcel.class).validateWrites(false)
			.schema(DRAFT + "\"properties\":{\"weight\":{\"$ref\":\"weight.json\"}}}",
					new SchemaReference("weight.json", this.topic + "-weight-value", 1))
			.serializer()
			.serialize(this.topic, Parcel.TOO_HEAVY);
		assertThatExceptionOfType(SerializationException.class)
			.isThrownBy(() -> format(Parcel.class).validateReads(true).deserializer().deserialize(this.topic, record))
			.withMessageContaining("$.weight: must have a maximum value of 30");
	}

	@Test
	void anIncompatibleSchemaIsNotTheRowsFault() {
		format(Parcel.class).serializer().serialize(this.topic, Parcel.SEVEN);
		assertRefused(format(Parcel.class).schema(DRAFT + "\"type\":\"string\"}"), "not compatible");
	}

	@Test
	void aMissingSubjectOrGuidIsNotTheRowsFault() {
		assertRefused(format(Parcel.class).useLatest(true), "Subject '" + this.topic + "-value' has no schema");
		assertRefused(format(Parcel.class).register(false), "does not hold this schema");
		assertRefused(format(Parcel.class).idInHeader(true), "gave no GUID");
	}

	@Test
	void aJavaRecordEvolvesInAvroAndAGeneratedClassFindsTheSchemaThatItCameFrom() throws IOException {
		byte[] old = AvroFormat.of(client(), First.Item.class).serializer().serialize(this.topic, new First.Item(1));
		byte[] newer = AvroFormat.of(client(), Item.class).serializer().serialize(this.topic, new Item(2, "a", 3));

		assertThat(List.of(old, newer))
			.map((record) -> AvroFormat.of(client(), Item.class).deserializer().deserialize(this.topic, record))
			.containsExactly(new Item(1, null, 0), new Item(2, "a", 3));

		shop.avro.Order order = new shop.avro.Order(1L, "a", null, new BigDecimal("1.00"), Instant.EPOCH,
				shop.avro.Status.OPEN, List.of(), Map.of());
		AvroFormat<shop.avro.Order> given = AvroFormat.of(client(), shop.avro.Order.class)
			.schema(ConfluentVectors.json(Files.readString(Path.of("src/test/avro/order.avsc"))).toString());
		byte[] record = given.serializer().serialize(this.topic + "-orders", order);
		assertThat(AvroFormat.of(client(), shop.avro.Order.class)
			.register(false)
			.serializer()
			.serialize(this.topic + "-orders", order)).isEqualTo(record);
	}

	@Test
	void aProtobufClassIsRegisteredWithItsImportsAndReadAsJson() {
		Order order = Order.newBuilder().setId(7).setAddress(Address.newBuilder().setCity("Lyon")).build();
		Order.Line line = Order.Line.newBuilder().setSku("a").build();
		Serializer<Message> writer = ProtobufFormat.of(client(), Message.class).serializer();
		Deserializer<JsonNode> reader = ProtobufFormat.of(client(), JsonNode.class).deserializer();

		assertThat(reader.deserialize(this.topic, writer.serialize(this.topic, order)).at("/address/city").asText())
			.isEqualTo("Lyon");
		assertThat(reader.deserialize(this.topic, writer.serialize(this.topic, line)).get("sku").asText())
			.isEqualTo("a");
	}

	private static RegistryClient client() {
		return RegistryClient.builder(url).timeout(Duration.ofMinutes(1)).build();
	}

	private void assertRefused(JsonSchemaFormat<Parcel> format, String reason) {
		assertThatExceptionOfType(InvalidConfigurationException.class)
			.isThrownBy(() -> format.serializer().serialize(this.topic, Parcel.SEVEN))
			.withMessageContaining(reason);
	}

	private static <T> JsonSchemaFormat<T> format(Class<T> type) {
		return JsonSchemaFormat.of(client(), type);
	}

	private static int put(String path, String json) throws IOException, InterruptedException {
		return HttpClient.newBuilder()
			.version(HttpClient.Version.HTTP_1_1)
			.build()
			.send(HttpRequest.newBuilder(URI.create(url + path))
				.header("Content-Type", "application/json")
				.PUT(HttpRequest.BodyPublishers.ofString(json))
				.build(), HttpResponse.BodyHandlers.discarding())
			.statusCode();
	}

	record Item(long id, String name, int count) {
	}

	interface First {

		record Item(long id) {
		}

	}

}
