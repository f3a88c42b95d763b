package dev.sluice.json;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Function;

/**
 * Reads the option "field" of a mask or a removal, which is a path or a list of them.
 */
final class EditedFields {

	/** A removal moves later elements up, so deeper paths and higher indexes go first. */
	private static final Comparator<JsonPath> SAFE_ORDER = Comparator.comparingInt(JsonPath::size)
		.thenComparingInt(JsonPath::lastIndex)
		.reversed()
		.thenComparing((path) -> path.elements().text());

	private EditedFields() {
	}

	/**
	 * Makes a processor that takes each path to mean a value as it was before.
	 * @param setup the setup
	 * @param edit makes the processor for paths that share one walk through an array
	 * @return the processor for all paths
	 */
	static Processor edit(ProcessorSetup setup, Function<List<String>, Processor> edit) {
		List<JsonPath> paths = outermost(setup.options().texts("field"));
		List<Processor> parts = new ArrayList<>();
		for (int start = 0, end = 1; start < paths.size(); end++) {
			if (end == paths.size() || !paths.get(end).elements().equals(paths.get(start).elements())) {
				List<String> group = paths.subList(start, end).stream().map(JsonPath::text).toList();
				parts.add(setup.forEachElement(() -> edit.apply(group)));
				start = end;
			}
		}
		return (parts.size() == 1) ? parts.get(0) : (record) -> parts.forEach((part) -> part.process(record));
	}

	/** Leaves out the paths that another one of them covers. */
	private static List<JsonPath> outermost(List<String> texts) {
		List<JsonPath> outermost = new ArrayList<>();
		for (String text : texts) {
			JsonPath path = EditPathParser.parse(text);
			if (outermost.stream().noneMatch((other) -> other.contains(path))) {
				outermost.removeIf(path::contains);
				outermost.forEach((other) -> refuseSameElement(other, path));
				outermost.add(path);
			}
		}
		if (outermost.isEmpty()) {
			throw new TemplateException("the option field is an empty list", "Give it at least one path");
		}
		outermost.sort(SAFE_ORDER);
		return outermost;
	}

	private static void refuseSameElement(JsonPath first, JsonPath second) {
		if (first.size() == second.size() && first.overlaps(second) && first.lastIndex() >= 0
				&& second.lastIndex() >= 0) {
			throw new TemplateException(first + " and " + second + " name one element twice",
					"Give each to a processor of its own");
		}
	}

}
