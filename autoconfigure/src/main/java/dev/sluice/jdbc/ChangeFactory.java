package dev.sluice.jdbc;

import java.math.BigDecimal;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.temporal.ChronoField;
import java.time.temporal.Temporal;
import java.util.BitSet;
import java.util.HexFormat;
import java.util.Locale;
import java.util.UUID;
import java.util.regex.Pattern;
import java.util.stream.Stream;

import org.jspecify.annotations.Nullable;

import dev.sluice.jdbc.Change.Shape;
import dev.sluice.jdbc.TableColumn.Trait;

/**
 * Makes a {@link Change} of converted values, and works out which shortcuts are known to
 * be safe for it. Thread-safe.
 */
final class ChangeFactory {

	/** An entry of this many characters always fits in a PostgreSQL B-tree index. */
	private static final int MAX_INDEXED_CHARACTERS = 600;

	private static final Pattern PRINTABLE_ASCII = Pattern.compile("[ -~]*+");

	private final SyncedTable table;

	private final Shape deleteShape;

	/** Most rows have the shape of the one before, and then share its instance. */
	private volatile Shape lastShape = new Shape(false, new BitSet());

	ChangeFactory(SyncedTable table) {
		this.table = table;
		this.deleteShape = Shape.deleteIn(table);
	}

	Change create(boolean delete, @Nullable Object[] values) {
		BitSet present = new BitSet(values.length);
		boolean certain = true;
		long size = 120;
		long indexed = 0;
		for (TableColumn column : this.table.columns) {
			Object value = values[column.index()];
			if (value instanceof Absent) {
				certain &= delete || !column.isRequired();
				continue;
			}
			present.set(column.index());
			certain = certain && isAccepted(value, column);
			long length = lengthOf(value);
			size += 40 + length;
			indexed += column.is(Trait.INDEXED) ? length : 0;
		}
		Object key = this.table.insertOnly ? null : keyOf(values);
		ChangeValues kept = (this.table.dialect == Dialect.POSTGRESQL) ? new PostgresTexts(values)
				: (column) -> values[column];
		return new Change(delete ? this.deleteShape : upsertShape(present), kept, key,
				certain && key != null && indexed <= MAX_INDEXED_CHARACTERS, size, null);
	}

	private Shape upsertShape(BitSet present) {
		Shape shape = this.lastShape;
		if (!shape.columns().equals(present)) {
			shape = new Shape(false, present);
			this.lastShape = shape;
		}
		return shape;
	}

	private static long lengthOf(@Nullable Object value) {
		if (value instanceof String text) {
			return text.length();
		}
		if (value instanceof Object[] elements) {
			return Stream.of(elements).mapToLong((element) -> 40 + lengthOf(element)).sum();
		}
		if (value instanceof BigDecimal number) {
			return number.precision() / 2;
		}
		return (value instanceof byte[] bytes) ? bytes.length : ((value instanceof Temporal) ? 56 : 0);
	}

	/** Lists the values that PostgreSQL is known to accept for a column's type. */
	private static boolean isAccepted(@Nullable Object value, TableColumn column) {
		if (value == null || column.is(Trait.ARRAY)) {
			return value == null && !column.is(Trait.NOT_NULL);
		}
		return switch (column.type()) {
			case TEXT -> column.is(Trait.EXACT_TEXT) && value instanceof String text && text.indexOf(0) < 0
					&& (column.size() == 0 || text.length() <= column.size());
			case INTEGER -> value instanceof Long number
					&& Long.SIZE - Long.numberOfLeadingZeros((number < 0) ? ~number : number) < column.size();
			case DECIMAL ->
				value instanceof BigDecimal number && (column.size() == 0 || (number.scale() <= column.scale()
						&& number.precision() - number.scale() <= column.size() - column.scale()));
			case FLOAT -> column.sqlType().equals("double precision");
			case BOOLEAN, UUID, DATE, TIME, TIMESTAMP, INSTANT, BINARY -> true;
			case OTHER -> column.labels().contains(value);
			case JSON, SET -> false;
		};
	}

	private @Nullable Object keyOf(@Nullable Object[] values) {
		Object key = null;
		for (TableColumn column : this.table.key) {
			Object part = comparable(values[column.index()], column);
			if (part == null) {
				return null;
			}
			key = (key != null) ? key + "\0" + part : part;
		}
		return key;
	}

	/** Lists the values for which it is known when the database finds two equal. */
	private static @Nullable Object comparable(@Nullable Object value, TableColumn column) {
		if (value instanceof String text) {
			if (column.is(Trait.EXACT_TEXT) || column.labels().contains(text)) {
				// Spaces beyond a column's length are cut off without an error.
				return (column.size() == 0 || text.length() <= column.size()) ? text : null;
			}
			return (column.type() == ColumnType.TEXT && column.is(Trait.CASE_INSENSITIVE_TEXT)
					&& PRINTABLE_ASCII.matcher(text).matches()) ? text.stripTrailing().toLowerCase(Locale.ROOT) : null;
		}
		if (value instanceof LocalDateTime || value instanceof OffsetDateTime) {
			Instant time = (value instanceof LocalDateTime local) ? local.toInstant(ZoneOffset.UTC)
					: ((OffsetDateTime) value).toInstant();
			return (time.getLong(ChronoField.NANO_OF_SECOND) % (long) Math.pow(10, 9 - column.scale()) == 0)
					? time.toString() : null;
		}
		if (value instanceof byte[] bytes) {
			// A binary column of a fixed length pads shorter values.
			return (!column.sqlType().equalsIgnoreCase("binary") || bytes.length == column.size())
					? HexFormat.of().formatHex(bytes) : null;
		}
		if (value instanceof Long) {
			return column.sqlType().equals("year") ? null : value;
		}
		return (value instanceof UUID || value instanceof LocalDate || value instanceof Boolean) ? value.toString()
				: null;
	}

}
