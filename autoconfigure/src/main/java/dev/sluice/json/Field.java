package dev.sluice.json;

import java.util.ArrayList;
import java.util.List;

import org.jspecify.annotations.Nullable;

/**
 * A compiled path that a processor can read through {@link JsonRecord}. It comes from
 * {@link ProcessorSetup} and belongs to that one chain.
 */
public sealed class Field permits OutputField {

	final JsonPath path;

	/** The wildcard in whose elements the steps start, or null for the record's root. */
	final @Nullable Wildcard wildcard;

	/** How many of the path's steps come before those of {@link #positions}. */
	final int firstStep;

	final int[] positions;

	final JsonPath.Kind[] kinds;

	/**
	 * Whether a record fails if the path meets another kind of value than it needs. It is
	 * set only while the chain is built.
	 */
	boolean refusesOtherShapes;

	/** Compiles the first steps of a path, which a message still names whole. */
	Field(JsonPath path, int length, @Nullable Wildcard wildcard, PathTree.Builder paths) {
		this.path = path;
		this.wildcard = wildcard;
		this.firstStep = path.prefix(length).elements().size();
		JsonPath own = path.prefix(length).suffix(this.firstStep);
		this.positions = paths.add(own);
		this.kinds = own.steps().stream().map(JsonPath.Step::kind).toArray(JsonPath.Kind[]::new);
	}

	void refuseOtherShapes() {
		this.refusesOtherShapes = true;
		if (this.wildcard != null) {
			this.wildcard.array().refuseOtherShapes();
		}
	}

	/** Lists the path's wildcards, the outermost first. */
	List<Wildcard> wildcards() {
		List<Wildcard> all = new ArrayList<>();
		for (Wildcard each = this.wildcard; each != null; each = each.array().wildcard) {
			all.add(0, each);
		}
		return all;
	}

	@Override
	public final String toString() {
		return this.path.text();
	}

}
