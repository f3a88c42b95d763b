package dev.sluice.json;

import java.math.BigDecimal;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;

import org.jspecify.annotations.Nullable;

/**
 * The options that a processor is given: texts, as their author typed them, and lists of
 * texts. Names match whatever their case, hyphens and underscores, so that
 * {@code source_field}, {@code source-field} and {@code SOURCEFIELD} are one. Every
 * method throws {@link TemplateException} for an option that is missing or malformed.
 */
public final class Options {

	private final Map<String, Map.Entry<String, Object>> given = new LinkedHashMap<>();

	private final Set<String> asked = new LinkedHashSet<>();

	/**
	 * Takes options.
	 * @param options by name. A value that is not a collection is converted to text.
	 */
	public Options(Map<String, ?> options) {
		options.forEach((name, value) -> {
			Map.Entry<String, Object> other = this.given.put(canonical(name), Map.entry(name, value));
			if (other != null) {
				throw new TemplateException(other.getKey() + " and " + name + " are the same option", "Remove one");
			}
		});
	}

	static String canonical(String name) {
		return name.replace("_", "").replace("-", "").toLowerCase(Locale.ROOT);
	}

	public boolean has(String name) {
		return value(name) != null;
	}

	public String text(String name) {
		return asText(name, required(name));
	}

	public String text(String name, String fallback) {
		return has(name) ? text(name) : fallback;
	}

	/**
	 * Reads a list.
	 * @param name the option
	 * @return its texts; a single text is a list of one
	 */
	public List<String> texts(String name) {
		return items(name).stream().map((item) -> asText(name, item)).toList();
	}

	public int integer(String name, int fallback) {
		return has(name) ? parse(name, "a whole number", Integer::valueOf) : fallback;
	}

	public BigDecimal number(String name) {
		return parse(name, "a number", BigDecimal::new);
	}

	public boolean flag(String name, boolean fallback) {
		return has(name) ? parse(name, "true or false", (text) -> switch (text.toLowerCase(Locale.ROOT)) {
			case "true", "yes", "on" -> true;
			case "false", "no", "off" -> false;
			default -> throw new IllegalArgumentException(text);
		}) : fallback;
	}

	/**
	 * Reads a list whose items have options of their own.
	 * @param name the option
	 * @return each item's options
	 */
	public List<Map<String, Object>> sections(String name) {
		if (required(name) instanceof String text && text.isEmpty()) {
			return List.of();
		}
		return items(name).stream().map((item) -> {
			if (!(item instanceof Map<?, ?> map)) {
				throw new TemplateException("an item of " + name + " has no options",
						"Write each item as \"- option: value\"");
			}
			Map<String, Object> section = new LinkedHashMap<>();
			map.forEach((key, value) -> section.put(key.toString(), value));
			return section;
		}).toList();
	}

	/** Refuses any option that has not been read. */
	public void refuseUnknown() {
		List<String> unknown = notAsked();
		if (!unknown.isEmpty()) {
			throw new TemplateException("the option " + unknown.get(0) + " is unknown",
					"Remove it, or use one of: " + String.join(", ", this.asked));
		}
	}

	private List<String> notAsked() {
		List<String> known = this.asked.stream().map(Options::canonical).toList();
		return this.given.values()
			.stream()
			.map(Map.Entry::getKey)
			.filter((name) -> !known.contains(canonical(name)))
			.toList();
	}

	<T> T parse(String name, String wanted, Function<String, T> parser) {
		String text = text(name);
		try {
			return parser.apply(text.strip());
		}
		catch (IllegalArgumentException ex) {
			throw new TemplateException("the option " + name + " is '" + text + "'", "Make it " + wanted);
		}
	}

	private Collection<?> items(String name) {
		Object value = required(name);
		return (value instanceof Collection<?> items) ? items : List.of(value);
	}

	private Object required(String name) {
		Object value = value(name);
		if (value == null) {
			List<String> others = notAsked();
			throw new TemplateException("the option " + name + " is missing",
					"Add it" + (others.isEmpty() ? "" : ", or check the spelling of: " + String.join(", ", others)));
		}
		return value;
	}

	private @Nullable Object value(String name) {
		this.asked.add(name);
		Map.Entry<String, Object> entry = this.given.get(canonical(name));
		return (entry != null) ? entry.getValue() : null;
	}

	private static String asText(String name, Object value) {
		if (value instanceof Collection || value instanceof Map) {
			throw new TemplateException("the option " + name + " is a list or a map, and must be text",
					"Put its value in quotes");
		}
		return value.toString();
	}

}
