package dev.sluice.serde.internal;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

import dev.sluice.serde.JsonCodec;
import org.jspecify.annotations.Nullable;

/**
 * Reads strings, and enum constants that the mapper has read before.
 */
final class TextReader extends ValueReader {

	private static final int MOST_CONSTANTS = 1000;

	private final @Nullable Map<String, Object> constants;

	TextReader(JsonCodec<Object> mapper, boolean isEnum) {
		super(mapper, false);
		this.constants = isEnum ? new ConcurrentHashMap<>() : null;
	}

	@Override
	@Nullable Object read(Text text) {
		int start = text.at;
		String string = (text.bytes[start] == '"') ? string(text) : null;
		if (string != null && this.constants == null) {
			return string;
		}
		Object constant = (string != null && this.constants != null) ? this.constants.get(string) : null;
		if (constant != null) {
			return constant;
		}
		text.at = start;
		constant = super.read(text);
		if (this.constants != null && string != null && constant != null && string.length() < 100
				&& this.constants.size() < MOST_CONSTANTS) {
			this.constants.put(string, constant);
		}
		return constant;
	}

	@SuppressWarnings("deprecation") // The bytes are ASCII, which this constructor copies
										// without a second look.
	static String string(Text text) {
		byte[] b = text.bytes;
		int content = JsonSyntax.quote(b, text.at);
		int plain = JsonSyntax.plain(b, content);
		if (b[plain] == '"') {
			text.at = plain + 1;
			return new String(b, 0, content, plain - content);
		}
		text.at = JsonSyntax.restOfString(b, plain);
		return JsonSyntax.content(b, content - 1, text.at);
	}

	/** Reads a name. One with an escape could not be recognized by its bytes. */
	static String name(Text text) {
		int start = text.at;
		String name = string(text);
		if (JsonSyntax.hasEscape(text.bytes, start, text.at)) {
			throw leftToTheMapper();
		}
		return name;
	}

}
