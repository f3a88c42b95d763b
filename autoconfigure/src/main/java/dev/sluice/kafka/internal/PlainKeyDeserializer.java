package dev.sluice.kafka.internal;

import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Map;

import com.fasterxml.jackson.databind.JsonNode;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.serialization.Deserializer;
import org.jspecify.annotations.Nullable;

import dev.sluice.flow.Message;
import dev.sluice.serde.ClusterIdAware;
import dev.sluice.serde.ClusterIdResolver;
import dev.sluice.serde.ClusterIds;
import dev.sluice.serde.ConcurrentSerde;
import dev.sluice.serde.JsonMapping;

/**
 * Decodes keys that have a format into plain keys: a string is its text, and any other
 * value its JSON. A source applies it to every record.
 */
public final class PlainKeyDeserializer implements Deserializer<String>, ClusterIdAware {

	static final String SCHEMA_ID_HEADER = "__key_schema_id";

	private final Deserializer<JsonNode> delegate;

	public PlainKeyDeserializer(Deserializer<JsonNode> delegate) {
		this.delegate = delegate;
	}

	boolean isConcurrent() {
		return this.delegate instanceof ConcurrentSerde;
	}

	Message<byte[]> withPlainKey(Message<byte[]> record) {
		String key = deserialize(record.origin().topic(), HeaderLists.toKafka(record.headers()), record.keyBytes());
		return (record.headers().isEmpty() ? record : record.withoutHeader(SCHEMA_ID_HEADER)).withKey(key);
	}

	@Override
	public @Nullable String deserialize(String topic, byte @Nullable [] data) {
		return deserialize(topic, HeaderLists.toKafka(List.of()), data);
	}

	@Override
	public @Nullable String deserialize(String topic, Headers headers, byte @Nullable [] data) {
		JsonNode key;
		try {
			key = (data != null) ? this.delegate.deserialize(topic, headers, data) : null;
		}
		catch (RuntimeException ex) {
			throw SerdeFailures.explainForKey(this.delegate, ex);
		}
		if (key == null || key.isNull()) {
			return null;
		}
		return key.isTextual() ? key.textValue()
				: new String(JsonMapping.standard().codec(JsonNode.class).write(key), StandardCharsets.UTF_8);
	}

	@Override
	public void configure(Map<String, ?> configs, boolean isKey) {
		this.delegate.configure(configs, isKey);
	}

	@Override
	public void setClusterIdResolver(ClusterIdResolver resolver) {
		ClusterIds.handTo(this.delegate, resolver);
	}

	@Override
	public void close() {
		this.delegate.close();
	}

}
