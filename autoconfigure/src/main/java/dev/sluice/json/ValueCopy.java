package dev.sluice.json;

import org.jspecify.annotations.Nullable;

/**
 * A value that a write takes along, as the {@link LeakCheck} follows it.
 *
 * @param read the field that is read, which tells the input from the output
 * @param source the value's path, at or inside that field
 * @param target its path in the output
 * @param paired how many of the first wildcards stand for the same index in both paths
 * @param extent what of the value gets there
 */
record ValueCopy(Field read, JsonPath source, JsonPath target, int paired, Extent extent) {

	boolean readsOutput() {
		return this.read instanceof OutputField;
	}

	ValueCopy between(JsonPath source, JsonPath target) {
		return new ValueCopy(this.read, source, target, this.paired, this.extent);
	}

	/** Returns where the value at a place gets to, or null if it is not taken along. */
	@Nullable JsonPath destination(JsonPath place) {
		if (this.extent != Extent.CHANGED && this.source.mayContain(place)) {
			return place.relocated(this.source, this.target, this.paired);
		}
		return (this.extent != Extent.WHOLE && this.source.overlaps(place)) ? this.target : null;
	}

	/** Returns where the value at a place came from, or null if it is no copy. */
	@Nullable JsonPath origin(JsonPath place) {
		return (this.extent != Extent.CHANGED && this.target.mayContain(place))
				? place.relocated(this.target, this.source, this.paired) : null;
	}

	enum Extent {

		/** The value as it is. It is no copy of an object around it. */
		WHOLE,

		/** The value as it is, which also counts as a copy of an object around it. */
		PART,

		/** Something that is made from the value, and may give it away. */
		CHANGED

	}

}
