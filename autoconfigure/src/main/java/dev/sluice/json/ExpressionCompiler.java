package dev.sluice.json;

import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiPredicate;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import org.jspecify.annotations.Nullable;
import org.springframework.expression.spel.SpelNode;
import org.springframework.expression.spel.ast.CompoundExpression;
import org.springframework.expression.spel.ast.Elvis;
import org.springframework.expression.spel.ast.Indexer;
import org.springframework.expression.spel.ast.InlineList;
import org.springframework.expression.spel.ast.InlineMap;
import org.springframework.expression.spel.ast.Literal;
import org.springframework.expression.spel.ast.MethodReference;
import org.springframework.expression.spel.ast.OpAnd;
import org.springframework.expression.spel.ast.OpMinus;
import org.springframework.expression.spel.ast.OpOr;
import org.springframework.expression.spel.ast.Operator;
import org.springframework.expression.spel.ast.OperatorMatches;
import org.springframework.expression.spel.ast.OperatorNot;
import org.springframework.expression.spel.ast.Projection;
import org.springframework.expression.spel.ast.PropertyOrFieldReference;
import org.springframework.expression.spel.ast.Selection;
import org.springframework.expression.spel.ast.StringLiteral;
import org.springframework.expression.spel.ast.Ternary;
import org.springframework.expression.spel.ast.VariableReference;

import dev.sluice.json.JsonPath.Step;

/**
 * Turns SpEL's syntax tree into {@link Term}s. It knows a list of node types and refuses
 * all others, so no class, bean or Java method is within an expression's reach.
 */
final class ExpressionCompiler {

	private static final int MAX_DEPTH = 200;

	private final Fields fields;

	private final Function<JsonPath, Field> reads;

	private int depth;

	/** Takes the stage's fields, and the function that declares a read of the record. */
	ExpressionCompiler(Fields fields, Function<JsonPath, Field> reads) {
		this.fields = fields;
		this.reads = reads;
	}

	/** Compiles an expression whose names are the fields of the value at a path. */
	Term compile(String text, JsonPath self) {
		return compile(ExpressionParser.parse(text), new Unread(self, null, self.wildcards()));
	}

	private Term compile(SpelNode node, Operand self) {
		checkDepth(++this.depth);
		List<SpelNode> parts = (node instanceof CompoundExpression) ? children(node) : List.of(node);
		Operand value = start(parts.get(0), self);
		for (int i = 1; i < parts.size(); i++) {
			checkDepth(++this.depth);
			value = follow(value, parts.get(i), self);
		}
		this.depth -= parts.size();
		return term(value);
	}

	private static void checkDepth(int depth) {
		if (depth > MAX_DEPTH) {
			throw new TemplateException("it has more than " + MAX_DEPTH + " operations inside one another",
					"Compute its parts in fields of their own");
		}
	}

	private Operand start(SpelNode node, Operand self) {
		String name = (node instanceof VariableReference || node instanceof PropertyOrFieldReference)
				? node.toStringAST() : "";
		if (name.equals("#this")) {
			return self;
		}
		if (name.equals("#root") || name.equals("$")) {
			return new Unread(JsonPath.ROOT, null, 0);
		}
		if (node instanceof PropertyOrFieldReference || node instanceof Indexer || node instanceof Selection
				|| node instanceof Projection) {
			return follow(self, node, self);
		}
		return new Computed(operation(node, self), false);
	}

	/** Applies what follows a value: a name, an index, a selection or a call. */
	private Operand follow(Operand value, SpelNode node, Operand self) {
		if (node instanceof PropertyOrFieldReference property) {
			return member(value, Term.constant(TextNode.valueOf(property.getName())));
		}
		if (node instanceof Indexer && node.getChild(0).toStringAST().equals(ExpressionParser.EACH)) {
			if (value instanceof Unread array) {
				return new UnreadEach(elementOf(array));
			}
			Term array = term(value);
			return new Computed(
					isEach(value) ? Terms.flattened(array) : Terms.projection(array, Terms.elementOf(array)), true);
		}
		if (node instanceof Indexer) {
			return member(value, compile(node.getChild(0), self));
		}
		if (node instanceof Projection && value instanceof Unread array) {
			Unread element = elementOf(array);
			return new Computed(element.project(compile(node.getChild(0), element)), false);
		}
		Term target = term(value);
		if (node instanceof MethodReference method) {
			return new Computed(Functions.call(method.getName(),
					Stream.concat(Stream.of(target), arguments(node, self).stream()).toList()), false);
		}
		if (!(node instanceof Selection || node instanceof Projection)) {
			throw unsupported(node);
		}
		Term body = compile(node.getChild(0), new Computed(Terms.elementOf(target), false));
		if (node instanceof Projection) {
			return new Computed(Terms.projection(target, body), false);
		}
		Term selected = Terms.selection(target, body);
		char kind = node.toStringAST().charAt(0);
		return new Computed((kind == '?') ? selected : Terms.end(selected, kind == '^'), false);
	}

	private Operand member(Operand value, Term key) {
		Step step = key.constant() ? step(Objects.requireNonNull(key.sample())) : null;
		if (value instanceof Unread unread && step != null) {
			return unread.append(step);
		}
		if (value instanceof UnreadEach each && step != null) {
			return new UnreadEach(each.inElement().append(step));
		}
		Term container = term(value);
		if (!isEach(value)) {
			return new Computed(Terms.member(container, key, step), false);
		}
		if (step == null) {
			throw new TemplateException("it has a computed index after [*]", "Use a projection, like items.![..]");
		}
		return new Computed(Terms.projection(container, Terms.member(Terms.elementOf(container), key, step)), true);
	}

