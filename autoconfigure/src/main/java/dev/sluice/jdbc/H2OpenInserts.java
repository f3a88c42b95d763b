package dev.sluice.jdbc;

import java.sql.SQLException;
import java.util.HashSet;
import java.util.List;
import java.util.OptionalLong;
import java.util.Set;

/**
 * Finds open inserts among H2's sessions. H2 takes an id before it locks the table, so
 * every session counts that runs a statement or has uncommitted changes.
 */
final class H2OpenInserts implements OpenInserts {

	private final long lastId;

	H2OpenInserts(BaseColumn key, OwnConnection connection) throws SQLException {
		if (connection
			.query("select 1 from information_schema.users where user_name = current_user and is_admin",
					(row, number) -> true)
			.isEmpty()) {
			throw OpenInserts.refusal("H2 shows open transactions only to an admin user");
		}
		this.lastId = connection
			.query("select identity_base - 1 from information_schema.columns where table_schema = ? and table_name = ?"
					+ " and column_name = ? and identity_increment = 1 and identity_cycle = 'NO'",
					(row, number) -> row.getLong(1), key.schema(), key.table(), key.name())
			.stream()
			.findFirst()
			.orElseThrow(() -> OpenInserts
				.refusal(key.table() + "." + key.name() + " is not an identity column with INCREMENT 1 and NO CYCLE"));
	}

	// In this order, an insert that ends between the two queries is seen by the first.
	@Override
	public Set<String> list(OwnConnection connection) throws SQLException {
		Set<String> open = new HashSet<>();
		for (String condition : List.of("executing_statement is not null", "contains_uncommitted")) {
			open.addAll(connection
				.query("select session_id from information_schema.sessions where session_id <> session_id() and "
						+ condition, (row, number) -> "session " + row.getInt(1)));
		}
		return open;
	}

	@Override
	public OptionalLong lastId() {
		return OptionalLong.of(this.lastId);
	}

}
