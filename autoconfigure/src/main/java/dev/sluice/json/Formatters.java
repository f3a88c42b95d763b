package dev.sluice.json;

/**
 * Makes log lines readable: text with JSON or XML somewhere inside, perhaps cut off. Both
 * functions accept any text, take time in proportion to it, keep the text around the
 * markup, indent by two spaces, and change nothing but white space between tokens.
 */
public final class Formatters {

	/**
	 * Deeper levels stay on one line, or the output would grow with the depth squared.
	 */
	static final int MAX_INDENT = 100;

	private static final String LINE = "\n" + "  ".repeat(MAX_INDENT);

	private Formatters() {
	}

	public static String prettyJson(String text) {
		return JsonFormatter.format(text, OutputLimit.NONE);
	}

	public static String prettyXml(String text) {
		return XmlFormatter.format(text, OutputLimit.NONE);
	}

	static void newLine(StringBuilder out, int depth, OutputLimit limit) {
		limit.check(out.length());
		if (depth <= MAX_INDENT) {
			out.append(LINE, 0, 1 + 2 * depth);
		}
	}

}