	private static Step step(JsonNode key) {
		if (key.isTextual()) {
			return Step.key(key.textValue());
		}
		int index = Values.whole(key, new WorkLimit(0));
		if (JsonPath.indexOf(String.valueOf(index)) < 0) {
			throw new TemplateException("it has the index " + index, "Count from 0, or write items[size(items) - 1]");
		}
		return new Step(String.valueOf(index), JsonPath.Kind.INDEX, false);
	}

	private Term operation(SpelNode node, Operand self) {
		if (node instanceof Literal literal) {
			return Term.constant(ExpressionParser.value(literal));
		}
		if (node instanceof MethodReference method) {
			return Functions.call(method.getName(), arguments(node, self));
		}
		if (node instanceof InlineList) {
			return Terms.array(arguments(node, self));
		}
		if (node instanceof InlineMap) {
			return object(node, self);
		}
		if (node instanceof Ternary) {
			List<Term> parts = arguments(node, self);
			return Terms.choice(parts.get(0), parts.get(1), parts.get(2));
		}
		if (node instanceof Elvis) {
			return Terms.orElse(compile(node.getChild(0), self), compile(node.getChild(1), self));
		}
		if (node instanceof OperatorNot) {
			return Terms.ofTest(Terms.test(compile(node.getChild(0), self)).negate());
		}
		if (node instanceof Operator operator) {
			return operator(operator, self);
		}
		throw unsupported(node);
	}

	private Term operator(Operator node, Operand self) {
		if (node instanceof OpAnd || node instanceof OpOr) {
			List<BiPredicate<JsonRecord, JsonNode>> tests = arguments(node, self).stream().map(Terms::test).toList();
			return Terms
				.ofTest((node instanceof OpAnd) ? tests.get(0).and(tests.get(1)) : tests.get(0).or(tests.get(1)));
		}
		if (node instanceof OperatorMatches) {
			if (!(node.getChild(1) instanceof StringLiteral pattern)) {
				throw new TemplateException("the pattern after matches is not fixed", "Write it in quotes");
			}
			return Operators.matches(ExpressionParser.value(pattern).asText())
				.call(List.of(compile(node.getChild(0), self)));
		}
		Operation operation = (node.getChildCount() == 2) ? Operators.binary(node.getOperatorName())
				: ((node instanceof OpMinus) ? Operators.NEGATE : null);
		if (operation == null) {
			throw unsupported(node);
		}
		return operation.call(arguments(node, self));
	}

	private Term object(SpelNode node, Operand self) {
		Map<String, Term> members = new LinkedHashMap<>();
		for (int i = 0; i < node.getChildCount(); i += 2) {
			SpelNode key = node.getChild(i);
			if (!(key instanceof Literal || key instanceof PropertyOrFieldReference)) {
				throw unsupported(key);
			}
			members.put((key instanceof Literal literal) ? ExpressionParser.value(literal).asText() : key.toStringAST(),
					compile(node.getChild(i + 1), self));
		}
		return Terms.object(members);
	}

	private List<Term> arguments(SpelNode node, Operand self) {
		List<Term> arguments = new ArrayList<>();
		for (SpelNode child : children(node)) {
			arguments.add(compile(child, self));
		}
		return arguments;
	}

	private static List<SpelNode> children(SpelNode node) {
		return IntStream.range(0, node.getChildCount()).mapToObj(node::getChild).toList();
	}

	private Term term(Operand value) {
		if (value instanceof UnreadEach each) {
			return each.inElement().project(term(each.inElement()));
		}
		return (value instanceof Unread unread) ? Terms.field(field(unread), unread.paired())
				: ((Computed) value).term();
	}

	private Field field(Unread value) {
		return (value.elements() != null) ? value.elements().field(value.path(), value.path().size())
				: this.reads.apply(value.path());
	}

	private Unread elementOf(Unread array) {
		return new Unread(array.path().append(Step.WILDCARD), this.fields.over(field(array)), array.paired());
	}

	private static boolean isEach(Operand value) {
		return value instanceof UnreadEach || (value instanceof Computed computed && computed.each());
	}

	private static TemplateException unsupported(SpelNode node) {
		return new TemplateException(node.toStringAST() + " is not allowed",
				"Use only the record's fields, operators and functions, and == to compare");
	}

	private sealed interface Operand {

	}

	/**
	 * A path that may still grow. Only the value at its end is read from the record.
	 *
	 * @param path the path
	 * @param elements its last wildcard, if that is one of the expression's own
	 * @param paired how many of its wildcards are those of the computed field
	 */
	private record Unread(JsonPath path, @Nullable Wildcard elements, int paired) implements Operand {

		Unread append(Step step) {
			return new Unread(this.path.append(step), this.elements, this.paired);
		}

		Term project(Term result) {
			return Terms.projection(Objects.requireNonNull(this.elements), result);
		}

	}

	/** The same after a wildcard: the values of the path in all elements. */
	private record UnreadEach(Unread inElement) implements Operand {
	}

	/** A value. After a wildcard, names and indexes apply to each of its elements. */
	private record Computed(Term term, boolean each) implements Operand {
	}

}
