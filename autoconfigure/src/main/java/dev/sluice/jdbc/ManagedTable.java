package dev.sluice.jdbc;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Collectors;

import javax.sql.DataSource;

import org.springframework.jdbc.core.JdbcTemplate;

/**
 * A table of Sluice's own, which it creates or asks for.
 */
class ManagedTable {

	final JdbcTemplate jdbc;

	final String name;

	private final DataSource dataSource;

	private final String ddl;

	private final String probedColumns;

	/**
	 * Describes a table, and opens no connection.
	 * @param ddl creates the table, with {@code %s} for its name
	 * @param probedColumns columns that tell the table from another of its name
	 */
	ManagedTable(DataSource dataSource, String name, String ddl, String probedColumns) {
		this.jdbc = new JdbcTemplate(dataSource);
		this.name = name;
		this.dataSource = dataSource;
		this.ddl = ddl.formatted(name);
		this.probedColumns = probedColumns;
	}

	/**
	 * Checks that the table exists, and creates it if the mode allows. That happens on a
	 * connection of its own, because a failed query would abort the caller's transaction,
	 * and creating a table would commit it.
	 */
	final void ensure(InitializeSchema mode) {
		ensureAll(mode, this);
	}

	/** Does what {@link #ensure} does for several tables, and asks for all at once. */
	static void ensureAll(InitializeSchema mode, ManagedTable... tables) {
		Map<ManagedTable, SQLException> missing = new LinkedHashMap<>();
		for (ManagedTable table : tables) {
			table.findOrCreate(mode).ifPresent((problem) -> missing.put(table, problem));
		}
		if (!missing.isEmpty()) {
			Map.Entry<ManagedTable, SQLException> first = missing.entrySet().iterator().next();
			String ddl = missing.keySet().stream().map((table) -> table.ddl).collect(Collectors.joining(";\n"));
			throw new StoredOffsetsException("Table " + first.getKey().name + " is missing or cannot be read. Set "
					+ "sluice.jdbc.initialize-schema=always. A builder that you create yourself does not read that "
					+ "property, so call initializeSchema(ALWAYS) on it. Or create the table:\n" + ddl,
					RedactedException.of(first.getValue(), ddl));
		}
	}

	final boolean exists() {
		return findOrCreate(InitializeSchema.NEVER).isEmpty();
	}

	/** Returns the error that shows the table to be missing, if it still is. */
	private Optional<SQLException> findOrCreate(InitializeSchema mode) {
		return OwnConnection.call(this.dataSource, "check table " + this.name, (connection) -> {
			Optional<SQLException> problem = probe(connection.jdbc());
			if (problem.isEmpty() || !mayCreate(mode, connection.jdbc())) {
				return problem;
			}
			Optional<SQLException> refusal = problemOf(connection.jdbc(), this.ddl);
			// Another instance may have created the table in the meantime.
			return (refusal.isPresent() && probe(connection.jdbc()).isPresent()) ? refusal : Optional.empty();
		});
	}

	private Optional<SQLException> probe(Connection connection) throws SQLException {
		return problemOf(connection, "select " + this.probedColumns + " from " + this.name + " where 1 = 0");
	}

	/** Returns an error that concerns the table, and throws any that does not. */
	private static Optional<SQLException> problemOf(Connection connection, String sql) throws SQLException {
		try (PreparedStatement statement = connection.prepareStatement(sql)) {
			statement.execute();
			return Optional.empty();
		}
		catch (SQLException ex) {
			if (SqlErrors.isOutage(ex)) {
				throw ex;
			}
			return Optional.of(ex);
		}
	}

	private static boolean mayCreate(InitializeSchema mode, Connection connection) throws SQLException {
		return switch (mode) {
			case ALWAYS -> true;
			case NEVER -> false;
			case EMBEDDED -> String.valueOf(connection.getMetaData().getURL())
				.matches("jdbc:(h2|hsqldb|derby):(?!tcp:|ssl:|hsqls?:|https?:|//).*");
		};
	}

}
