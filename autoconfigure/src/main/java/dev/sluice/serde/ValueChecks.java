package dev.sluice.serde;

import java.math.BigDecimal;
import java.math.BigInteger;
import java.math.RoundingMode;
import java.time.Instant;
import java.time.LocalDate;
import java.time.OffsetDateTime;
import java.time.ZonedDateTime;
import java.time.temporal.ChronoField;
import java.time.temporal.TemporalAccessor;
import java.util.Locale;
import java.util.OptionalInt;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.regex.Pattern;

import org.jspecify.annotations.Nullable;

/**
 * Refuses the values that Jackson would silently turn into others. The checks wrap
 * Jackson's own deserializers, never an application's.
 */
final class ValueChecks {

	private static final Set<Class<?>> INTEGERS = Set.of(byte.class, Byte.class, short.class, Short.class, int.class,
			Integer.class, long.class, Long.class, BigInteger.class, AtomicInteger.class, AtomicLong.class,
			OptionalInt.class, OptionalLong.class, byte[].class, short[].class, int[].class, long[].class);

	private static final Set<Class<?>> BOUNDED = Set.of(double.class, Double.class, float.class, Float.class,
			Instant.class, OffsetDateTime.class, ZonedDateTime.class, LocalDate.class);

	/** Jackson writes its own timestamps with nine places, and they are seconds. */
	private static final Pattern FOREIGN_TIMESTAMP = Pattern.compile("-?\\d+(\\.\\d{1,8})?([eE]\\+?\\d+)?");

	private static final BigDecimal MIN_LONG = BigDecimal.valueOf(Long.MIN_VALUE);

	private static final BigDecimal MAX_LONG = BigDecimal.valueOf(Long.MAX_VALUE);

	private static final int LAST_YEAR = 9999;

	/** The years 0 to 9999, with a day to spare for time zones. */
	private static final long FIRST_SECOND = Instant.parse("0000-01-01T00:00:00Z").getEpochSecond();

	private static final long LAST_SECOND = Instant.parse("+10000-01-02T00:00:00Z").getEpochSecond();

	private ValueChecks() {
	}

	/** Tells whether a class needs {@link #requireWhole} before it is read. */
	static boolean holdsIntegers(Class<?> type) {
		return INTEGERS.contains(type);
	}

	/** Tells whether a class needs {@link #isOutOfRange} after it is read. */
	static boolean hasRange(Class<?> type) {
		return BOUNDED.contains(type);
	}

	static void requireWhole(BigDecimal number, Class<?> type) {
		boolean whole = number.scale() <= 0 || number.signum() == 0 || (number.scale() < number.precision()
				&& number.setScale(0, RoundingMode.DOWN).compareTo(number) == 0);
		if (!whole) {
			throw new Refusal(type, "it has a fraction");
		}
		if (type != BigInteger.class && (number.compareTo(MIN_LONG) < 0 || number.compareTo(MAX_LONG) > 0)) {
			throw new Refusal(type, MismatchReason.OUT_OF_RANGE);
		}
	}

	static boolean isOutOfRange(@Nullable Object value) {
		if (value instanceof LocalDate date) {
			return date.getYear() < 0 || date.getYear() > LAST_YEAR;
		}
		if (value instanceof TemporalAccessor time) {
			long second = time.getLong(ChronoField.INSTANT_SECONDS);
			return second < FIRST_SECOND || second > LAST_SECOND;
		}
		return value instanceof Number number && Double.isInfinite(number.doubleValue());
	}

	/** Refuses a value that is out of range, unless its text plainly asks for it. */
	static void requireIntended(Object value, String text) {
		if (value instanceof Number) {
			if (!text.toUpperCase(Locale.ROOT).contains("INF")) {
				throw new Refusal(value.getClass(), MismatchReason.OUT_OF_RANGE);
			}
		}
		else if (FOREIGN_TIMESTAMP.matcher(text.strip()).matches()) {
			throw new Refusal(value.getClass(), (value instanceof LocalDate)
					? "the mapper reads a number as days since 1970, and this one would be outside the years 0 to 9999"
					: "it would be outside the years 0 to 9999. If it counts milliseconds, turn off the mapper's "
							+ "READ_DATE_TIMESTAMPS_AS_NANOSECONDS, under which it reads numbers as seconds");
		}
	}

	/**
	 * A value failed a check. It becomes a {@link JsonFault}, so it needs no stack trace.
	 */
	static final class Refusal extends RuntimeException {

		final Class<?> type;

		Refusal(Class<?> type, String reason) {
			super(reason, null, false, false);
			this.type = type;
		}

	}

}
