package dev.sluice.json;

import java.util.List;
import java.util.stream.Stream;

import com.fasterxml.jackson.databind.JsonNode;
import org.jspecify.annotations.Nullable;

/**
 * A compiled part of an expression. A missing value is JSON's null.
 *
 * @param evaluator computes its value
 * @param sample its value if it is constant, or else one of its type, with which the
 * terms around it are tried at start-up. It is null where the type is not known.
 * @param constant whether every record gives the sample
 * @param copies the values of the record that can get into its own, with their paths
 * there
 */
record Term(Evaluator evaluator, @Nullable JsonNode sample, boolean constant, List<ValueCopy> copies) {

	static Term constant(JsonNode value) {
		return new Term((record, element) -> value, value, true, List.of());
	}

	static Term variable(Evaluator evaluator, @Nullable JsonNode sample, Stream<ValueCopy> copies) {
		return new Term(evaluator, sample, false, copies.distinct().toList());
	}

	JsonNode evaluate(JsonRecord record, JsonNode element) {
		return this.evaluator.evaluate(record, element);
	}

	/** Returns the copies as they are in a container that has this value at a step. */
	Stream<ValueCopy> copiesBelow(JsonPath.Step step) {
		JsonPath place = JsonPath.ROOT.append(step);
		return this.copies.stream().map((copy) -> copy.between(copy.source(), place.append(copy.target())));
	}

	/** Returns the copies as they are in this value's member at a step. */
	Stream<ValueCopy> copiesIn(JsonPath.Step step) {
		// A selection renumbers the elements, so an index may mean any of them.
		JsonPath.Step any = (step.kind() == JsonPath.Kind.INDEX) ? JsonPath.Step.WILDCARD : step;
		return this.copies.stream().flatMap((copy) -> {
			if (copy.target().size() > 0) {
				return copy.target().step(0).meets(any)
						? Stream.of(copy.between(copy.source(), copy.target().suffix(1))) : Stream.empty();
			}
			return Stream.of((copy.extent() == ValueCopy.Extent.CHANGED) ? copy
					: copy.between(copy.source().append(any), JsonPath.ROOT));
		});
	}

	/** Returns the copies as they are in something that is computed from this value. */
	Stream<ValueCopy> copiesChanged() {
		return this.copies.stream()
			.map((copy) -> new ValueCopy(copy.read(), copy.source(), JsonPath.ROOT, copy.paired(),
					ValueCopy.Extent.CHANGED));
	}

	@FunctionalInterface
	interface Evaluator {

		/**
		 * Computes a value.
		 * @param record the record
		 * @param element the element that a selection or projection is looking at
		 * @return the value
		 */
		JsonNode evaluate(JsonRecord record, JsonNode element);

	}

}
