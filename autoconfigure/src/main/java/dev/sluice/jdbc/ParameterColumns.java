package dev.sluice.jdbc;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

import org.jspecify.annotations.Nullable;

/**
 * Reads from a user's statement which column of its first table each parameter is
 * assigned to or compared with.
 */
final class ParameterColumns {

	private static final String NAME = "(?:`[^`]++`|\"[^\"]++\"|[\\w$]++)";

	private static final Pattern TABLE = Pattern
		.compile(
				"\\b(?:into|update(?:\\s++ignore)?|from)\\s++(" + NAME + "(?:\\." + NAME
						+ ")?)\\s*+(?:(?:\\(([^()]*+)\\))?\\s*+(values?\\s*+\\(|select\\b))?",
				Pattern.CASE_INSENSITIVE);

	private static final Pattern COMPARED = Pattern.compile("(" + NAME + ")\\s*+(?:=|<=>|<>|!=)\\s*+$");

	/** Texts, quoted names and comments hide the other tokens. */
	private static final Pattern TOKEN = Pattern.compile(
			"'(?:[^'\\\\]++|\\\\.)*+'|\"[^\"]*+\"|`[^`]*+`|/\\*.*?\\*/|-- [^\\n]*+|[?,()]|\\b(?:from|where|on)\\b",
			Pattern.CASE_INSENSITIVE | Pattern.DOTALL);

	private ParameterColumns() {
	}

	/** Returns the statement's first table as it is written there, if it has one. */
	static @Nullable String tableOf(String sql) {
		Matcher table = TABLE.matcher(sql);
		return table.find() ? table.group(1) : null;
	}

	/**
	 * Returns each parameter's column in lower case and without quotes, or an empty
	 * string where there is none.
	 * @param tableColumns all columns in order, for an insert that lists none
	 */
	static List<String> of(String sql, List<String> tableColumns) {
		List<String> columns = new ArrayList<>();
		Matcher table = TABLE.matcher(sql);
		if (!table.find()) {
			return columns;
		}
		List<String> inserted = (table.group(2) != null) ? List.of(table.group(2).split(",", -1)) : tableColumns;
		boolean inList = table.group(3) != null;
		int position = 0;
		int depth = 0;
		for (Matcher token = TOKEN.matcher(sql); token.find();) {
			boolean listed = inList && token.start() >= table.end();
			switch (token.group().toLowerCase(Locale.ROOT)) {
				case "(" -> depth += listed ? 1 : 0;
				case ")" -> inList &= !listed || --depth >= 0;
				case "from", "where", "on" -> inList &= !listed || depth > 0;
				case "," -> position += (listed && depth == 0) ? 1 : 0;
				case "?" -> {
					Matcher compared = COMPARED.matcher(sql).region(Math.max(0, token.start() - 200), token.start());
					String column = (listed && depth == 0 && position < inserted.size()) ? inserted.get(position)
							: (compared.find() ? compared.group(1) : "");
					columns.add(unquoted(column.strip()).toLowerCase(Locale.ROOT));
				}
				default -> {
				}
			}
		}
		return columns;
	}

	static String unquoted(String name) {
		return name.replace("`", "").replace("\"", "");
	}

}
