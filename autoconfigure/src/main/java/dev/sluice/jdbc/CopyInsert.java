package dev.sluice.jdbc;

import java.nio.charset.StandardCharsets;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;

import org.jspecify.annotations.Nullable;
import org.postgresql.PGConnection;
import org.postgresql.copy.CopyIn;

/**
 * Inserts rows with PostgreSQL's {@code COPY}. The server stores the first rows while the
 * rest are still being sent.
 */
final class CopyInsert {

	private static final int CHUNK = 32 << 10;

	private CopyInsert() {
	}

	/**
	 * Writes the rows.
	 * @param target the table and its list of columns, as SQL
	 */
	static void write(Connection connection, String target, List<SqlRow> rows) throws SQLException {
		send(connection.unwrap(PGConnection.class).getCopyAPI().copyIn("copy " + target + " from stdin"), rows);
	}

	private static void send(CopyIn copy, List<SqlRow> rows) throws SQLException {
		try {
			StringBuilder lines = new StringBuilder();
			for (int i = 0; i < rows.size(); i++) {
				addLine(rows.get(i).values(), lines);
				if (lines.length() >= CHUNK || i == rows.size() - 1) {
					byte[] bytes = lines.toString().getBytes(StandardCharsets.UTF_8);
					copy.writeToCopy(bytes, 0, bytes.length);
					lines.setLength(0);
				}
			}
		}
		catch (RuntimeException | Error ex) {
			// A rollback would wait for ever while the connection is in the middle of a
			// copy.
			copy.cancelCopy();
			throw ex;
		}
		copy.endCopy();
	}

	private static void addLine(@Nullable Object[] row, StringBuilder lines) {
		for (int column = 0; column < row.length; column++) {
			Object value = row[column];
			if (value instanceof String text) {
				addEscaped(text, lines);
			}
			else {
				lines.append((value != null) ? value.toString() : "\\N");
			}
			lines.append((column < row.length - 1) ? '\t' : '\n');
		}
	}

	private static void addEscaped(String text, StringBuilder lines) {
		int copied = 0;
		for (int i = 0; i < text.length(); i++) {
			char c = text.charAt(i);
			if (c == '\\' || c == '\t' || c == '\n' || c == '\r') {
				lines.append(text, copied, i).append('\\').append("\\tnr".charAt("\\\t\n\r".indexOf(c)));
				copied = i + 1;
			}
		}
		lines.append(text.substring(copied));
	}

}
