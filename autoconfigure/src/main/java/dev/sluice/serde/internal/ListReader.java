package dev.sluice.serde.internal;

import java.util.ArrayList;
import java.util.List;

import dev.sluice.serde.JsonCodec;
import org.jspecify.annotations.Nullable;

/**
 * Reads arrays into an {@link ArrayList}.
 */
final class ListReader extends ValueReader {

	private final ValueReader elements;

	ListReader(JsonCodec<Object> mapper, ValueReader elements) {
		super(mapper, false);
		this.elements = elements;
	}

	@Override
	@Nullable Object read(Text text) {
		byte[] b = text.bytes;
		if (b[text.at] != '[') {
			return super.read(text);
		}
		List<Object> list = new ArrayList<>();
		for (boolean more = text.enter(']'); more; more = text.next(']')) {
			Object element = (b[text.at] != 'n') ? this.elements.read(text) : null;
			if (element == null) {
				// A mapper can be told to skip or refuse these.
				throw leftToTheMapper();
			}
			list.add(element);
		}
		return list;
	}

}
