package dev.sluice.jdbc;

import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.SQLException;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.Stream;

import org.jspecify.annotations.Nullable;

import dev.sluice.flow.SluiceException;

/**
 * The databases for which Sluice writes SQL of its own.
 */
enum Dialect {

	POSTGRESQL, MYSQL, MARIADB, H2;

	/**
	 * Returns a connection's dialect, and refuses any other database.
	 * @param feature what needs the dialect, as the subject of a sentence
	 */
	static Dialect of(Connection connection, String feature) throws SQLException {
		Dialect dialect = find(connection);
		if (dialect == null) {
			throw new SluiceException(feature + " supports PostgreSQL, MySQL, MariaDB and H2, but the database is "
					+ connection.getMetaData().getDatabaseProductName() + ".");
		}
		return dialect;
	}

	/** Returns a connection's dialect, or null for any other database. */
	static @Nullable Dialect find(Connection connection) throws SQLException {
		DatabaseMetaData database = connection.getMetaData();
		return switch (database.getDatabaseProductName()) {
			case "PostgreSQL" -> POSTGRESQL;
			case "MariaDB" -> MARIADB;
			// MySQL's driver gives its own name to a MariaDB server.
			case "MySQL" -> database.getDatabaseProductVersion().contains("MariaDB") ? MARIADB : MYSQL;
			case "H2" -> H2;
			default -> null;
		};
	}

	boolean isMySqlFamily() {
		return this == MYSQL || this == MARIADB;
	}

	/** Quotes a name that is spelled exactly as the database stores it. */
	String quote(String name) {
		String mark = isMySqlFamily() ? "`" : "\"";
		return mark + name.replace(mark, mark + mark) + mark;
	}

	/**
	 * Quotes a name such as {@code billing.orders}, so that it means what it would mean
	 * without quotes.
	 */
	String quotePlain(Connection connection, String name) throws SQLException {
		DatabaseMetaData database = connection.getMetaData();
		String stored = database.storesUpperCaseIdentifiers() ? name.toUpperCase(Locale.ROOT)
				: (database.storesLowerCaseIdentifiers() ? name.toLowerCase(Locale.ROOT) : name);
		return Stream.of(stored.split("\\.", -1)).map(this::quote).collect(Collectors.joining("."));
	}

}
