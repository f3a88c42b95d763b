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
		text.depth = JsonSyntax.deeper(text.depth);
		int i = JsonSyntax.space(b, text.at + 1);
		for (boolean more = b[i] != ']'; more;) {
			text.at = i;
			Object element = (b[i] != 'n') ? this.elements.read(text) : null;
			if (element == null) {
				// A mapper can be told to skip or refuse these.
				throw leftToTheMapper();
			}
			list.add(element);
			i = JsonSyntax.space(b, text.at);
			more = b[i] == ',';
			i = more ? JsonSyntax.space(b, i + 1) : i;
		}
		text.at = JsonSyntax.closing(b, i, ']');
		text.depth--;
		return list;
	}

}
