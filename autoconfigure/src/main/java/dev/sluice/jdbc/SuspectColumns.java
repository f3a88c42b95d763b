package dev.sluice.jdbc;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.sql.Connection;
import java.sql.SQLException;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Locale;
import java.util.Set;

import org.jspecify.annotations.Nullable;

import dev.sluice.jdbc.TableColumn.Trait;

/**
 * Works out which of a refused row's columns an error is about. PostgreSQL does not say
 * so when a value is too long, out of range or not of its type.
 */
final class SuspectColumns {

	/** The SQL states for a text that a type cannot read. */
	private static final Set<String> UNREADABLE = Set.of("22P02", "22007", "22008", "22009", "22015", "22018", "22023",
			"22030");

	private final String state;

	private final Set<String> certain = new LinkedHashSet<>();

	private final Set<String> possible = new LinkedHashSet<>();

	/** Starts the search for an error with the given SQL state. */
	SuspectColumns(String state) {
		this.state = state;
	}

	/** Examines the values that a user's statement was given for its first table. */
	void examine(Connection connection, String sql, @Nullable Object[] values) throws SQLException {
		Dialect dialect = Dialect.find(connection);
		String table = ParameterColumns.tableOf(sql);
		if (dialect == null || dialect.isMySqlFamily() || table == null) {
			return;
		}
		TableCatalog catalog = new TableCatalog(connection, dialect);
		List<TableColumn> columns = catalog.find(ParameterColumns.unquoted(table))
			.map(catalog::columns)
			.orElse(List.of());
		List<String> targets = ParameterColumns.of(sql, columns.stream().map(TableColumn::name).toList());
		for (TableColumn column : columns) {
			int parameter = targets.indexOf(column.name().toLowerCase(Locale.ROOT));
			if (parameter >= 0 && targets.size() == values.length) {
				examine(column, values[parameter]);
			}
		}
	}

	void examine(TableColumn column, @Nullable Object value) {
		if (value == null) {
			return;
		}
		String text = value.toString();
		if (!column.is(Trait.ARRAY) && !fits(column, text)) {
			this.certain.add(column.name());
		}
		else if (column.is(Trait.ARRAY) || (UNREADABLE.contains(this.state) && column.labels().isEmpty()
				&& (column.type() == ColumnType.OTHER || column.type() == ColumnType.JSON))) {
			this.possible.add(column.name());
		}
	}

	private static boolean fits(TableColumn column, String text) {
		return text.indexOf(0) < 0 && switch (column.type()) {
			case TEXT -> column.size() == 0 || text.stripTrailing().codePoints().count() <= column.size();
			case INTEGER, DECIMAL, FLOAT -> text.length() <= ColumnValues.MAX_NUMBER_LENGTH && fitsNumber(column, text);
			// PostgreSQL stores no NUL, in JSON either.
			case JSON -> !text.contains("\\u0000");
			case OTHER -> column.labels().isEmpty() || column.labels().contains(text);
			default -> true;
		};
	}

	private static boolean fitsNumber(TableColumn column, String text) {
		BigDecimal number;
		try {
			number = new BigDecimal(text);
		}
		catch (NumberFormatException ex) {
			return column.type() == ColumnType.FLOAT && ColumnValues.NOT_FINITE.contains(text);
		}
		if (column.type() == ColumnType.FLOAT) {
			double stored = column.sqlType().equalsIgnoreCase("real") ? number.floatValue() : number.doubleValue();
			return Double.isFinite(stored) && (stored != 0 || number.signum() == 0);
		}
		// Comparing is quick whatever the number's exponent is, and rounding is not.
		BigDecimal half = BigDecimal.valueOf(5, column.scale() + 1);
		if (column.type() == ColumnType.INTEGER) {
			BigDecimal limit = new BigDecimal(BigInteger.ONE.shiftLeft((int) column.size() - 1));
			return number.compareTo(limit.subtract(half)) < 0 && number.compareTo(limit.add(half).negate()) > 0;
		}
		return column.size() == 0 || number.abs()
			.compareTo(BigDecimal.ONE.movePointRight((int) column.size() - column.scale()).subtract(half)) < 0;
	}

	/** Lists the columns whose values do not fit, or else those whose values may not. */
	List<String> names() {
		return List.copyOf(this.certain.isEmpty() ? this.possible : this.certain);
	}

}
