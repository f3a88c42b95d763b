package dev.sluice.schema;

import java.util.Map;

import dev.sluice.serde.ClusterIdAware;
import dev.sluice.serde.ClusterIdResolver;
import dev.sluice.serde.ConcurrentSerde;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.serialization.Serializer;
import org.jspecify.annotations.Nullable;

/**
 * Writes JSON with the id of its schema, in the bytes of Confluent's serializer.
 * {@code null} stays a tombstone, and a {@code byte[]} is taken to be JSON already. Make
 * one with {@link JsonSchemaFormat}, or name the class in a client's settings.
 *
 * @param <T> the type of the rows
 */
public final class JsonSchemaSerializer<T> implements Serializer<T>, ClusterIdAware, ConcurrentSerde {

	private final PerClient<RecordWriter<T>> writer;

	/**
	 * Makes a serializer that takes its settings from {@link #configure}, under
	 * Confluent's names.
	 */
	public JsonSchemaSerializer() {
		this(null);
	}

	JsonSchemaSerializer(PerClient.@Nullable Factory<RecordWriter<T>> factory) {
		this.writer = new PerClient<>(factory);
	}

	/**
	 * One that a {@link JsonSchemaFormat} made keeps its settings, and learns only
	 * whether it writes keys.
	 */
	@Override
	public void configure(Map<String, ?> configs, boolean isKey) {
		this.writer.configure(isKey, () -> new ConfluentSettings(configs, isKey).<T>format(Object.class).writers());
	}

	@Override
	public void setClusterIdResolver(ClusterIdResolver resolver) {
		this.writer.setResolver(resolver);
	}

	@Override
	public byte @Nullable [] serialize(String topic, @Nullable T data) {
		return serialize(topic, null, data);
	}

	@Override
	public byte @Nullable [] serialize(String topic, @Nullable Headers headers, @Nullable T data) {
		return (data != null) ? this.writer.get().write(topic, headers, data) : null;
	}

}
