package dev.sluice.jdbc;

import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import java.util.Arrays;
import java.util.List;

import org.jspecify.annotations.Nullable;

/**
 * One row's parameter values. Their classes are noted during encoding, while the values
 * are in the CPU cache, so that the database thread need not scan a whole batch for them.
 *
 * @param content the values in the statement's order, or their {@link CopyLine}
 * @param classes each value's class: Void for null, and Object for a value that cannot be
 * sent as text
 */
record SqlRow(Object content, List<Class<?>> classes) {

	/**
	 * @param likely an earlier row's classes, which are shared if they are the same
	 */
	static SqlRow of(@Nullable Object[] values, List<Class<?>> likely) {
		boolean same = likely.size() == values.length;
		for (int column = 0; same && column < values.length; column++) {
			same = likely.get(column) == classOf(values[column]);
		}
		if (same) {
			return new SqlRow(values, likely);
		}
		Class<?>[] classes = new Class<?>[values.length];
		Arrays.setAll(classes, (column) -> classOf(values[column]));
		return new SqlRow(values, Arrays.asList(classes));
	}

	/**
	 * Returns the same row as one array of bytes. That spares the database thread the
	 * work, and the garbage collector an object for each value while the row waits.
	 */
	SqlRow asCopyLine() {
		return new SqlRow(copyLine(), this.classes);
	}

	byte[] copyLine() {
		return (this.content instanceof byte[] line) ? line : CopyLine.of(values());
	}

	@Nullable Object[] values() {
		return (this.content instanceof byte[] line) ? CopyLine.parse(line, this.classes) : (Object[]) this.content;
	}

	/** Estimates the bytes that the values hold. */
	long size() {
		if (this.content instanceof byte[] line) {
			return 32L + line.length;
		}
		long size = 32L * this.classes.size();
		for (Object value : values()) {
			if (value instanceof String text) {
				size += text.length();
			}
			else if (value instanceof byte[] bytes) {
				size += bytes.length;
			}
		}
		return size;
	}

	/** Gives each column's class: Void for nulls alone, and Object for a mixture. */
	@SuppressWarnings("ReferenceEquality") // Only a shortcut.
	static List<Class<?>> classesOf(List<SqlRow> rows) {
		List<Class<?>> last = rows.get(0).classes;
		Class<?>[] found = last.toArray(Class<?>[]::new);
		for (SqlRow row : rows) {
			for (int column = 0; row.classes != last && column < found.length; column++) {
				Class<?> next = row.classes.get(column);
				if (next != Void.class && next != found[column]) {
					found[column] = (found[column] == Void.class) ? next : Object.class;
				}
			}
			last = row.classes;
		}
		return List.of(found);
	}

	// The bulk paths send times as ISO text. That equals what the driver sends only for
	// years of four digits and whole microseconds.
	private static Class<?> classOf(@Nullable Object value) {
		if (!(value instanceof OffsetDateTime || value instanceof LocalDateTime || value instanceof LocalDate)) {
			return (value != null) ? value.getClass() : Void.class;
		}
		TemporalAccessor time = (TemporalAccessor) value;
		int year = time.get(ChronoField.YEAR);
		boolean printsAsSql = year >= 1 && year <= 9999
				&& (!time.isSupported(ChronoField.NANO_OF_SECOND) || time.get(ChronoField.NANO_OF_SECOND) % 1000 == 0);
		return printsAsSql ? value.getClass() : Object.class;
	}

}
