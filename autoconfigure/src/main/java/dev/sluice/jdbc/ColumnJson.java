package dev.sluice.jdbc;

import java.io.IOException;
import java.sql.Array;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.sql.Timestamp;
import java.sql.Types;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.OffsetTime;
import java.time.ZoneId;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.util.Date;
import java.util.Objects;

import com.fasterxml.jackson.core.JsonGenerator;
import org.jspecify.annotations.Nullable;

/** Writes the value of a column as JSON: numbers exactly, and times in ISO 8601. */
@FunctionalInterface
interface ColumnJson {

	void write(ResultSet row, int index, JsonGenerator json) throws SQLException, IOException;

	/**
	 * Chooses how a column is written.
	 * @param target the class of the property that takes it, or {@code Object}
	 */
	static ColumnJson of(QueryColumn column, Class<?> target) {
		String type = column.typeName();
		if (type.equals("json") || type.equals("jsonb")) {
			return (target == String.class) ? ColumnJson::writeText : ColumnJson::writeJson;
		}
		// MySQL's drivers take a tinyint(1) for a boolean, and a year for a date.
		boolean flag = column.sqlType() == Types.BIT || column.sqlType() == Types.BOOLEAN;
		if (column.isInteger() || type.equals("year") || (flag && Number.class.isAssignableFrom(target))) {
			return ColumnJson::writeInteger;
		}
		if (column.isBinary()) {
			return (row, index, json) -> writeValue(row.getBytes(index), json);
		}
		return switch (column.sqlType()) {
			case Types.CHAR, Types.VARCHAR, Types.LONGVARCHAR, Types.CLOB, Types.NCLOB, Types.SQLXML, Types.OTHER ->
				ColumnJson::writeText;
			case Types.DATE -> as(LocalDate.class);
			case Types.TIME, Types.TIME_WITH_TIMEZONE ->
				(type.equals("timetz") || column.sqlType() == Types.TIME_WITH_TIMEZONE) ? as(OffsetTime.class)
						: ColumnJson::writeText;
			case Types.TIMESTAMP, Types.TIMESTAMP_WITH_TIMEZONE -> ofTimestamp(column, target);
			default -> type.equals("money") ? ColumnJson::writeText
					: (row, index, json) -> writeValue(row.getObject(index), json);
		};
	}

	// Between a time with a zone and one without, the JVM's zone applies, as in JDBC.
	private static ColumnJson ofTimestamp(QueryColumn column, Class<?> target) {
		if (column.typeName().equals("timestamptz") || column.sqlType() == Types.TIMESTAMP_WITH_TIMEZONE) {
			return (target == LocalDateTime.class)
					? (row, index, json) -> writeValue(toLocal(row.getObject(index, OffsetDateTime.class)), json)
					: as(OffsetDateTime.class);
		}
		boolean needsZone = target == Instant.class || target == OffsetDateTime.class || target == ZonedDateTime.class
				|| Date.class.isAssignableFrom(target);
		return needsZone ? (row, index, json) -> {
			Timestamp time = row.getTimestamp(index);
			writeValue((time != null) ? time.toInstant() : null, json);
		} : as(LocalDateTime.class);
	}

	private static @Nullable LocalDateTime toLocal(@Nullable OffsetDateTime time) {
		return (time != null) ? time.atZoneSameInstant(ZoneId.systemDefault()).toLocalDateTime() : null;
	}

	private static ColumnJson as(Class<?> type) {
		return (row, index, json) -> writeValue(row.getObject(index, type), json);
	}

	private static void writeInteger(ResultSet row, int index, JsonGenerator json) throws SQLException, IOException {
		long value = row.getLong(index);
		if (row.wasNull()) {
			json.writeNull();
		}
		else {
			json.writeNumber(value);
		}
	}

	private static void writeText(ResultSet row, int index, JsonGenerator json) throws SQLException, IOException {
		json.writeString(row.getString(index));
	}

	// The database has checked that the text is one JSON value.
	private static void writeJson(ResultSet row, int index, JsonGenerator json) throws SQLException, IOException {
		json.writeRawValue(Objects.requireNonNullElse(row.getString(index), "null"));
	}

	private static void writeValue(@Nullable Object value, JsonGenerator json) throws SQLException, IOException {
		if (value == null || value instanceof Number || value instanceof Boolean || value instanceof byte[]) {
			json.writeObject(value);
		}
		else if (value instanceof Array array) {
			writeArray(array, json);
		}
		else if (value instanceof LocalDateTime time) {
			json.writeString(DateTimeFormatter.ISO_LOCAL_DATE_TIME.format(time));
		}
		else if (value instanceof OffsetDateTime time) {
			json.writeString(DateTimeFormatter.ISO_OFFSET_DATE_TIME.format(time));
		}
		else {
			json.writeString(value.toString());
		}
	}

	private static void writeArray(Array array, JsonGenerator json) throws SQLException, IOException {
		json.writeStartArray();
		// Each row has an element's place and then the element.
		try (ResultSet elements = array.getResultSet()) {
			ColumnJson element = null;
			while (elements.next()) {
				element = (element != null) ? element
						: of(QueryColumn.allOf(elements.getMetaData(), false).get(1), Object.class);
				element.write(elements, 2, json);
			}
		}
		json.writeEndArray();
	}

}
