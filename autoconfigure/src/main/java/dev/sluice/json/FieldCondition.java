package dev.sluice.json;

import java.math.BigDecimal;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.function.BooleanSupplier;
import java.util.function.IntPredicate;
import java.util.function.Predicate;

import com.fasterxml.jackson.databind.node.JsonNodeType;
import org.jspecify.annotations.Nullable;

/**
 * The tests that {@code filter} and {@code route} make of one field. All that are given
 * must hold, and a missing field passes only {@code exists: false}. Of a path with
 * wildcards, any one value must pass them, or with {@code every} each value.
 */
final class FieldCondition {

	private final Options options;

	private final Field field;

	private final List<Predicate<JsonRecord>> tests = new ArrayList<>();

	private final boolean every;

	FieldCondition(ProcessorSetup setup) {
		this.options = setup.options();
		this.field = setup.reads(this.options.text("field"));
		if (this.options.has("exists")) {
			boolean exists = this.options.flag("exists", true);
			this.tests.add((record) -> record.exists(this.field) == exists);
		}
		if (this.options.has("equals")) {
			equalsOneOf(this.options.texts("equals"));
		}
		if (this.options.has("matches")) {
			Regex regex = Regex.compile(this.options.text("matches"));
			this.tests.add((record) -> {
				String text = record.text(this.field);
				return text != null && regex.isFoundIn(text);
			});
		}
		compare("greater_than", (order) -> order > 0);
		compare("at_least", (order) -> order >= 0);
		compare("less_than", (order) -> order < 0);
		compare("at_most", (order) -> order <= 0);
		this.every = this.field.wildcard != null && this.options.flag("every", false);
		if (this.tests.isEmpty()) {
			throw new TemplateException("it has no condition",
					"Add exists, equals, matches, greater_than, at_least, less_than or at_most");
		}
	}

	// Options are text, so the field's type decides: 7.0 equals 7, and "007" does not.
	private void equalsOneOf(List<String> wanted) {
		Set<String> texts = new HashSet<>(wanted);
		Set<BigDecimal> numbers = new TreeSet<>();
		wanted.stream().filter(NumberParser::isNumber).map(BigDecimal::new).forEach(numbers::add);
		this.tests.add((record) -> {
			JsonNodeType type = record.type(this.field);
			if (type == JsonNodeType.NUMBER) {
				return numbers.contains(record.number(this.field));
			}
			return texts.contains((type == JsonNodeType.NULL) ? "null" : record.text(this.field));
		});
	}

	private void compare(String option, IntPredicate order) {
		if (this.options.has(option)) {
			BigDecimal bound = this.options.number(option);
			this.tests.add((record) -> {
				BigDecimal number = record.number(this.field);
				return number != null && order.test(number.compareTo(bound));
			});
		}
	}

	/**
	 * Tests a record.
	 * @param record the record
	 * @param negate whether the result is turned round
	 * @return whether the condition holds
	 */
	boolean test(JsonRecord record, boolean negate) {
		RecordEditor editor = record.editor();
		if (this.field.wildcard == null) {
			boolean holds = allTestsPass(record) != negate;
			return refuseDoubt(holds, holds ? editor.outOfReach(this.field) : null);
		}
		Search search = new Search(record);
		boolean certain = Elements.anyMatch(editor, this.field, search);
		return refuseDoubt((search.found != this.every) != negate, certain ? null : search.doubt);
	}

	// A value that the path could not reach may be the very one to keep out.
	private static boolean refuseDoubt(boolean holds, @Nullable JsonRecordException doubt) {
		if (holds && doubt != null) {
			throw doubt;
		}
		return holds;
	}

	private boolean allTestsPass(JsonRecord record) {
		for (Predicate<JsonRecord> test : this.tests) {
			if (!test.test(record)) {
				return false;
			}
		}
		return true;
	}

	/** Looks for a value that decides: one that passes, or for "every" one that fails. */
	private final class Search implements BooleanSupplier {

		private final JsonRecord record;

		private boolean found;

		private @Nullable JsonRecordException doubt;

		Search(JsonRecord record) {
			this.record = record;
		}

		@Override
		public boolean getAsBoolean() {
			boolean decides = allTestsPass(this.record) != FieldCondition.this.every;
			this.found |= decides;
			if (!decides && this.doubt != null) {
				return false;
			}
			JsonRecordException outOfReach = this.record.editor().outOfReach(FieldCondition.this.field);
			this.doubt = (this.doubt != null) ? this.doubt : outOfReach;
			return decides && outOfReach == null;
		}

	}

}
