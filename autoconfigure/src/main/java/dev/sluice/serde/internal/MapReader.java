package dev.sluice.serde.internal;

import java.util.LinkedHashMap;
import java.util.Map;

import dev.sluice.serde.JsonCodec;
import org.jspecify.annotations.Nullable;

/**
 * Reads objects into maps whose keys are strings.
 */
final class MapReader extends ValueReader {

	private final ValueReader values;

	MapReader(JsonCodec<Object> mapper, ValueReader values) {
		super(mapper, false);
		this.values = values;
	}

	@Override
	@Nullable Object read(Text text) {
		if (text.bytes[text.at] != '{') {
			return super.read(text);
		}
		Map<String, Object> map = new LinkedHashMap<>();
		for (boolean more = text.enter('}'); more; more = text.next('}')) {
			String key = TextReader.string(text);
			text.at = JsonSyntax.colon(text.bytes, text.at);
			map.put(key, this.values.readElement(text));
		}
		return map;
	}

}
