package dev.sluice.jdbc;

import java.math.BigDecimal;
import java.nio.charset.StandardCharsets;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.UUID;
import java.util.stream.IntStream;
import java.util.stream.Stream;

import org.jspecify.annotations.Nullable;
import org.postgresql.PGConnection;
import org.postgresql.copy.CopyIn;
import org.postgresql.util.PSQLException;
import org.postgresql.util.ServerErrorMessage;

/**
 * Inserts with {@code COPY}, which the server stores while the rest is still being sent.
 * It knows no rules, row security or casts, and overwrites identity columns, so the
 * catalog is asked before each batch whether any of them matters.
 */
final class CopyInsert implements PostgresInsert.Form {

	private static final int CHUNK = 32 << 10;

	// Triggers are left out too: the driver reads none of their notices while it sends.
	private static final String COLUMNS = """
			select a.attname, case when a.attidentity <> 'a' and a.attgenerated = ''
			    then pg_catalog.format_type(a.atttypid, null) end
			from pg_catalog.pg_class c join pg_catalog.pg_attribute a on a.attrelid = c.oid
			where c.oid = pg_catalog.to_regclass(?) and c.relkind = 'r' and not c.relhasrules and not c.relrowsecurity
			    and not exists (select from pg_catalog.pg_trigger t where t.tgrelid = c.oid and not t.tgisinternal)
			    and a.attnum > 0 and not a.attisdropped
			order by a.attnum""";

	private static final Set<String> WHOLE = Set.of("smallint", "integer", "bigint", "numeric");

	/** The columns that make of a value's text what a cast makes of the value. */
	private static final Map<Class<?>, Set<String>> FITTING = Map.of(String.class,
			Set.of("text", "character varying", "character"), Long.class, WHOLE, Integer.class, WHOLE, Double.class,
			Set.of("double precision"), Boolean.class, Set.of("boolean"), BigDecimal.class, Set.of("numeric"),
			UUID.class, Set.of("uuid"), OffsetDateTime.class, Set.of("timestamp with time zone"), LocalDateTime.class,
			Set.of("timestamp without time zone"), LocalDate.class, Set.of("date"));

	private final String table;

	/** The columns that the statement names, as the catalog spells them. */
	private final @Nullable List<String> named;

	CopyInsert(String table, @Nullable String columns) {
		this.table = table;
		this.named = (columns == null) ? null
				: Stream.of(columns.split(",", -1))
					.map(String::strip)
					.map((name) -> name.matches("\"\\w+\"") ? name.replace("\"", "") : name.toLowerCase(Locale.ROOT))
					.toList();
	}

	/** Fewer rows do not pay for asking the catalog. */
	@Override
	public int fewestRows() {
		return 256;
	}

	@Override
	public boolean write(Connection connection, List<SqlRow> rows, List<Class<?>> classes) throws SQLException {
		if (!connection.isWrapperFor(PGConnection.class)) {
			return false;
		}
		Map<String, @Nullable String> types = columnTypes(connection);
		List<String> columns = (this.named != null) ? this.named
				: types.keySet().stream().limit(classes.size()).toList();
		if (columns.size() != classes.size() || !IntStream.range(0, columns.size())
			.allMatch((i) -> fits(classes.get(i), types.get(columns.get(i))))) {
			return false;
		}
		PGConnection driver = connection.unwrap(PGConnection.class);
		List<String> quoted = new ArrayList<>();
		for (String column : columns) {
			quoted.add(driver.escapeIdentifier(column));
		}
		try {
			send(driver.getCopyAPI().copyIn("copy " + this.table + " (" + String.join(", ", quoted) + ") from stdin"),
					rows);
		}
		catch (PSQLException ex) {
			// The error's context quotes the row that was being read, whatever went
			// wrong.
			ServerErrorMessage error = ex.getServerErrorMessage();
			throw (error != null) ? new SQLException(error.getMessage(), ex.getSQLState()) : ex;
		}
		return true;
	}

	/** Gives the table's columns in order, with no type where a copy is not an insert. */
	private Map<String, @Nullable String> columnTypes(Connection connection) throws SQLException {
		Map<String, @Nullable String> types = new LinkedHashMap<>();
		try (PreparedStatement query = connection.prepareStatement(COLUMNS)) {
			query.setString(1, this.table);
			try (ResultSet column = query.executeQuery()) {
				while (column.next()) {
					types.put(column.getString(1), column.getString(2));
				}
			}
		}
		return types;
	}

	private static boolean fits(Class<?> values, @Nullable String type) {
		return type != null && (values == Void.class || FITTING.getOrDefault(values, Set.of()).contains(type));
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
			// A connection in the middle of a copy would make the rollback wait for ever.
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
