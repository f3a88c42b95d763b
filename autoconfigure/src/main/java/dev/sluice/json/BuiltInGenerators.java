package dev.sluice.json;

import java.util.List;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Predicate;

import org.jspecify.annotations.Nullable;

/**
 * The generators that every chain can use by name.
 */
final class BuiltInGenerators {

	static final Generator COPY_INPUT = threadSafe((setup) -> copy(setup, "$", "$"));

	static final Map<String, Generator> GENERATORS = Map.ofEntries(
			named("static_field", BuiltInGenerators::staticField), named("copy_field", BuiltInGenerators::copyField),
			named("copy_regex", BuiltInGenerators::copyRegex),
			named("pretty_json", (setup) -> format(setup, JsonFormatter::format)),
			named("pretty_xml", (setup) -> format(setup, XmlFormatter::format)), Map.entry("copy_input", COPY_INPUT),
			named("remove_field", BuiltInGenerators::removeField),
			named("rename_field", BuiltInGenerators::renameField), named("mask_field", BuiltInGenerators::maskField),
			named("filter", BuiltInGenerators::filter), named("route", BuiltInGenerators::route),
			named("set_key", BuiltInGenerators::setKey), named("set_header", BuiltInGenerators::setHeader),
			named("compute_field", BuiltInGenerators::computeField), named("split", Split::create),
			named("lookup", Lookup::new));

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
		return copy(setup, options.text("source_field"), options.text("target_field"));
	}

	private static Processor copy(ProcessorSetup setup, String sourcePath, String targetPath) {
		Field source = setup.reads(sourcePath);
		OutputField target = (source.path.size() == 0) ? setup.writes(targetPath) : setup.mayWrite(targetPath, false);
		setup.copies(source, target);
		return (record) -> record.copy(source, target);
	}

	private static Processor copyRegex(ProcessorSetup setup) {
		Regex regex = Regex.compile(setup.options().text("pattern"));
		int group = regex.group(setup.options().text("group", "0"));
		Field source = setup.reads(setup.options().text("source_field"));
		OutputField target = setup.mayWrite(setup.options().text("target_field"), true);
		requireOneValue(source, target.path);
		return (record) -> {
			String text = record.string(source);
			String match = (text != null) ? regex.firstMatch(text, group) : null;
			if (match != null) {
				record.set(target, match);
			}
		};
	}

	private static Processor format(ProcessorSetup setup, BiFunction<String, OutputLimit, String> formatter) {
		Field source = setup.reads(setup.options().text("source_field"));
		OutputField target = setup.mayWrite(setup.options().text("target_field"), true);
		requireOneValue(source, target.path);
		setup.copies(source, target);
		return (record) -> {
			String text = record.string(source);
			if (text != null) {
				record.set(target, formatter.apply(text, record.outputLimit()));
			}
		};
	}

	/** Refuses a source that has several values for each value of its target. */
	static void requireOneValue(Field source, JsonPath target) {
		if (source.path.wildcards() > target.wildcards()) {
			throw new TemplateException(source + " stands for several values, where it needs one",
					"Name one element, write to a field of each element, or split the array first");
		}
	}

	private static Processor computeField(ProcessorSetup setup) {
		JsonPath path = JsonPath.parse(setup.options().text("field"));
		Expression expression = new Expression(setup.options().text("expression"), setup, path.elements());
		OutputField target = expression.declareWrite(setup, path);
		return (record) -> expression.write(record, target);
	}

	private static Processor removeField(ProcessorSetup setup) {
		return EditedFields.edit(setup, (paths) -> {
			List<OutputField> fields = paths.stream().map(setup::removes).toList();
			return (record) -> fields.forEach(record::remove);
		});
	}

	private static Processor renameField(ProcessorSetup setup) {
		return setup.moves(setup.options().text("source_field"), setup.options().text("target_field"));
	}

	private static Processor maskField(ProcessorSetup setup) {
		return EditedFields.edit(setup, (paths) -> mask(setup, paths.stream().map(setup::edits).toList()));
	}

	private static Processor mask(ProcessorSetup setup, List<OutputField> fields) {
		String mask = setup.options().text("mask", "****");
		int keep = setup.options().integer("keep_last", 0);
		if (keep < 0) {
			throw new TemplateException("the option keep_last is negative", "Make it 0 or more");
		}
		if (!setup.options().flag("allow_copies", false)) {
			fields.forEach(setup::masks);
		}
		return (record) -> {
			for (OutputField field : fields) {
				switch (record.type(field)) {
					case MISSING, NULL -> {
					}
					case STRING, NUMBER -> record.set(field, (keep > 0) ? mask + last(record.text(field), keep) : mask);
					default -> record.set(field, mask);
				}
			}
		};
	}

	// A value that is no longer than the kept part would be shown whole,
	// so none of it is kept.
	private static String last(@Nullable String text, int count) {
		return (text == null || text.codePointCount(0, text.length()) <= count) ? ""
				: text.substring(text.offsetByCodePoints(text.length(), -count));
	}

	private static Processor filter(ProcessorSetup setup) {
		Predicate<JsonRecord> condition = Condition.of(setup);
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
		Predicate<JsonRecord> condition = Condition.of(setup);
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
		requireOneValue(source, JsonPath.ROOT);
		setup.setsKey();
		setup.exports(source, "the key");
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
		requireOneValue(source, JsonPath.ROOT);
		setup.exports(source, "the header " + name);
		return (record) -> {
			String value = record.text(source);
			if (value != null) {
				record.setHeader(name, value);
			}
		};
	}

	/**
	 * Requires exactly one of two options, and tells whether it is the first.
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
