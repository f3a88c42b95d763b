package dev.sluice.json;

import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiPredicate;
import java.util.function.Function;
import java.util.stream.Stream;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.DecimalNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.JsonNodeType;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import org.jspecify.annotations.Nullable;

import dev.sluice.json.JsonPath.Step;

/**
 * Builds the terms that choose between values, look into them or put them together.
 */
final class Terms {

	private static final JsonNodeFactory NODES = JsonNodeFactory.instance;

	private static final JsonNode SOME_ARRAY = NODES.arrayNode();

	private Terms() {
	}

	/** Reads a field. A path that meets another kind of value fails the record. */
	static Term field(Field field, int paired) {
		ValueCopy copy = new ValueCopy(field, field.path, JsonPath.ROOT, paired, ValueCopy.Extent.PART);
		return Term.variable((record, element) -> read(record, field), null, Stream.of(copy));
	}

	private static JsonNode read(JsonRecord record, Field field) {
		RecordEditor editor = record.editor();
		PathValue value = editor.find(field, "read");
		if (value == null) {
			return Values.NULL;
		}
		record.work().countText(value.end - value.start);
		return switch (editor.typeOf(value)) {
			case NUMBER -> DecimalNode.valueOf(NumberParser.parse(editor.buffer, value.start, value.end, field));
			case STRING -> TextNode.valueOf(editor.buffer.string(value.start, value.end));
			default -> record.parse(value);
		};
	}

	/** Returns a term as a test, which null does not pass. */
	static BiPredicate<JsonRecord, JsonNode> test(Term term) {
		Values.isTrue(Objects.requireNonNullElse(term.sample(), Values.NULL));
		return (record, element) -> {
			record.work().countSteps(1);
			return Values.isTrue(term.evaluate(record, element));
		};
	}

	static Term ofTest(BiPredicate<JsonRecord, JsonNode> test) {
		return Term.variable((record, element) -> BooleanNode.valueOf(test.test(record, element)), BooleanNode.TRUE,
				Stream.empty());
	}

	static Term choice(Term condition, Term ifTrue, Term ifFalse) {
		BiPredicate<JsonRecord, JsonNode> test = test(condition);
		return either((record, element) -> (test.test(record, element) ? ifTrue : ifFalse).evaluate(record, element),
				ifTrue, ifFalse);
	}

	/** As in SpEL, the empty string gives way to the fallback too. */
	static Term orElse(Term first, Term fallback) {
		return either((record, element) -> {
			record.work().countSteps(1);
			JsonNode value = first.evaluate(record, element);
			return (value.isNull() || "".equals(value.textValue())) ? fallback.evaluate(record, element) : value;
		}, first, fallback);
	}

	private static Term either(Term.Evaluator evaluator, Term first, Term second) {
		return Term.variable(evaluator, null, Stream.concat(first.copies().stream(), second.copies().stream()));
	}

	static Term array(List<Term> elements) {
		return assemble(elements, (values) -> NODES.arrayNode(values.size()).addAll(values),
				elements.stream().flatMap((element) -> element.copiesBelow(Step.WILDCARD)));
	}

	static Term object(Map<String, Term> members) {
		List<String> keys = List.copyOf(members.keySet());
		return assemble(List.copyOf(members.values()), (values) -> {
			ObjectNode object = NODES.objectNode();
			for (int i = 0; i < keys.size(); i++) {
				object.set(keys.get(i), values.get(i));
			}
			return object;
		}, members.entrySet().stream().flatMap((member) -> member.getValue().copiesBelow(Step.key(member.getKey()))));
	}

	private static Term assemble(List<Term> parts, Function<List<JsonNode>, JsonNode> assembly,
			Stream<ValueCopy> copies) {
		if (parts.stream().allMatch(Term::constant)) {
			return Term
				.constant(assembly.apply(parts.stream().map((part) -> Objects.requireNonNull(part.sample())).toList()));
		}
		return Term.variable((record, element) -> {
			record.work().countSteps((parts.size() + 1L) * WorkLimit.ELEMENT_STEPS);
			return assembly.apply(parts.stream().map((part) -> part.evaluate(record, element)).toList());
		}, assembly.apply(Collections.nCopies(parts.size(), Values.NULL)), copies);
	}

	/** Looks into a value. The step is the key's, if that is known at start-up. */
	static Term member(Term container, Term key, @Nullable Step step) {
		return Term.variable(
				(record, element) -> Objects.requireNonNullElse(Values.member(container.evaluate(record, element),
						key.evaluate(record, element), record.work()), Values.NULL),
				null, (step != null) ? container.copiesIn(step)
						: Stream.concat(container.copiesIn(Step.WILDCARD), container.copiesChanged()));
	}

	/** Returns the term that stands for the element in a selection or a projection. */
	static Term elementOf(Term array) {
		return Term.variable((record, element) -> element, null, array.copiesIn(Step.WILDCARD));
	}

	static Term selection(Term array, Term condition) {
		BiPredicate<JsonRecord, JsonNode> test = test(condition);
		return collect(array, elementOf(array), (record, element, results) -> {
			if (test.test(record, element)) {
				results.add(element);
			}
		});
	}

	/** Returns the first or the last element of an array, or null. */
	static Term end(Term array, boolean first) {
		return Term.variable((record, element) -> {
			JsonNode all = array.evaluate(record, element);
			return all.isEmpty() ? Values.NULL : all.get(first ? 0 : all.size() - 1);
		}, null, array.copiesIn(Step.WILDCARD));
	}

	static Term projection(Term array, Term result) {
		return collect(array, result, (record, element, results) -> results.add(result.evaluate(record, element)));
	}

	/** Projects an array of the record straight from its bytes, without a tree of it. */
	static Term projection(Wildcard elements, Term result) {
		return Term.variable((record, outer) -> {
			RecordEditor editor = record.editor();
			PathValue array = editor.find(elements.array(), "read");
			if (array == null || editor.typeOf(array) != JsonNodeType.ARRAY) {
				JsonNode other = read(record, elements.array());
				return other.isNull() ? other : Values.array(other);
			}
			record.work().countText(array.end - array.start);
			ArrayNode results = NODES.arrayNode();
			ElementCursor cursor = editor.cursor(elements);
			cursor.start(array);
			while (cursor.advance()) {
				record.work().countSteps(WorkLimit.ELEMENT_STEPS);
				results.add(result.evaluate(record, outer));
			}
			cursor.stop();
			return results;
		}, SOME_ARRAY, result.copiesBelow(Step.WILDCARD));
	}

	/** Joins an array's arrays into one. */
	static Term flattened(Term arrays) {
		return collect(arrays, elementOf(elementOf(arrays)), (record, element, results) -> {
			if (!element.isNull()) {
				record.work().countSteps(element.size());
				Values.array(element).forEach(results::add);
			}
		});
	}

	private static Term collect(Term array, Term result, Collector collector) {
		if (array.sample() != null && !array.sample().isNull()) {
			Values.array(array.sample());
		}
		return Term.variable((record, outer) -> {
			JsonNode elements = array.evaluate(record, outer);
			if (elements.isNull()) {
				return elements;
			}
			record.work().countSteps((Values.array(elements).size() + 1L) * WorkLimit.ELEMENT_STEPS);
			ArrayNode results = NODES.arrayNode();
			for (JsonNode element : elements) {
				collector.add(record, element, results);
			}
			return results;
		}, SOME_ARRAY, result.copiesBelow(Step.WILDCARD));
	}

	private interface Collector {

		void add(JsonRecord record, JsonNode element, ArrayNode results);

	}

}
