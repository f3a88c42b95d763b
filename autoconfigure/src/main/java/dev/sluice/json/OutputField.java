package dev.sluice.json;

/**
 * A compiled path in the output, which a processor can write, remove and read back.
 */
public final class OutputField extends Field {

	OutputField(JsonPath path, PathTree.Builder paths) {
		super(path, paths);
	}

}
