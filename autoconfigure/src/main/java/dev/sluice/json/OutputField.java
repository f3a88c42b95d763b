package dev.sluice.json;

/**
 * A compiled path in the output, which a processor can write, remove and read back.
 */
public final class OutputField extends Field {

	/**
	 * Whether a record fails if the path meets another kind of value than it needs. It is
	 * set only while the chain is built.
	 */
	boolean refusesOtherShapes;

	OutputField(JsonPath path, PathTree.Builder paths, boolean refusesOtherShapes) {
		super(path, paths);
		this.refusesOtherShapes = refusesOtherShapes;
	}

}
