package dev.sluice.schema;

import java.util.Map;

import dev.sluice.schema.internal.SerdeSettings;
import dev.sluice.serde.ClusterIdAware;
import dev.sluice.serde.ClusterIdResolver;
import dev.sluice.serde.ConcurrentSerde;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.serialization.Serializer;
import org.jspecify.annotations.Nullable;

/**
 * Writes rows with the id of their schema, in Confluent's wire format. {@code null} stays
 * a tombstone.
 *
 * @param <T> the type of the rows
 */
public abstract class RegistrySerializer<T> implements Serializer<T>, ClusterIdAware, ConcurrentSerde {

	private final PerClientState<RecordWriter<T>> writer;

	/**
	 * Creates a serializer.
	 * @param format its options, or {@code null} to take them from {@link #configure}
	 */
	protected RegistrySerializer(@Nullable RegistryFormat<T, ?> format) {
		this.writer = new PerClientState<>((format != null) ? format.writers() : null);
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
	 * A serializer that a format created keeps its options, and takes only {@code isKey}.
	 */
	@Override
	public void configure(Map<String, ?> configs, boolean isKey) {
		this.writer.configure(isKey,
				() -> ConfluentSettings.format(new SerdeSettings(configs, isKey, true), this::formatFrom).writers());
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
