package dev.sluice.kafka.internal;

import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.List;
import java.util.Map;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import org.apache.kafka.common.errors.SerializationException;
import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.serialization.Serializer;
import org.jspecify.annotations.Nullable;

import dev.sluice.flow.InvalidRowException;
import dev.sluice.serde.ClusterIdAware;
import dev.sluice.serde.ClusterIdResolver;
import dev.sluice.serde.ClusterIds;
import dev.sluice.serde.ConcurrentSerde;
import dev.sluice.serde.JsonException;
import dev.sluice.serde.JsonMapping;

/**
 * Encodes plain keys, which are text or JSON, in a format. A destination applies it to
 * every key.
 */
public final class PlainKeySerializer implements Serializer<String>, ClusterIdAware {

	private final Serializer<JsonNode> delegate;

	public PlainKeySerializer(Serializer<JsonNode> delegate) {
		this.delegate = delegate;
	}

	boolean isConcurrent() {
		return this.delegate instanceof ConcurrentSerde;
	}

	/** Refuses a key that is encoded already, and would be encoded a second time. */
	static void requirePlain(byte[] key, String text, Headers headers) {
		if (text.startsWith("\0") || !Arrays.equals(key, text.getBytes(StandardCharsets.UTF_8))
				|| headers.lastHeader(PlainKeyDeserializer.SCHEMA_ID_HEADER) != null) {
			throw new InvalidRowException(
					"The key is neither text nor JSON, so it cannot be written in the key format. "
							+ "Give the source a key format too, or give the destination none");
		}
	}

	@Override
	public byte @Nullable [] serialize(String topic, @Nullable String key) {
		return serialize(topic, HeaderLists.toKafka(List.of()), key);
	}

	@Override
	public byte @Nullable [] serialize(String topic, Headers headers, @Nullable String key) {
		try {
			return (key != null) ? encode(topic, headers, key) : null;
		}
		catch (RuntimeException ex) {
			throw SerdeFailures.explainForKey(this.delegate, ex);
		}
	}

	// Only the schema knows whether the text 7 or {"id":7} stands for a string. The
	// likelier meaning is tried first.
	private byte[] encode(String topic, Headers headers, String key) {
		boolean jsonFirst = key.startsWith("{") || key.startsWith("[");
		try {
			return this.delegate.serialize(topic, headers, jsonFirst ? parse(key) : TextNode.valueOf(key));
		}
		catch (SerializationException first) {
			try {
				return this.delegate.serialize(topic, headers, jsonFirst ? TextNode.valueOf(key) : parse(key));
			}
			catch (SerializationException second) {
				throw first;
			}
		}
	}

	/** Returns the JSON value that a key spells, or else its text. */
	private static JsonNode parse(String key) {
		try {
			JsonNode json = JsonMapping.standard().codec(JsonNode.class).read(key.getBytes(StandardCharsets.UTF_8));
			return (json != null && !json.isNull()) ? json : TextNode.valueOf(key);
		}
		catch (JsonException ex) {
			return TextNode.valueOf(key);
		}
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
