package dev.sluice.schema;

import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.Random;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import org.apache.kafka.common.errors.SerializationException;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.header.internals.RecordHeaders;
import org.apache.kafka.common.serialization.Deserializer;

import dev.sluice.serde.Format;
import dev.sluice.serde.JsonMapping;

import static org.assertj.core.api.Assertions.assertThat;

/**
 * Schemas and records that Confluent's Python serdes wrote, by
 * {@code confluent_vectors.py}.
 */
public final class ConfluentVectors {

	private final JsonNode records;

	/** Reads the vectors of one format, and adds their schemas to a registry. */
	public ConfluentVectors(String format, StubRegistry registry) {
		JsonNode vectors = json(new String(resource(format + "/confluent-vectors.json"), StandardCharsets.UTF_8));
		vectors.get("schemas").forEach((schema) -> registry.add("", "").setAll((ObjectNode) schema));
		this.records = vectors.get("records");
	}

	public byte[] value(String topic) {
		return HexFormat.of().parseHex(this.records.get(topic).get("value").asText());
	}

	public Headers headers(String topic) {
		JsonNode header = this.records.get(topic).path("header");
		return header.isMissingNode() ? new RecordHeaders()
				: new RecordHeaders().add("__value_schema_id", HexFormat.of().parseHex(header.asText()));
	}

	public <T> T read(Format<T> format, String topic) {
		return format.deserializer().deserialize(topic, headers(topic), value(topic));
	}

	/**
	 * Checks that a row is written with the very bytes and headers that Confluent wrote.
	 */
	public <T> void assertWrites(RegistryFormat<T, ?> format, String topic, T row) {
		Headers headers = new RecordHeaders();
		format.useLatest(true).idInHeader(headers(topic).iterator().hasNext());
		assertThat(format.serializer().serialize(topic, headers, row)).asHexString()
			.isEqualTo(HexFormat.of().withUpperCase().formatHex(value(topic)));
		assertThat(headers).isEqualTo(headers(topic));
	}

	/**
	 * Damages a record in many ways. Each is either read or refused as one bad record.
	 */
	public void assertDamageIsABadRecord(Format<?> format, String topic) {
		Deserializer<?> reader = format.deserializer();
		Random random = new Random(18);
		byte[] intact = value(topic);
		int refused = 0;
		for (int round = 0; round < 3000; round++) {
			byte[] damaged = Arrays.copyOf(intact,
					(round % 3 == 0) ? 6 + random.nextInt(intact.length) : intact.length);
			for (int changes = 1 + random.nextInt(3); changes > 0; changes--) {
				int start = 5 + random.nextInt(damaged.length - 5);
				int end = Math.min(damaged.length, start + ((round % 4 == 0) ? random.nextInt(10) : 1));
				Arrays.fill(damaged, start, end, (byte) ((end - start > 1) ? 0xFE : random.nextInt()));
			}
			try {
				reader.deserialize(topic, damaged);
			}
			catch (SerializationException ex) {
				assertThat(ex).hasNoCause();
				refused++;
			}
		}
		assertThat(refused).isBetween(500, 2999);
	}

	public static byte[] resource(String name) {
		try (InputStream content = ConfluentVectors.class.getResourceAsStream(name)) {
			return content.readAllBytes();
		}
		catch (IOException ex) {
			throw new UncheckedIOException(ex);
		}
	}

	public static JsonNode json(String text) {
		return JsonMapping.standard().codec(JsonNode.class).read(quoted(text).getBytes(StandardCharsets.UTF_8));
	}

	/** Turns the single quotes that keep JSON readable in a test into double quotes. */
	public static String quoted(String text) {
		return text.replace('\'', '"');
	}

}
