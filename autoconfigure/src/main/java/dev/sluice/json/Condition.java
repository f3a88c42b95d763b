package dev.sluice.json;

import java.util.function.Predicate;

/**
 * What {@code filter} and {@code route} ask of a record: tests of a field, or an
 * expression.
 */
final class Condition {

	private Condition() {
	}

	static Predicate<JsonRecord> of(ProcessorSetup setup) {
		Options options = setup.options();
		if (!options.has("expression")) {
			FieldCondition condition = new FieldCondition(setup);
			boolean negate = options.flag("negate", false);
			return (record) -> condition.test(record, negate);
		}
		if (options.has("field")) {
			throw new TemplateException("it has both a field and an expression", "Give one of them");
		}
		Predicate<JsonRecord> test = new Expression(options.text("expression"), setup, JsonPath.ROOT).asCondition();
		return options.flag("negate", false) ? test.negate() : test;
	}

}
