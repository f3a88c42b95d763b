package dev.sluice.file.internal;

import java.time.DateTimeException;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.Month;
import java.time.OffsetDateTime;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeFormatterBuilder;
import java.time.format.ResolverStyle;
import java.time.format.TextStyle;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import java.time.temporal.TemporalQueries;
import java.util.Date;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

import org.jspecify.annotations.Nullable;

import dev.sluice.flow.InvalidRowException;

/**
 * Turns a date or a time as people write it into ISO 8601, and never guesses.
 */
final class CsvDates {

	private static final int MAX_LENGTH = 100;

	private static final Set<Class<?>> WITH_OFFSET = Set.of(Instant.class, OffsetDateTime.class, ZonedDateTime.class,
			Date.class);

	private static final String TIME = "(?<hour>\\d\\d?):(?<minute>\\d\\d)(:(?<second>\\d\\d)([.,](?<fraction>\\d{1,9}))?)?"
			+ "\\h?(?<half>[AP]M)?\\h?(?<offset>Z|UTC|GMT|[-+]\\d\\d(:?\\d\\d)?)?";

	private static final Pattern TIME_ALONE = Pattern.compile(TIME, Pattern.CASE_INSENSITIVE);

	private static final Pattern DATE_AND_TIME = Pattern.compile("(?<date>.+?)((T|,?\\h+)" + TIME + ")?",
			Pattern.CASE_INSENSITIVE);

	private static final Pattern THREE_PARTS = Pattern.compile("(\\p{L}+,\\h)?(?<a>\\d{1,4}|\\p{L}+)(st|nd|rd|th)?"
			+ "(?<mark>[-./\\h])\\h?(?<b>\\d\\d?|\\p{L}+)(st|nd|rd|th)?[-./,\\h]\\h?(?<c>\\d{1,4})");

	private static final Pattern EIGHT_DIGITS = Pattern.compile("(19|20)\\d{6}");

	private final @Nullable DateTimeFormatter format;

	private final @Nullable ZoneId zone;

	private final Locale locale;

	CsvDates(CsvSettings settings) {
		this.locale = Objects.requireNonNullElse(settings.locale(), Locale.ENGLISH);
		this.zone = settings.zone();
		// Strict parsing refuses 31 February, and needs an era for the usual yyyy.
		this.format = (settings.dateFormat() == null) ? null
				: new DateTimeFormatterBuilder().parseCaseInsensitive()
					.appendPattern(settings.dateFormat())
					.parseDefaulting(ChronoField.ERA, 1)
					.toFormatter(this.locale)
					.withResolverStyle(ResolverStyle.STRICT);
	}

	static boolean reads(Class<?> type) {
		return type == LocalDate.class || type == LocalDateTime.class || type == LocalTime.class
				|| WITH_OFFSET.contains(type);
	}

	String toIso(String cell, Class<?> type) {
		if (this.format == null && isIso(cell, type)) {
			return cell;
		}
		try {
			Parts parts = parseWithFormat(cell);
			if (parts == null && isIso(cell, type)) {
				return cell;
			}
			return print((parts != null) ? parts : parse(cell, type), type);
		}
		catch (DateTimeException ex) {
			throw new InvalidRowException("it is a date or a time that does not exist");
		}
	}

	/** Looks only at the outline. The mapper checks the rest. */
	private static boolean isIso(String cell, Class<?> type) {
		if (cell.length() < 10 || cell.charAt(4) != '-' || cell.charAt(7) != '-') {
			return false;
		}
		return (type == LocalDate.class) ? cell.length() == 10 : WITH_OFFSET.contains(type) && cell.length() >= 20
				&& cell.charAt(10) == 'T' && (cell.endsWith("Z") || cell.endsWith("]"));
	}

	private @Nullable Parts parseWithFormat(String cell) {
		if (this.format == null) {
			return null;
		}
		try {
			TemporalAccessor parsed = this.format.parse(cell);
			if (parsed.query(TemporalQueries.localTime()) == null && parsed.isSupported(ChronoField.MINUTE_OF_HOUR)) {
				throw new InvalidRowException("the dateFormat option gives no time of day: use HH, or hh with a");
			}
			return new Parts(parsed.query(TemporalQueries.localDate()), parsed.query(TemporalQueries.localTime()),
					parsed.query(TemporalQueries.zone()));
		}
		catch (DateTimeException ex) {
			return null;
		}
	}

