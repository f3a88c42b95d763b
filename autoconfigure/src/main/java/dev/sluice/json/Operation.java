package dev.sluice.json;

import java.util.List;
import java.util.Objects;
import java.util.function.BiPredicate;
import java.util.stream.Stream;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.TextNode;
import org.jspecify.annotations.Nullable;

/**
 * An operator or a function of expressions, all of whose arguments are evaluated first.
 *
 * @param minArguments the fewest arguments that it takes
 * @param maxArguments the most
 * @param whenNull its result if an argument is null, or Java's null if it handles that
 * @param revealing whether its result can give away its arguments, which a test cannot
 * @param body computes the result
 */
record Operation(int minArguments, int maxArguments, @Nullable JsonNode whenNull, boolean revealing, Body body) {

	/** Stands for a value of unknown type, as it is both a string and a number. */
	private static final JsonNode ANY_SCALAR = TextNode.valueOf("1");

	static Operation value(int minArguments, int maxArguments, Body body) {
		return new Operation(minArguments, maxArguments, Values.NULL, true, body);
	}

	/** Makes a test, which null does not pass. */
	static Operation test(int arguments, BiPredicate<JsonNode[], WorkLimit> test) {
		return new Operation(arguments, arguments, BooleanNode.FALSE, false,
				(values, work) -> BooleanNode.valueOf(test.test(values, work)));
	}

	Operation ifNull(@Nullable JsonNode result) {
		return new Operation(this.minArguments, this.maxArguments, result, this.revealing, this.body);
	}

	/**
	 * Compiles a call. It is tried once with its constants and with samples of the other
	 * arguments, so a call that fails for every record fails here.
	 */
	Term call(List<Term> arguments) {
		JsonNode[] samples = arguments.stream()
			.map((argument) -> Objects.requireNonNullElse(argument.sample(), ANY_SCALAR))
			.toArray(JsonNode[]::new);
		JsonNode result = apply(samples, new WorkLimit(0));
		if (arguments.stream().allMatch(Term::constant)) {
			return Term.constant(result);
		}
		Term[] terms = arguments.toArray(Term[]::new);
		return Term.variable((record, element) -> {
			JsonNode[] values = new JsonNode[terms.length];
			for (int i = 0; i < terms.length; i++) {
				values[i] = terms[i].evaluate(record, element);
			}
			return apply(values, record.work());
		}, sampleLike(result), this.revealing ? arguments.stream().flatMap(Term::copiesChanged) : Stream.empty());
	}

	// A result that depends on the record must not be taken for zero, or for no number.
	private static @Nullable JsonNode sampleLike(JsonNode result) {
		return switch (result.getNodeType()) {
			case NUMBER, STRING -> ANY_SCALAR;
			case BOOLEAN -> result;
			case ARRAY -> JsonNodeFactory.instance.arrayNode();
			default -> null;
		};
	}

	private JsonNode apply(JsonNode[] values, WorkLimit work) {
		work.countSteps(1);
		for (JsonNode value : values) {
			if (value.isNull() && this.whenNull != null) {
				return this.whenNull;
			}
		}
		return this.body.apply(values, work);
	}

	@FunctionalInterface
	interface Body {

		JsonNode apply(JsonNode[] values, WorkLimit work);

	}

}
