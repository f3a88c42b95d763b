package dev.sluice.serde.internal;

import java.util.Collection;
import java.util.function.Supplier;

import dev.sluice.serde.JsonCodec;
import org.jspecify.annotations.Nullable;

/**
 * Reads arrays into lists and sets.
 */
final class CollectionReader extends ValueReader {

	private final Supplier<Collection<Object>> empty;

	private final ValueReader elements;

	CollectionReader(JsonCodec<Object> mapper, Supplier<Collection<Object>> empty, ValueReader elements) {
		super(mapper, false);
		this.empty = empty;
		this.elements = elements;
	}

	@Override
	@Nullable Object read(Text text) {
		if (text.bytes[text.at] != '[') {
			return super.read(text);
		}
		Collection<Object> collection = this.empty.get();
		for (boolean more = text.enter(']'); more; more = text.next(']')) {
			collection.add(this.elements.readElement(text));
		}
		return collection;
	}

}
