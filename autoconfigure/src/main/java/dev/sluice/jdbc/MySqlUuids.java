package dev.sluice.jdbc;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.BitSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/**
 * Converts the UUIDs of a user's statement for MySQL and MariaDB, whose drivers would
 * store them as serialized Java objects. A UUID becomes its 16 bytes where the statement
 * assigns it to a binary column or compares it with one, and its text anywhere else.
 */
final class MySqlUuids {

	private static final String NAME = "(?:`[^`]++`|[\\w$]++)";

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

	private final BitSet binaryParameters = new BitSet();

	MySqlUuids(Connection connection, String sql) throws SQLException {
		Matcher table = TABLE.matcher(sql);
		if (!table.find()) {
			return;
		}
		Map<String, Boolean> binary = binaryColumns(connection, table.group(1));
		List<String> inserted = (table.group(2) != null) ? List.of(table.group(2).split(",", -1))
				: List.copyOf(binary.keySet());
		boolean inList = table.group(3) != null;
		int parameter = 0;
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
					this.binaryParameters.set(parameter++,
							binary.getOrDefault(column.strip().replace("`", "").toLowerCase(Locale.ROOT), false));
				}
				default -> {
				}
			}
		}
	}

	/** Says for each of the table's columns, in order, whether it is binary. */
	private static Map<String, Boolean> binaryColumns(Connection connection, String table) throws SQLException {
		Map<String, Boolean> columns = new LinkedHashMap<>();
		try (PreparedStatement query = connection.prepareStatement("show columns from " + table);
				ResultSet column = query.executeQuery()) {
			while (column.next()) {
				columns.put(column.getString(1).toLowerCase(Locale.ROOT),
						column.getString(2).matches(".*(binary\\(\\d+\\)|blob)"));
			}
		}
		return columns;
	}

	/** Converts the value of a parameter, counted from 0. */
	Object convert(int parameter, UUID value) {
		return this.binaryParameters.get(parameter) ? ColumnValues.bytesOf(value) : value.toString();
	}

}
