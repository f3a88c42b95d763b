package dev.sluice.schema;

import java.nio.ByteBuffer;
import java.util.Map;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.serde.ClusterIdAware;
import dev.sluice.serde.ClusterIdResolver;
import dev.sluice.serde.ConcurrentSerde;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.serialization.Deserializer;
import org.jspecify.annotations.Nullable;

/**
 * Reads JSON whose schema is named by a prefix or a header, as one type: neither the
 * record nor its schema ever picks the class. Make one with {@link JsonSchemaFormat}, or
 * name the class in a client's settings.
 *
 * @param <T> the type of the rows; {@code byte[]} gives the JSON itself
 */
public final class JsonSchemaDeserializer<T> implements Deserializer<T>, ClusterIdAware, ConcurrentSerde {

	private final PerClient<RecordReader<T>> reader;

	/**
	 * Makes a deserializer that takes its settings from {@link #configure}, under
	 * Confluent's names. It gives {@link JsonNode} rows unless they name a type.
	 */
	public JsonSchemaDeserializer() {
		this(null);
	}

	JsonSchemaDeserializer(PerClient.@Nullable Factory<RecordReader<T>> factory) {
		this.reader = new PerClient<>(factory);
	}

	/**
	 * One that a {@link JsonSchemaFormat} made keeps its settings, and learns only
	 * whether it reads keys.
	 */
	@Override
	public void configure(Map<String, ?> configs, boolean isKey) {
		this.reader.configure(isKey, () -> {
			ConfluentSettings settings = new ConfluentSettings(configs, isKey);
			return settings.<T>format(settings.rowType()).readers();
		});
	}

	@Override
	public void setClusterIdResolver(ClusterIdResolver resolver) {
		this.reader.setResolver(resolver);
	}

	@Override
	public @Nullable T deserialize(String topic, byte @Nullable [] data) {
		return deserialize(topic, null, data);
	}

	@Override
	public @Nullable T deserialize(String topic, @Nullable Headers headers, byte @Nullable [] data) {
		return (data != null) ? this.reader.get().read(topic, headers, data, 0, data.length) : null;
	}

	@Override
	public @Nullable T deserialize(String topic, Headers headers, @Nullable ByteBuffer data) {
		if (data == null || !data.hasArray()) {
			return Deserializer.super.deserialize(topic, headers, data);
		}
		return this.reader.get()
			.read(topic, headers, data.array(), data.arrayOffset() + data.position(), data.remaining());
	}

}
