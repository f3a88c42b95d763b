package dev.sluice.jdbc;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.stream.Collectors;

import javax.sql.DataSource;

import org.jspecify.annotations.Nullable;
import org.springframework.dao.DataAccessException;
import org.springframework.jdbc.CannotGetJdbcConnectionException;
import org.springframework.jdbc.core.ConnectionCallback;
import org.springframework.jdbc.core.JdbcTemplate;

/**
 * A table of Sluice's own, which it creates or asks for.
 */
class ManagedTable {

	final JdbcTemplate jdbc;

	final String name;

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
		this.ddl = ddl.formatted(name);
		this.probedColumns = probedColumns;
	}

	/**
	 * Checks that the table exists, and creates it if the mode allows. Call this outside
	 * a transaction, because a failed query would abort the transaction.
	 */
	final void ensure(InitializeSchema mode) {
		ensureAll(mode, this);
	}

	/** Does what {@link #ensure} does for several tables, and asks for all at once. */
	static void ensureAll(InitializeSchema mode, ManagedTable... tables) {
		Map<ManagedTable, DataAccessException> missing = new LinkedHashMap<>();
		for (ManagedTable table : tables) {
			try {
				missing.compute(table, (key, none) -> table.findOrCreate(mode));
			}
			catch (RuntimeException ex) {
				throw SqlErrors.failure("check table " + table.name, ex);
			}
		}
		if (!missing.isEmpty()) {
			Map.Entry<ManagedTable, DataAccessException> first = missing.entrySet().iterator().next();
			String ddl = missing.keySet().stream().map((table) -> table.ddl).collect(Collectors.joining(";\n"));
			throw new StoredOffsetsException("Table " + first.getKey().name + " is missing or cannot be read. Set "
					+ "sluice.jdbc.initialize-schema=always, call initializeSchema(ALWAYS), or create it:\n" + ddl,
					RedactedException.of(first.getValue(), ddl));
		}
	}

	final boolean exists() {
		return probe() == null;
	}

	private @Nullable DataAccessException findOrCreate(InitializeSchema mode) {
		DataAccessException problem = probe();
		if (problem != null
				&& (mode == InitializeSchema.ALWAYS || (mode == InitializeSchema.EMBEDDED && isEmbedded()))) {
			problem = problemOf(() -> this.jdbc.execute((ConnectionCallback<Boolean>) this::create));
			// Another instance may have created the table in the meantime.
			return (problem != null && probe() != null) ? problem : null;
		}
		return problem;
	}

	private boolean create(Connection connection) throws SQLException {
		try (PreparedStatement statement = connection.prepareStatement(this.ddl)) {
			statement.execute();
		}
		if (!connection.getAutoCommit()) {
			connection.commit();
		}
		return true;
	}

	private @Nullable DataAccessException probe() {
		return problemOf(
				() -> this.jdbc.execute("select " + this.probedColumns + " from " + this.name + " where 1 = 0"));
	}

	/** Returns an error that concerns the table, and throws any that does not. */
	private static @Nullable DataAccessException problemOf(Runnable statement) {
		try {
			statement.run();
			return null;
		}
		catch (DataAccessException ex) {
			if (ex instanceof CannotGetJdbcConnectionException || SqlErrors.isOutage(ex)) {
				throw ex;
			}
			return ex;
		}
	}

	private boolean isEmbedded() {
		String url = this.jdbc.execute((ConnectionCallback<String>) (connection) -> connection.getMetaData().getURL());
		return String.valueOf(url).matches("jdbc:(h2|hsqldb|derby):(?!tcp:|ssl:|hsqls?:|https?:|//).*");
	}

}
