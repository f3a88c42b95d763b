package dev.sluice.json;

/**
 * A compiled path that a processor can read through {@link JsonRecord}. It comes from
 * {@link ProcessorSetup} and belongs to that one chain.
 */
public sealed class Field permits OutputField {

	final int[] positions;

	final JsonPath.Kind[] kinds;

	final JsonPath path;

	Field(JsonPath path, PathTree.Builder paths) {
		this.path = path;
		this.positions = paths.add(path);
		this.kinds = path.steps().stream().map(JsonPath.Step::kind).toArray(JsonPath.Kind[]::new);
	}

	@Override
	public final String toString() {
		return this.path.text();
	}

}
