package dev.sluice.serde.internal;

import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;

import org.jspecify.annotations.Nullable;

/**
 * Parses and prints ISO 8601 times that have seconds, in the years 1000 to 9999. For any
 * other, the methods give {@code null} or throw. The JDK's formatters take longer for one
 * time than the codec takes for the rest of a record.
 */
final class IsoTimes {

	private static final String DATE = "0000-00-00";

	private static final String DATE_TIME = DATE + "T00:00:00";

	private static final String OFFSET = "+00:00";

	private static final int NANO_DIGITS = 9;

	private static final long FIRST_SECOND = Instant.parse("1000-01-01T00:00:00Z").getEpochSecond();

	private static final long LAST_SECOND = Instant.parse("9999-12-31T23:59:59Z").getEpochSecond();

	private IsoTimes() {
	}

	static @Nullable LocalDate parseDate(String text) {
		return (text.length() == DATE.length() && startsLike(DATE, text)) ? dateOf(text) : null;
	}

	static @Nullable LocalDateTime parseLocal(String text) {
		return local(text, text.length());
	}

	static @Nullable Instant parseInstant(String text) {
		OffsetDateTime time = parseWithOffset(text);
		return (time != null) ? time.toInstant() : null;
	}

	static @Nullable OffsetDateTime parseWithOffset(String text) {
		boolean utc = text.endsWith("Z");
		int end = text.length() - (utc ? 1 : OFFSET.length());
		LocalDateTime local = local(text, end);
		return (local != null) ? local.atOffset(utc ? ZoneOffset.UTC : ZoneOffset.of(text.substring(end))) : null;
	}

	private static @Nullable LocalDateTime local(String text, int end) {
		int point = DATE_TIME.length();
		if (end < point || end > point + 1 + NANO_DIGITS || !startsLike(DATE_TIME, text)) {
			return null;
		}
		int nanos = 0;
		if (end > point) {
			if (text.charAt(point) != '.' || end == point + 1) {
				return null;
			}
			for (int i = point + 1; i <= point + NANO_DIGITS; i++) {
				char digit = (i < end) ? text.charAt(i) : '0';
				if (!isDigit(digit)) {
					return null;
				}
				nanos = 10 * nanos + (digit - '0');
			}
		}
		return dateOf(text).atTime(pair(text, 11), pair(text, 14), pair(text, 17), nanos);
	}

	private static LocalDate dateOf(String text) {
		return LocalDate.of(100 * pair(text, 0) + pair(text, 2), pair(text, 5), pair(text, 8));
	}

	private static boolean startsLike(String pattern, String text) {
		for (int i = 0; i < pattern.length(); i++) {
			if ((pattern.charAt(i) == '0') ? !isDigit(text.charAt(i)) : text.charAt(i) != pattern.charAt(i)) {
				return false;
			}
		}
		return text.charAt(0) != '0';
	}

	private static int pair(String text, int at) {
		return 10 * (text.charAt(at) - '0') + (text.charAt(at + 1) - '0');
	}

	private static boolean isDigit(char character) {
		return character >= '0' && character <= '9';
	}

	static @Nullable String print(LocalDate date) {
		return hasFourDigits(date) ? date.toString() : null;
	}

	static @Nullable String print(LocalDateTime time) {
		return print(time, 1, "");
	}

	static @Nullable String print(OffsetDateTime time) {
		return (time.getOffset().getTotalSeconds() % 60 == 0)
				? print(time.toLocalDateTime(), 1, time.getOffset().getId()) : null;
	}

	static @Nullable String print(Instant time) {
		return (time.getEpochSecond() >= FIRST_SECOND && time.getEpochSecond() <= LAST_SECOND)
				? print(LocalDateTime.ofEpochSecond(time.getEpochSecond(), time.getNano(), ZoneOffset.UTC), 3, "Z")
				: null;
	}

	/** Drops the fraction's trailing zeros in groups of the given size. */
	private static @Nullable String print(LocalDateTime time, int zeros, String offset) {
		if (!hasFourDigits(time.toLocalDate())) {
			return null;
		}
		char[] text = (DATE_TIME + ".000000000").toCharArray();
		put(text, 3, time.getYear());
		put(text, 6, time.getMonthValue());
		put(text, 9, time.getDayOfMonth());
		put(text, 12, time.getHour());
		put(text, 15, time.getMinute());
		put(text, 18, time.getSecond());
		put(text, text.length - 1, time.getNano());
		int places = NANO_DIGITS;
		while (places > 0 && text[DATE_TIME.length() + places] == '0') {
			places--;
		}
		places += Math.floorMod(-places, zeros);
		return new String(text, 0, DATE_TIME.length() + ((places > 0) ? 1 + places : 0)) + offset;
	}

	private static void put(char[] text, int last, int number) {
		for (int at = last, rest = number; rest > 0; at--, rest /= 10) {
			text[at] = (char) ('0' + rest % 10);
		}
	}

	private static boolean hasFourDigits(LocalDate date) {
		return date.getYear() >= 1000 && date.getYear() <= 9999;
	}

}
