package dev.sluice.jdbc;

import java.util.List;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

import org.jspecify.annotations.Nullable;

import dev.sluice.jdbc.Change.Shape;
import dev.sluice.jdbc.TableColumn.Trait;

/**
 * The SQL for the changes of one shape. Names are quoted, and every value is a parameter.
 */
final class ChangeStatements {

	private final SyncedTable table;

	private final boolean postgres;

	private final List<TableColumn> columns;

	private final List<TableColumn> updated;

	/** The statements for one change, in order. At most one of them changes a row. */
	final List<Statement> single;

	/** The PostgreSQL statement that takes an array of texts for each parameter. */
	final @Nullable Statement bulk;

	/** Whether a change that affects no row was held back, and counts as skipped. */
	final boolean maySkip;

	ChangeStatements(SyncedTable table, Shape shape) {
		this.table = table;
		this.postgres = table.dialect == Dialect.POSTGRESQL;
		this.columns = shape.columns().stream().mapToObj(table.columns::get).toList();
		this.updated = this.columns.stream().filter((column) -> !table.key.contains(column)).toList();
		this.maySkip = !shape.delete() && table.version != null;
		// An upsert checks the new row for nulls even when it goes on to update.
		boolean complete = table.columns.stream().filter(TableColumn::isRequired).allMatch(this.columns::contains);
		if (shape.delete()) {
			this.single = List.of(new Statement("delete from " + table.quotedName() + whereKey(), table.key));
			this.bulk = new Statement("delete from " + table.quotedName() + " where (" + list(table.key, this::name)
					+ ") in (" + selectFromArrays(table.key) + ")", table.key);
		}
		else if (table.insertOnly || (table.hasUpsert && complete)) {
			// PostgreSQL's driver may join the rows of a batch that has a values clause.
			String values = list(this.columns, this::parameter);
			this.single = List.of(new Statement(
					insert() + (this.postgres ? "select " + values : "values (" + values + ")") + onConflict(),
					this.columns));
			this.bulk = new Statement(insert() + selectFromArrays(this.columns) + onConflict(), this.columns);
		}
		else {
			this.single = this.updated.isEmpty() ? List.of(insertIfAbsent()) : List.of(update(), insertIfAbsent());
			this.bulk = null;
		}
	}

	private String insert() {
		boolean overrides = this.columns.stream().anyMatch((column) -> column.is(Trait.ALWAYS_NUMBERED));
		return "insert into " + this.table.quotedName() + (this.postgres ? " as stored (" : " (")
				+ list(this.columns, this::name) + (overrides ? ") overriding system value " : ") ");
	}

	private String onConflict() {
		if (this.table.insertOnly) {
			return "";
		}
		if (!this.postgres) {
			return " on duplicate key update " + list(this.updated.isEmpty() ? this.table.key : this.updated,
					(column) -> name(column) + " = values(" + name(column) + ")");
		}
		String conflict = " on conflict (" + list(this.table.key, this::name) + ") do ";
		if (this.updated.isEmpty()) {
			return conflict + "nothing";
		}
		TableColumn version = this.table.version;
		return conflict + "update set " + list(this.updated, (column) -> name(column) + " = excluded." + name(column))
				+ ((version != null) ? " where " + isNotNewer("stored." + name(version), "excluded." + name(version))
						: "");
	}

	private Statement update() {
		TableColumn version = this.table.version;
		return new Statement(
				"update " + this.table.quotedName() + " set " + list(this.updated, this::equalsParameter) + whereKey()
						+ ((version != null) ? " and " + isNotNewer(name(version), parameter(version)) : ""),
				Stream.of(this.updated.stream(), this.table.key.stream(), Stream.ofNullable(version))
					.flatMap(Function.identity())
					.toList());
	}

	private Statement insertIfAbsent() {
		return new Statement(
				insert() + "select " + list(this.columns, this::parameter)
						+ (this.table.dialect.isMySqlFamily() ? " from dual" : "") + " where not exists (select 1 from "
						+ this.table.quotedName() + whereKey() + ")",
				Stream.concat(this.columns.stream(), this.table.key.stream()).toList());
	}

	private static String isNotNewer(String stored, String given) {
		return "(" + stored + " is null or " + stored + " <= " + given + ")";
	}

	private String whereKey() {
		return " where " + this.table.key.stream().map(this::equalsParameter).collect(Collectors.joining(" and "));
	}

	private static String selectFromArrays(List<TableColumn> columns) {
		return "select " + list(columns, (column) -> "cast(c" + column.index() + " as " + column.sqlType() + ")")
				+ " from (select " + list(columns, (column) -> "unnest(?) as c" + column.index()) + ") as given";
	}

	private String equalsParameter(TableColumn column) {
		return name(column) + " = " + parameter(column);
	}

	private String parameter(TableColumn column) {
		if (this.table.dialect.isMySqlFamily() && column.type() == ColumnType.INSTANT) {
			return "convert_tz(?, '+00:00', @@session.time_zone)";
		}
		return (this.table.dialect == Dialect.H2 && column.type() == ColumnType.JSON && !column.is(Trait.ARRAY))
				? "? format json" : "?";
	}

	private String name(TableColumn column) {
		return this.table.dialect.quote(column.name());
	}

	private static String list(List<TableColumn> columns, Function<TableColumn, String> each) {
		return columns.stream().map(each).collect(Collectors.joining(", "));
	}

	/** A statement, and the column whose value each of its parameters takes. */
	record Statement(String sql, List<TableColumn> parameters) {
	}

}
