package dev.sluice.schema;

import java.nio.ByteBuffer;
import java.util.Map;

import dev.sluice.schema.internal.SerdeSettings;
import dev.sluice.serde.ClusterIdAware;
import dev.sluice.serde.ClusterIdResolver;
import dev.sluice.serde.ConcurrentSerde;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.serialization.Deserializer;
import org.jspecify.annotations.Nullable;

/**
 * Reads rows whose schema is named by a prefix or a header, in Confluent's wire format.
 * {@code null} stays a tombstone.
 *
 * @param <T> the type of the rows
 */
public abstract class RegistryDeserializer<T> implements Deserializer<T>, ClusterIdAware, ConcurrentSerde {

	private final PerClientState<RecordReader<T>> reader;

	/**
	 * Creates a deserializer.
	 * @param format its options, or {@code null} to take them from {@link #configure}
	 */
	protected RegistryDeserializer(@Nullable RegistryFormat<T, ?> format) {
		this.reader = new PerClientState<>((format != null) ? format.readers() : null);
	}

	/**
	 * Creates the format from a client's settings. Those that all schema languages share
	 * are applied to it afterwards.
	 * @param registry the registry that the settings name
	 * @param settings the settings
	 * @return the format
	 */
	protected abstract RegistryFormat<T, ?> formatFrom(RegistryClient registry, SerdeSettings settings);

	/**
	 * A deserializer that a format created keeps its options, and takes only
	 * {@code isKey}.
	 */
	@Override
	public void configure(Map<String, ?> configs, boolean isKey) {
		this.reader.configure(isKey,
				() -> ConfluentSettings.format(new SerdeSettings(configs, isKey, false), this::formatFrom).readers());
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
