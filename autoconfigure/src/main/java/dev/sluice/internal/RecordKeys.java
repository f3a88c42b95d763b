package dev.sluice.internal;

import java.nio.charset.StandardCharsets;
import java.util.UUID;
import java.util.function.Function;

import com.fasterxml.jackson.databind.JsonNode;
import org.jspecify.annotations.Nullable;

/**
 * Turns the keys that users give into the bytes of a record's key.
 */
public final class RecordKeys {

	private RecordKeys() {
	}

	/**
	 * Keeps bytes as they are, and writes text, numbers, UUIDs and enums as UTF-8 text.
	 * @param key the key, if there is one
	 * @param json writes any other key
	 * @return the bytes, or {@code null} for no key
	 */
	public static byte @Nullable [] toBytes(@Nullable Object key, Function<Object, byte[]> json) {
		if (key == null || key instanceof byte[]) {
			return (byte[]) key;
		}
		if (key instanceof JsonNode node && node.isValueNode()) {
			return node.isNull() ? null : node.asText().getBytes(StandardCharsets.UTF_8);
		}
		if (key instanceof JsonNode node && node.isMissingNode()) {
			return null;
		}
		boolean text = key instanceof CharSequence || key instanceof Number || key instanceof UUID
				|| key instanceof Enum<?>;
		return text ? key.toString().getBytes(StandardCharsets.UTF_8) : json.apply(key);
	}

}
