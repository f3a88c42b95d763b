package dev.sluice.jdbc;

import java.io.ByteArrayOutputStream;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;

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
			ByteArrayOutputStream lines = new ByteArrayOutputStream(2 * CHUNK);
			for (int i = 0; i < rows.size(); i++) {
				lines.writeBytes(rows.get(i).copyLine());
				if (lines.size() >= CHUNK || i == rows.size() - 1) {
					copy.writeToCopy(lines.toByteArray(), 0, lines.size());
					lines.reset();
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

}