	private Parts parse(String cell, Class<?> type) {
		Matcher parts = ((type == LocalTime.class) ? TIME_ALONE : DATE_AND_TIME).matcher(cell);
		if (cell.length() > MAX_LENGTH || !parts.matches()) {
			throw unknownForm();
		}
		String offset = parts.group("offset");
		return new Parts((type == LocalTime.class) ? null : dateOf(parts.group("date")),
				(parts.group("hour") != null) ? timeOf(parts) : null, (offset == null) ? null
						: Character.isLetter(offset.charAt(0)) ? ZoneOffset.UTC : ZoneOffset.of(offset));
	}

	private static LocalTime timeOf(Matcher parts) {
		int hour = Integer.parseInt(parts.group("hour"));
		if (parts.group("half") != null) {
			hour = ChronoField.CLOCK_HOUR_OF_AMPM.checkValidIntValue(hour) % 12
					+ (parts.group("half").equalsIgnoreCase("PM") ? 12 : 0);
		}
		String nanos = Objects.requireNonNullElse(parts.group("fraction"), "") + "000000000";
		return LocalTime.of(hour, Integer.parseInt(parts.group("minute")),
				Integer.parseInt(Objects.requireNonNullElse(parts.group("second"), "0")),
				Integer.parseInt(nanos.substring(0, 9)));
	}

	private LocalDate dateOf(String text) {
		if (this.format == null && EIGHT_DIGITS.matcher(text).matches()) {
			return LocalDate.parse(text, DateTimeFormatter.BASIC_ISO_DATE);
		}
		Matcher date = THREE_PARTS.matcher(text);
		if (!date.matches()) {
			throw unknownForm();
		}
		String first = date.group("a");
		String second = date.group("b");
		if (isNumber(first) && first.length() == 4 && date.group("c").length() <= 2) {
			return LocalDate.of(Integer.parseInt(first), monthOf(second), Integer.parseInt(date.group("c")));
		}
		if (this.format != null || (!isNumber(first) && !isNumber(second))) {
			throw unknownForm();
		}
		if (date.group("c").length() != 4) {
			throw new InvalidRowException("its year does not have four digits. Set the dateFormat option");
		}
		boolean dayFirst = isNumber(first) && (!isNumber(second) || date.group("mark").equals(".")
				|| isDayFirst(Integer.parseInt(first), Integer.parseInt(second)));
		return LocalDate.of(Integer.parseInt(date.group("c")), monthOf(dayFirst ? second : first),
				Integer.parseInt(dayFirst ? first : second));
	}

	private static boolean isDayFirst(int first, int second) {
		if (first <= 12 && second <= 12 && first != second) {
			throw new InvalidRowException("it is ambiguous, as the day or the month may come first. "
					+ "Set the dateFormat option (date-format), for instance to dd/MM/yyyy");
		}
		return first > second;
	}

	private static boolean isNumber(String part) {
		return Character.isDigit(part.charAt(0));
	}

	private int monthOf(String part) {
		if (isNumber(part)) {
			return Integer.parseInt(part);
		}
		for (Locale language : List.of(this.locale, Locale.ENGLISH, Locale.UK)) {
			for (Month month : Month.values()) {
				if (part.equalsIgnoreCase(month.getDisplayName(TextStyle.FULL, language))
						|| part.equalsIgnoreCase(month.getDisplayName(TextStyle.SHORT, language).replace(".", ""))) {
					return month.getValue();
				}
			}
		}
		throw new InvalidRowException("its month has an unknown name. Set the locale option");
	}

	private String print(Parts parts, Class<?> type) {
		if (type == LocalTime.class && parts.time() != null && parts.zone() == null) {
			return parts.time().toString();
		}
		if (type == LocalTime.class || parts.date() == null) {
			throw unknownForm();
		}
		LocalTime time = Objects.requireNonNullElse(parts.time(), LocalTime.MIDNIGHT);
		if (WITH_OFFSET.contains(type)) {
			ZoneId known = (parts.zone() != null) ? parts.zone() : this.zone;
			if (known == null) {
				throw new InvalidRowException("it has no offset from UTC. Set the zone option");
			}
			return DateTimeFormatter.ISO_OFFSET_DATE_TIME.format(ZonedDateTime.of(parts.date(), time, known));
		}
		if (parts.zone() != null || (type == LocalDate.class && !time.equals(LocalTime.MIDNIGHT))) {
			throw new InvalidRowException("it has a time or an offset that a " + type.getSimpleName() + " would lose");
		}
		return (type == LocalDate.class) ? parts.date().toString() : parts.date().atTime(time).toString();
	}

	private InvalidRowException unknownForm() {
		return new InvalidRowException((this.format != null) ? "it fits neither the dateFormat option nor ISO 8601"
				: "it is not a date or a time in a known form. Set the dateFormat option (date-format)");
	}

	private record Parts(@Nullable LocalDate date, @Nullable LocalTime time, @Nullable ZoneId zone) {
	}

}
