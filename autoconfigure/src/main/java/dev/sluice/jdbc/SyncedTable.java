package dev.sluice.jdbc;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;

import javax.sql.DataSource;

import org.jspecify.annotations.Nullable;

import dev.sluice.flow.SluiceException;
import dev.sluice.jdbc.TableCatalog.UniqueIndex;
import dev.sluice.jdbc.TableColumn.Trait;

/**
 * The table that a destination keeps in step, with the user's settings checked against
 * it. Each session reads it anew. Thread-safe.
 */
final class SyncedTable {

	/** Rows may have any number of different field names, so not all are remembered. */
	private static final int MAX_KNOWN_FIELDS = 4096;

	final Dialect dialect;

	final TableCatalog.Name name;

	final List<TableColumn> columns;

	/** Empty if rows are only inserted into a table without a primary key. */
	final List<TableColumn> key;

	final @Nullable TableColumn version;

	final boolean insertOnly;

	/** Whether the database's own upsert statement replaces only the row with the key. */
	final boolean hasUpsert;

	private final Map<String, Optional<TableColumn>> byField = new ConcurrentHashMap<>();

	private SyncedTable(Connection connection, TableSettings<?> settings) throws SQLException {
		this.dialect = Dialect.of(connection, "table(..)");
		TableCatalog catalog = new TableCatalog(connection, this.dialect);
		this.name = find(catalog, settings.name());
		this.columns = catalog.columns(this.name);
		this.insertOnly = settings.insertOnly();
		this.version = (settings.version() != null) ? require(settings.version(), "version") : null;
		List<UniqueIndex> indexes = catalog.uniqueIndexes(this.name);
		this.key = (settings.key().isEmpty() ? primaryKey(indexes) : settings.key()).stream()
			.map((column) -> require(column, "key"))
			.distinct()
			.toList();
		List<UniqueIndex> onKey = indexesOnKey(indexes);
		this.hasUpsert = switch (this.dialect) {
			case POSTGRESQL -> onKey.stream().noneMatch(UniqueIndex::deferrable);
			// MySQL's upsert fires on any unique index, and takes no condition.
			case MYSQL, MARIADB -> onKey.size() == indexes.size() && this.version == null;
			case H2 -> false;
		};
	}

	static SyncedTable read(DataSource dataSource, TableSettings<?> settings) {
		try (Connection connection = dataSource.getConnection()) {
			return new SyncedTable(connection, settings);
		}
		catch (SQLException | RuntimeException ex) {
			throw SqlErrors.failure("read the columns of table " + settings.name(), ex);
		}
	}

	private static TableCatalog.Name find(TableCatalog catalog, String name) {
		return catalog.find(name)
			.orElseThrow(() -> new SluiceException("Table " + name + " does not exist, or the database user may not "
					+ "see it. Create it, or name it with its schema, as in billing.customers. Write no quotes."));
	}

	private List<String> primaryKey(List<UniqueIndex> indexes) {
		Optional<List<String>> primary = indexes.stream()
			.filter(UniqueIndex::primary)
			.map(UniqueIndex::columns)
			.findFirst();
		if (primary.isEmpty() && !this.insertOnly) {
			throw new SluiceException("Table " + this.name.table() + " has no primary key. Add one, name the columns "
					+ "of a unique index with key(..), or set insertOnly(true).");
		}
		return primary.orElse(List.of());
	}

	private List<UniqueIndex> indexesOnKey(List<UniqueIndex> indexes) {
		List<String> names = this.key.stream().map(TableColumn::name).toList();
		List<UniqueIndex> found = indexes.stream()
			.filter((index) -> index.plain() && Set.copyOf(index.columns()).equals(Set.copyOf(names)))
			.toList();
		if (found.isEmpty() && !this.insertOnly) {
			throw new SluiceException(
					"Table " + this.name.table() + " has no unique index on exactly the key's columns. "
							+ "Run: alter table " + quotedName() + " add unique ("
							+ names.stream().map(this.dialect::quote).collect(Collectors.joining(", ")) + ")");
		}
		return found;
	}

	/**
	 * Returns the column that a setting names, and fails if it cannot be written.
	 * @param setting the builder's method, for the message
	 */
	TableColumn require(String column, String setting) {
		TableColumn found = columnFor(column);
		if (found == null) {
			throw new SluiceException("Table " + this.name.table() + " has no column " + column + ", which " + setting
					+ "(..) names. Add the column, or name one of these: "
					+ this.columns.stream().map(TableColumn::name).collect(Collectors.joining(", ")) + ".");
		}
		if (found.is(Trait.GENERATED)) {
			throw new SluiceException("The database computes column " + found.name() + " of table " + this.name.table()
					+ ", so Sluice cannot write it. Name another column with " + setting + "(..).");
		}
		return found;
	}

	/** Finds the column of that name, or else the only one that differs in case style. */
	@Nullable TableColumn columnFor(String field) {
		Optional<TableColumn> known = this.byField.get(field);
		if (known == null) {
			String letters = PropertyAccessor.letters(field);
			List<TableColumn> similar = this.columns.stream()
				.filter((column) -> PropertyAccessor.letters(column.name()).equals(letters))
				.toList();
			known = similar.stream().filter((column) -> similar.size() == 1 || column.name().equals(field)).findFirst();
			if (this.byField.size() < MAX_KNOWN_FIELDS && field.length() < 256) {
				this.byField.put(field, known);
			}
		}
		return known.orElse(null);
	}

	String quotedName() {
		return this.dialect.quote(this.name.schema()) + "." + this.dialect.quote(this.name.table());
	}

}
