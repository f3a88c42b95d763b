package dev.sluice.json;

import java.util.List;
import java.util.Map;
import java.util.function.Function;

import org.jspecify.annotations.Nullable;

/**
 * The generators that every chain knows. They use nothing that a user's own cannot.
 */
final class BuiltInGenerators {

	static final Generator COPY_INPUT = threadSafe((setup) -> copy(setup.reads("$"), setup.writes("$")));

	static final Map<String, Generator> GENERATORS = Map.ofEntries(named("static_field", BuiltInGenerators::staticField),
			named("copy_field", BuiltInGenerators::copyField), named("copy_regex", BuiltInGenerators::copyRegex),
			named("pretty_json", (setup) -> convertString(setup, Formatters::prettyJson)),
			named("pretty_xml", (setup) -> convertString(setup, Formatters::prettyXml)),
			Map.entry("copy_input", COPY_INPUT), named("remove_field", BuiltInGenerators::removeField),
			named("rename_field", BuiltInGenerators::renameField), named("mask_field", BuiltInGenerators::maskField),
			named("filter", BuiltInGenerators::filter), named("route", BuiltInGenerators::route), named("set_key", BuiltInGenerators::setKey),
			named("set_header", BuiltInGenerators::setHeader));

	private BuiltInGenerators() {
	}

	private static Map.Entry<String, Generator> named(String name, Generator generator) {
		return Map.entry(name, threadSafe(generator));
	}

	private static Generator threadSafe(Generator generator) {
		return (setup) -> {
			setup.threadSafe();
			return generator.create(setup);
		};
	}

	private static Processor staticField(ProcessorSetup setup) {
		Options options = setup.options();
		String field = options.text("field");
		Constant value = either(options, "value", "json") ? Constant.ofString(options.text("value"))
				: Constant.ofJson(options.text("json"));
		OutputField target = setup.alwaysWrites(field, value);
		return (record) -> record.set(target, value);
	}

	private static Processor copyField(ProcessorSetup setup) {
		Options options = setup.options();
		return copy(setup.reads(options.text("source_field")), setup.writes(options.text("target_field")));
	}

	private static Processor copy(Field source, OutputField target) {
		return (record) -> record.copy(source, target);
	}

	private static Processor copyRegex(ProcessorSetup setup) {
		Regex regex = Regex.compile(setup.options().text("pattern"));
		int group = regex.group(setup.options().text("group", "0"));
		return convertString(setup, (text) -> regex.firstMatch(text, group));
	}

	private static Processor convertString(ProcessorSetup setup, Function<String, @Nullable String> converter) {
		Field source = setup.reads(setup.options().text("source_field"));
		OutputField target = setup.writesText(setup.options().text("target_field"));
		return (record) -> {
			String text = record.string(source);
			String converted = (text != null) ? converter.apply(text) : null;
			if (converted != null) {
				record.set(target, converted);
			}
		};
	}

	private static Processor removeField(ProcessorSetup setup) {
		List<OutputField> fields = setup.options().texts("field").stream().map(setup::removes).toList();
		return (record) -> fields.forEach(record::remove);
	}

	private static Processor renameField(ProcessorSetup setup) {
		OutputField source = setup.removes(setup.options().text("source_field"));
		OutputField target = setup.writes(setup.options().text("target_field"));
		return (record) -> record.move(source, target);
	}

	private static Processor maskField(ProcessorSetup setup) {
		List<OutputField> fields = setup.options().texts("field").stream().map(setup::edits).toList();
		String mask = setup.options().text("mask", "****");
		int keep = setup.options().integer("keep_last", 0);
		if (keep < 0) {
			throw new TemplateException("the option keep_last is negative", "Make it 0 or more");
		}
		return (record) -> {
			for (OutputField field : fields) {
				switch (record.type(field)) {
					case MISSING, NULL -> {
					}
					case OBJECT, ARRAY -> record.set(field, mask);
					default -> record.set(field, (keep > 0) ? mask + last(record.text(field), keep) : mask);
				}
			}
		};
	}

	// A value no longer than what is kept would be shown whole, so none of it is.
	private static String last(@Nullable String text, int count) {
		return (text == null || text.codePointCount(0, text.length()) <= count) ? ""
				: text.substring(text.offsetByCodePoints(text.length(), -count));
	}

	private static Processor filter(ProcessorSetup setup) {
		Condition condition = new Condition(setup);
		return (record) -> {
			if (!condition.test(record)) {
				record.drop();
			}
		};
	}

	private static Processor route(ProcessorSetup setup) {
		String topic = setup.options().text("topic");
		setup.routesTo(topic);
		boolean copy = setup.options().flag("copy", false);
		Condition condition = new Condition(setup);
		return (record) -> {
			if (copy && condition.test(record)) {
				record.copyTo(topic);
			}
			else if (!copy && !record.isRouted() && condition.test(record)) {
				record.routeTo(topic);
			}
		};
	}

	private static Processor setKey(ProcessorSetup setup) {
		Field source = setup.reads(setup.options().text("field"));
		setup.setsKey();
		return (record) -> {
			String key = record.text(source);
			if (key != null) {
				record.setKey(key);
			}
		};
	}

	private static Processor setHeader(ProcessorSetup setup) {
		Options options = setup.options();
		String name = options.text("name");
		if (either(options, "value", "field")) {
			String value = options.text("value");
			return (record) -> record.setHeader(name, value);
		}
		Field source = setup.reads(options.text("field"));
		return (record) -> {
			String value = record.text(source);
			if (value != null) {
				record.setHeader(name, value);
			}
		};
	}

	/**
	 * Tells whether it is the first of two options that is given. Exactly one must be.
	 */
	private static boolean either(Options options, String first, String second) {
		if (options.has(first) == options.has(second)) {
			throw new TemplateException("it has "
					+ (options.has(first) ? "both " + first + " and " : "neither " + first + " nor ") + second,
					"Give one of them");
		}
		return options.has(first);
	}

}
