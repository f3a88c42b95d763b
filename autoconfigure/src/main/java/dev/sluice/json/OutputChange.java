package dev.sluice.json;

import java.util.ArrayList;
import java.util.List;

import org.jspecify.annotations.Nullable;

/**
 * One thing that a processor does with values, as the {@link LeakCheck} sees it.
 */
sealed interface OutputChange {

	String processor();

	/** Lists where the value at a place of the output can have been before. */
	default List<JsonPath> origins(JsonPath after) {
		return List.of(after);
	}

	/** Lists where the value at a place of the output can be afterwards. */
	default List<JsonPath> destinations(JsonPath before) {
		return List.of(before);
	}

	/**
	 * A write, an edit or a removal.
	 *
	 * @param processor who makes it
	 * @param path where
	 * @param effect what becomes of the value that was there
	 * @param copies the values that it takes along
	 */
	record Write(String processor, JsonPath path, Effect effect, List<ValueCopy> copies) implements OutputChange {

		boolean copiesInput() {
			return this.path.size() == 0 && this.copies.stream().anyMatch((copy) -> copy.source().size() == 0);
		}

	}

	enum Effect {

		/** It stays in the records for which the write is skipped. */
		MAY_REPLACE,

		/** A new value takes its place. */
		REPLACES,

		/** It is masked, removed or protected in another way. */
		PROTECTS

	}

	/**
	 * The gap that a removal leaves, which the later elements of an array close.
	 *
	 * @param processor who makes it
	 * @param removed where
	 */
	record Gap(String processor, JsonPath removed) implements OutputChange {

		@Override
		public List<JsonPath> origins(JsonPath after) {
			return after.shifted(this.removed, 1);
		}

		@Override
		public List<JsonPath> destinations(JsonPath before) {
			return before.shifted(this.removed, -1);
		}

	}

	/**
	 * A copy to the key or a header.
	 *
	 * @param processor who makes it
	 * @param source what it copies
	 * @param target where to, in words
	 */
	record Export(String processor, Field source, String target) implements OutputChange {
	}

	/**
	 * A rename, or the move of each element by a split.
	 *
	 * @param processor who makes it
	 * @param source from where
	 * @param target to where
	 * @param renamed the field that a rename reads, or null for a split
	 */
	record Move(String processor, JsonPath source, JsonPath target, @Nullable Field renamed) implements OutputChange {

		boolean splits() {
			return this.renamed == null;
		}

		@Override
		public List<JsonPath> origins(JsonPath after) {
			return relocated(after, this.target, this.source, 1);
		}

		@Override
		public List<JsonPath> destinations(JsonPath before) {
			if (splits() && this.target.size() == 0 && !this.source.mayContain(before)) {
				// Only the elements go on.
				return this.source.overlaps(before) ? List.of(this.target) : List.of();
			}
			return relocated(before, this.source, this.target, -1);
		}

		private List<JsonPath> relocated(JsonPath place, JsonPath from, JsonPath to, int shift) {
			List<JsonPath> places = new ArrayList<>();
			if (from.mayContain(place)) {
				places.add(place.relocated(from, to, Math.min(from.wildcards(), to.wildcards())));
			}
			if (!from.contains(place)) {
				places.addAll(place.shifted(this.source, shift));
			}
			return places;
		}

		// The place of a renamed array element is taken by the next one.
		boolean empties(JsonPath path) {
			int last = this.source.size() - 1;
			if (splits()) {
				return last > 0 && this.source.prefix(last).contains(path);
			}
			return this.source.contains(path) && (last < 0 || this.source.step(last).kind() == JsonPath.Kind.KEY);
		}

	}

}
