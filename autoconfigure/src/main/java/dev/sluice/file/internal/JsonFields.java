package dev.sluice.file.internal;

import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.stream.IntStream;
import java.util.stream.Stream;

import org.jspecify.annotations.Nullable;

import dev.sluice.serde.internal.EncodedName;
import dev.sluice.serde.internal.JsonSyntax;

/**
 * The top-level fields of a JSON object, as places in its text.
 */
final class JsonFields {

	/** {@link JsonSyntax} reads whole words, and stops at a zero byte. */
	static final int PADDING = 1 + Long.BYTES;

	/** The object's text, and some padding. */
	final byte[] text;

	/** For each field, where its name's content and its value start and end. */
	private int[] places = new int[64];

	private int count;

	private JsonFields(byte[] json) {
		this.text = Arrays.copyOf(json, json.length + PADDING);
	}

	/** Gives {@code null} for a text that is not one JSON object. */
	static @Nullable JsonFields tryParse(byte[] json) {
		JsonFields fields = new JsonFields(json);
		try {
			return (fields.scan() == json.length) ? fields : null;
		}
		catch (JsonSyntax.Malformed ex) {
			return null;
		}
	}

	/** Says whether a text is one JSON value of any kind. */
	static boolean isJson(byte[] json) {
		byte[] text = Arrays.copyOf(json, json.length + PADDING);
		try {
			return JsonSyntax.space(text, JsonSyntax.value(text, JsonSyntax.space(text, 0), 0)) == json.length;
		}
		catch (JsonSyntax.Malformed ex) {
			return false;
		}
	}

	private int scan() {
		int at = JsonSyntax.space(this.text, 0);
		if (this.text[at] != '{') {
			return -1;
		}
		at = JsonSyntax.space(this.text, at + 1);
		boolean more = this.text[at] != '}';
		while (more) {
			int name = JsonSyntax.quote(this.text, at);
			int afterName = JsonSyntax.value(this.text, at, 1);
			int value = JsonSyntax.colon(this.text, afterName);
			int end = JsonSyntax.value(this.text, value, 1);
			add(name, afterName - 1, value, end);
			at = JsonSyntax.space(this.text, end);
			more = this.text[at] == ',';
			at = more ? JsonSyntax.space(this.text, at + 1) : at;
		}
		return JsonSyntax.space(this.text, JsonSyntax.closing(this.text, at, '}'));
	}

	private void add(int name, int nameEnd, int value, int valueEnd) {
		int at = 4 * this.count++;
		if (at == this.places.length) {
			this.places = Arrays.copyOf(this.places, 2 * at);
		}
		this.places[at] = name;
		this.places[at + 1] = nameEnd;
		this.places[at + 2] = value;
		this.places[at + 3] = valueEnd;
	}

	int count() {
		return this.count;
	}

	String name(int field) {
		return JsonSyntax.content(this.text, this.places[4 * field] - 1, this.places[4 * field + 1] + 1);
	}

	Stream<String> names() {
		return IntStream.range(0, this.count).mapToObj(this::name);
	}

	/** Compares a name as it is spelled, up to its colon. */
	boolean isNamed(int field, EncodedName name) {
		return name.isAt(this.text, this.places[4 * field] - 1);
	}

	int start(int field) {
		return this.places[4 * field + 2];
	}

	int end(int field) {
		return this.places[4 * field + 3];
	}

	/** Gives the first byte of a value, which tells its kind. */
	byte kind(int field) {
		return this.text[start(field)];
	}

	boolean isArrayOfObjects(int field) {
		return kind(field) == '[' && this.text[JsonSyntax.space(this.text, start(field) + 1)] == '{';
	}

	/** Gives a string's content, nothing for null, and any other value as JSON. */
	String asText(int field) {
		return switch (kind(field)) {
			case '"' -> JsonSyntax.content(this.text, start(field), end(field));
			case 'n' -> "";
			default -> new String(this.text, start(field), end(field) - start(field), StandardCharsets.UTF_8);
		};
	}

}
