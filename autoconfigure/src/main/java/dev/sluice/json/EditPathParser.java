package dev.sluice.json;

import java.util.regex.Pattern;

import dev.sluice.json.JsonPath.Kind;
import dev.sluice.json.JsonPath.Step;

/**
 * Parses the path of a mask, a removal or another edit. An edit skips a missing field, so
 * a path that is read differently than its author meant would let the value through
 * unnoticed. A key that looks like path syntax must therefore be quoted.
 */
final class EditPathParser {

	/**
	 * Wildcards, list separators, quotes, invisible characters, outer spaces and the
	 * indexes of other path languages.
	 */
	private static final Pattern SUSPICIOUS_KEY = Pattern
		.compile("[*?,;|{}'\"`\\\\\\p{Pi}\\p{Pf}\\p{C}\\p{Z}&&[^ ]]|^ | $| \\$|->|^(?:#|-\\d+|0\\d+)$");

	private static final Pattern SEPARATOR = Pattern.compile("[./\\[\\]]");

	private EditPathParser() {
	}

	static JsonPath parse(String text) {
		JsonPath path = JsonPath.parse(text);
		if (!text.startsWith("$")) {
			if (SEPARATOR.matcher(text).find() || SUSPICIOUS_KEY.matcher(text).find()) {
				throw new TemplateException(
						"the path " + text + " has no $, so it names one top-level key, but it looks like more",
						"Write " + nestedSpelling(text) + " for a nested field, or $" + JsonPath.quoted(text)
								+ " for the key with exactly that name" + wildcardAdvice(text));
			}
			return path;
		}
		for (Step step : path.steps()) {
			if (!step.quoted() && step.kind() == Kind.KEY && SUSPICIOUS_KEY.matcher(step.name()).find()) {
				throw new TemplateException(
						"the path " + text + " has the key '" + step.name() + "', which looks like a mistake",
						"Give several paths as a list, or write " + JsonPath.quoted(step.name())
								+ " for the key with exactly that name" + wildcardAdvice(text));
			}
		}
		return path;
	}

	private static String nestedSpelling(String text) {
		String dotted = text.strip().replace("->", ".").replace('/', '.').replaceFirst("^[$@]?\\.+", "");
		return (dotted.startsWith("[") ? "$" : "$.") + dotted;
	}

	private static String wildcardAdvice(String text) {
		return text.contains("*") ? ". The only wildcard is [*], for each element of an array" : "";
	}

}
