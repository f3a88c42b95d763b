package dev.sluice.jdbc;

import java.sql.SQLException;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.Collectors;

import dev.sluice.flow.SluiceException;

/**
 * Finds the transactions that may hold an id which they have not yet committed. An id is
 * taken at the insert and seen at the commit. So a reader notes the highest id that it
 * sees, then these transactions, and reads up to that id once they have ended.
 */
interface OpenInserts {

	/**
	 * Watches the table of a query's key.
	 * @throws SluiceException if a row that commits late could be passed
	 */
	static OpenInserts of(KeysetQuery query, BaseColumn key, OwnConnection connection) throws SQLException {
		if (query.dialect.isMySqlFamily()) {
			throw refusal("MySQL and MariaDB do not tell which ids open transactions hold");
		}
		if (query.order.size() > 1 || !query.order.get(0).isInteger() || key.table().isEmpty()) {
			throw refusal("orderBy is not one integer column of a table");
		}
		return (query.dialect == Dialect.POSTGRESQL) ? new PostgresOpenInserts(key, connection)
				: new H2OpenInserts(key, connection);
	}

	static SluiceException refusal(String reason) {
		return new SluiceException("A JdbcSource with a group id, or as a stream, could pass a row whose transaction "
				+ "commits late, because " + reason
				+ ". Nothing was read. Publish new rows through the Outbox, or export "
				+ "the whole query in a run without a group id. If the table no longer changes or has a single writer, "
				+ "set rowsCommitInOrder(true).");
	}

	/**
	 * Lists the transactions that are open now, by names that an operator can look up.
	 */
	Set<String> list(OwnConnection connection) throws SQLException;

	/** Lists those of an earlier answer that are still open. */
	default Set<String> stillOpen(OwnConnection connection, Set<String> earlier) throws SQLException {
		return list(connection).stream().filter(earlier::contains).collect(Collectors.toSet());
	}

	/**
	 * Returns the last id that had been given out at the start, if the login may know.
	 */
	OptionalLong lastId();

}
