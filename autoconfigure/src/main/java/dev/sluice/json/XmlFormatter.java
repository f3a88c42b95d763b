package dev.sluice.json;

/**
 * Indents the XML in a text, by breaking the line between two tags that have only spaces
 * or tabs between them. Text next to a tag may be content, so it never gets a break.
 */
final class XmlFormatter {

	private XmlFormatter() {
	}

	static String format(String text, OutputLimit limit) {
		StringBuilder out = new StringBuilder(text.length() + text.length() / 2);
		int copied = 0;
		int depth = 0;
		int previousEnd = -1;
		int at = text.indexOf('<');
		while (at >= 0) {
			int end = endOfTag(text, at);
			if (end >= 0) {
				char kind = text.charAt(at + 1);
				boolean element = kind != '/' && kind != '!' && kind != '?';
				int indent = element ? depth : Math.max(depth - 1, 0);
				if (previousEnd >= 0 && onlyBlanks(text, previousEnd, at)) {
					Formatters.newLine(out.append(text, copied, at), indent, limit);
					copied = at;
				}
				if (kind == '/') {
					depth = indent;
				}
				else if (element && !text.startsWith("/>", end - 2)) {
					depth++;
				}
			}
			previousEnd = end;
			// The search never goes back over scanned text, to keep the time linear.
			at = text.indexOf('<', Math.abs(end));
		}
		return out.append(text, copied, text.length()).toString();
	}

	/**
	 * Returns the end of the tag that starts at a {@code <}, which is the end of the text
	 * if it is cut off. If it is no tag, returns the negated position at which that was
	 * found.
	 */
	private static int endOfTag(String text, int start) {
		if (text.startsWith("<!--", start)) {
			return after(text, "-->", start + 4);
		}
		if (text.startsWith("<![CDATA[", start)) {
			return after(text, "]]>", start);
		}
		if (text.startsWith("<?", start)) {
			return after(text, "?>", start + 2);
		}
		int name = (text.startsWith("</", start) || text.startsWith("<!", start)) ? start + 2 : start + 1;
		if (name == text.length()) {
			return (name == start + 2) ? name : -name;
		}
		if (!Character.isLetter(text.codePointAt(name)) && text.charAt(name) != '_') {
			return -name;
		}
		char previous = '<';
		int i = name;
		while (i < text.length()) {
			char c = text.charAt(i++);
			if (c == '>' || c == '<') {
				return (c == '>') ? i : -(i - 1);
			}
			if (previous == '=' && (c == '"' || c == '\'')) {
				i = after(text, (c == '"') ? "\"" : "'", i);
			}
			previous = (c > ' ') ? c : previous;
		}
		return i;
	}

	private static int after(String text, String closing, int from) {
		int at = text.indexOf(closing, from);
		return (at >= 0) ? at + closing.length() : text.length();
	}

	private static boolean onlyBlanks(String text, int start, int end) {
		for (int i = start; i < end; i++) {
			if (text.charAt(i) != ' ' && text.charAt(i) != '\t') {
				return false;
			}
		}
		return true;
	}

}
