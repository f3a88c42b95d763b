package dev.sluice.jdbc;

import java.math.BigDecimal;
import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.temporal.ChronoField;
import java.time.temporal.Temporal;
import java.time.temporal.TemporalAccessor;
import java.util.Locale;

import com.fasterxml.jackson.databind.JsonNode;

/**
 * Converts the forms in which mappers write dates and times. A time without an offset
 * counts as UTC, so the result never depends on the time zone of the JVM or the session.
 */
final class TimeValues {

	/** Smaller numbers are as likely to be seconds as milliseconds. */
	private static final long MIN_EPOCH_MILLIS = 100_000_000_000L;

	private static final DateTimeFormatter DATE_AND_TIME = new DateTimeFormatterBuilder()
		.append(DateTimeFormatter.ISO_LOCAL_DATE_TIME)
		.parseLenient()
		.optionalStart()
		.appendOffset("+HH", "Z")
		.optionalStart()
		.appendLiteral('[')
		.appendZoneRegionId()
		.appendLiteral(']')
		.toFormatter(Locale.ROOT)
		.withResolverStyle(ResolverStyle.STRICT);

	private TimeValues() {
	}

	static Temporal convert(JsonNode value, TableColumn column, Dialect dialect) {
		try {
			if (column.type() == ColumnType.TIME) {
				return value.isArray() ? timeOfDay(value, 0) : LocalTime.parse(withoutZ(value.asText()));
			}
			OffsetDateTime given = dateAndTime(value);
			OffsetDateTime utc = given.withOffsetSameInstant(ZoneOffset.UTC);
			if (utc.getYear() < 1 || utc.getYear() > 9999) {
				throw column.refusal("in the years 1 to 9999");
			}
			return switch (column.type()) {
				case DATE -> given.toLocalDate();
				case INSTANT -> (dialect == Dialect.H2) ? given : utc;
				default -> utc.toLocalDateTime();
			};
		}
		catch (DateTimeException | ArithmeticException ex) {
			throw column.refusal((column.type() == ColumnType.TIME) ? "a time such as 13:45:00"
					: "an ISO 8601 date or time, or the milliseconds since 1970 of a time after 1973");
		}
	}

	private static OffsetDateTime dateAndTime(JsonNode value) {
		if (value.isArray()) {
			return LocalDate.of(part(value, 0), part(value, 1), part(value, 2))
				.atTime(timeOfDay(value, 3))
				.atOffset(ZoneOffset.UTC);
		}
		if (value.isNumber()) {
			return instant(value).atOffset(ZoneOffset.UTC);
		}
		String text = value.asText();
		if (text.length() <= "2000-01-01Z".length()) {
			return LocalDate.parse(withoutZ(text)).atStartOfDay().atOffset(ZoneOffset.UTC);
		}
		TemporalAccessor parsed = DATE_AND_TIME.parse(text.replace(' ', 'T'));
		return LocalDateTime.from(parsed)
			.atOffset(parsed.isSupported(ChronoField.OFFSET_SECONDS) ? ZoneOffset.from(parsed) : ZoneOffset.UTC);
	}

	/**
	 * Jackson writes an Instant as seconds with a fraction, and a Date as milliseconds.
	 */
	private static Instant instant(JsonNode number) {
		double size = Math.abs(number.doubleValue());
		if (number.isIntegralNumber() && number.canConvertToLong() && (size >= MIN_EPOCH_MILLIS || size == 0)) {
			return Instant.ofEpochMilli(number.longValue());
		}
		if (number.isIntegralNumber() || size >= 1e12 || Math.abs(number.decimalValue().scale()) > 100) {
			throw new DateTimeException("The unit is unknown");
		}
		BigDecimal seconds = number.decimalValue();
		return Instant.ofEpochSecond(seconds.longValue(),
				seconds.remainder(BigDecimal.ONE).movePointRight(9).longValue());
	}

	private static LocalTime timeOfDay(JsonNode parts, int from) {
		return LocalTime.of(part(parts, from), part(parts, from + 1), part(parts, from + 2), part(parts, from + 3));
	}

	private static int part(JsonNode parts, int index) {
		if (parts.has(index) && !parts.get(index).isInt()) {
			throw new DateTimeException("A part is not a number");
		}
		return parts.path(index).intValue();
	}

	private static String withoutZ(String text) {
		return text.endsWith("Z") ? text.substring(0, text.length() - 1) : text;
	}

}
