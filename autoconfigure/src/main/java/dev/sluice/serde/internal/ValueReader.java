package dev.sluice.serde.internal;

import java.nio.charset.StandardCharsets;
import java.util.Optional;

import dev.sluice.serde.JsonCodec;
import dev.sluice.serde.JsonException;
import org.jspecify.annotations.Nullable;

/**
 * Reads values of one type through the mapper. Subclasses read the commonest form of
 * their type themselves.
 */
class ValueReader {

	private final JsonCodec<Object> mapper;

	/** What {@code null} is read as, if that is the same whenever it is read. */
	private final @Nullable Object nullValue;

	private final boolean hasNullValue;

	ValueReader(JsonCodec<Object> mapper, boolean primitive) {
		this.mapper = mapper;
		Object value = null;
		boolean known;
		try {
			value = mapper.read("null".getBytes(StandardCharsets.UTF_8));
			known = value == null || primitive;
		}
		catch (JsonException ex) {
			known = false;
		}
		this.nullValue = value;
		this.hasNullValue = known;
	}

	/** Gives what the mapper makes of a text, if anything. */
	final Optional<Object> probe(String json) {
		try {
			return Optional.ofNullable(this.mapper.read(json.getBytes(StandardCharsets.UTF_8)));
		}
		catch (JsonException ex) {
			return Optional.empty();
		}
	}

	/** Reads the value at the text's position, and moves past it. */
	@Nullable Object read(Text text) {
		int start = text.at;
		text.at = JsonSyntax.value(text.bytes, start, text.depth);
		return (this.hasNullValue && text.bytes[start] == 'n') ? this.nullValue
				: this.mapper.read(text.bytes, start, text.at - start);
	}

	/** Reads an element of a collection, or a value of a map. */
	final Object readElement(Text text) {
		Object element = (text.bytes[text.at] != 'n') ? read(text) : null;
		if (element == null) {
			// A mapper can be told to skip or refuse these.
			throw leftToTheMapper();
		}
		return element;
	}

	/** Gives what a constructor gets for a property that the text lacks. */
	final @Nullable Object absent() {
		if (!this.hasNullValue) {
			throw leftToTheMapper();
		}
		return this.nullValue;
	}

	static RuntimeException leftToTheMapper() {
		return new JsonSyntax.Malformed("left to the mapper", -1);
	}

}
