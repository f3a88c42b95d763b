package dev.sluice.json;

import org.jspecify.annotations.Nullable;

/**
 * A compiled path in the output, which a processor can write, remove and read back.
 */
public final class OutputField extends Field {

	OutputField(JsonPath path, int length, @Nullable Wildcard wildcard, PathTree.Builder paths) {
		super(path, length, wildcard, paths);
	}

}
