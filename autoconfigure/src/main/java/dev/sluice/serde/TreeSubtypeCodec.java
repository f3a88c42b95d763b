package dev.sluice.serde;

import java.util.Objects;

import org.jspecify.annotations.Nullable;

/**
 * Reads rows of a class such as {@code ObjectNode} with the codec of all trees. Jackson's
 * deserializers for those classes would not keep numbers exact.
 *
 * @param trees the codec of Jackson 2's or Jackson 3's {@code JsonNode}
 * @param type the class that a row must have
 */
record TreeSubtypeCodec(JsonCodec<Object> trees, Class<?> type) implements JsonCodec<Object> {

	@Override
	public @Nullable Object read(byte[] json, int offset, int length) {
		Object tree = Objects.requireNonNull(this.trees.read(json, offset, length));
		if (this.type.isInstance(tree)) {
			return tree;
		}
		String found = tree.getClass().getSimpleName();
		if (found.equals("NullNode")) {
			return null;
		}
		String wanted = this.type.getSimpleName();
		throw new JsonException("Cannot read " + wanted + " from JSON: the value does not fit " + wanted
				+ ": its class would be " + found, false);
	}

	@Override
	public byte[] write(Object value) {
		return this.trees.write(value);
	}

}
