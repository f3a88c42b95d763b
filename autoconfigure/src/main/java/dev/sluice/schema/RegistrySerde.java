package dev.sluice.schema;

import java.util.Map;

import dev.sluice.serde.ClusterIdAware;
import dev.sluice.serde.ClusterIdResolver;
import org.apache.kafka.common.serialization.Serde;

/**
 * A Schema Registry serializer with its deserializer, for Kafka Streams.
 *
 * @param <T> the type of the rows
 * @param <S> the serializer
 * @param <D> the deserializer
 */
public abstract class RegistrySerde<T, S extends RegistrySerializer<T>, D extends RegistryDeserializer<T>>
		implements Serde<T>, ClusterIdAware {

	private final S serializer;

	private final D deserializer;

	protected RegistrySerde(S serializer, D deserializer) {
		this.serializer = serializer;
		this.deserializer = deserializer;
	}

	@Override
	public void configure(Map<String, ?> configs, boolean isKey) {
		this.serializer.configure(configs, isKey);
		this.deserializer.configure(configs, isKey);
	}

	@Override
	public void setClusterIdResolver(ClusterIdResolver resolver) {
		this.serializer.setClusterIdResolver(resolver);
		this.deserializer.setClusterIdResolver(resolver);
	}

	@Override
	public S serializer() {
		return this.serializer;
	}

	@Override
	public D deserializer() {
		return this.deserializer;
	}

}
