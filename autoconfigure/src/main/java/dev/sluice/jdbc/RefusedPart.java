package dev.sluice.jdbc;

import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

import org.jspecify.annotations.Nullable;

import dev.sluice.jdbc.PostgresDriver.ServerError;

/**
 * Finds the column or the constraint that a database's error names. PostgreSQL sends them
 * in fields. The others have them only in their messages, next to the data, so a name is
 * taken only from a place that no value can reach: before the first value, or at the very
 * end.
 */
final class RefusedPart {

	private static final String COLUMN = "column";

	private static final String CONSTRAINT = "constraint";

	/** MariaDB's driver starts each message with the connection's number. */
	private static final String MYSQL_START = "\\A(?:\\(conn=\\d++\\) |Data truncation: )?";

	/**
	 * H2 repeats a translated message in English, and its first quotation is the same.
	 */
	private static final String H2_START = "\\A[^\"]*+\"";

	private static final List<Wording> WORDINGS = List.of(
			// MySQL and MariaDB
			new Wording(CONSTRAINT, " for key '([^']++)'\\z", 1062, 1586),
			new Wording(COLUMN, MYSQL_START + "(?:Column|Field) '([^']++)'", 1048, 1364),
			new Wording(COLUMN, " for column (?:`[^`]*+`\\.)*+['`]([^'`]++)['`](?: at row \\d++|\\.)\\z", 1264, 1265,
					1292, 1366, 1406, 3140, 3156),
			new Wording(CONSTRAINT, MYSQL_START + "(?:Check constraint '|CONSTRAINT `)([^'`]++)", 3819, 4025),
			new Wording(CONSTRAINT, ", CONSTRAINT [`\"]([^`\"]++)[`\"] FOREIGN KEY ", 1451, 1452),
			// H2
			new Wording(COLUMN, H2_START + "([^\"]++)\"", 23502),
			new Wording(COLUMN, H2_START + "((?:\"\"[^\"]++\"\"|[^\" ]++)) ", 22001),
			new Wording(COLUMN, H2_START + "[^\"]*+\"[^\"]*+\"([^\"]++)\"", 22004),
			new Wording(CONSTRAINT, H2_START + "([^\":]++):", 23503, 23506, 23513),
			new Wording(CONSTRAINT, H2_START + "((?:[^\"()]|\"\")*+(?<! )\\((?:[^\"()]|\"\")*+\\))", 23505),
			new Wording(COLUMN, "\\([^\\s:]++: \"\"([^\"]++)\"\" [^\"]*+\"; SQL statement:", 22018));

	/** How PostgreSQL ends the message for a text that is too long. */
	private static final Pattern LIMITED_TYPE = Pattern.compile("(?:character|bit)(?: varying)?\\(\\d++\\)\\z");

	private RefusedPart() {
	}

	/**
	 * Returns words such as {@code column "total"}, or null if the error names nothing.
	 */
	static @Nullable String of(SQLException error) {
		ServerError server = PostgresDriver.serverError(error);
		if (server != null) {
			List<String> parts = new ArrayList<>();
			if (server.constraint() != null) {
				parts.add(named(CONSTRAINT, server.constraint()));
			}
			if (server.column() != null) {
				parts.add(named(COLUMN, server.column()));
			}
			return parts.isEmpty() ? null : String.join(", ", parts);
		}
		for (Wording wording : WORDINGS) {
			if (wording.codes().contains(error.getErrorCode())) {
				Matcher name = wording.pattern().matcher(String.valueOf(error.getMessage()));
				return name.find() ? named(wording.kind(), name.group(1).replace("\"", "")) : null;
			}
		}
		return null;
	}

	/**
	 * Returns the type for which PostgreSQL found a text too long, if that is the error.
	 */
	static @Nullable String typeOf(SQLException error) {
		ServerError server = PostgresDriver.serverError(error);
		Matcher type = LIMITED_TYPE.matcher((server != null) ? server.message() : "");
		return ("22001".equals(error.getSQLState()) && type.find()) ? "type " + type.group() : null;
	}

	/** Names the column, or the columns of which one is meant. */
	static String ofColumns(List<String> columns) {
		return named(COLUMN, String.join("\" or \"", columns));
	}

	private static String named(String kind, String name) {
		return kind + " \"" + name + "\"";
	}

	/** Where the messages of some error codes have a name. */
	private record Wording(String kind, Pattern pattern, Set<Integer> codes) {

		Wording(String kind, String pattern, Integer... codes) {
			this(kind, Pattern.compile(pattern), Set.of(codes));
		}

	}

}
