package dev.sluice.internal;

import java.time.Duration;
import java.time.Instant;
import java.util.regex.Pattern;

import org.jspecify.annotations.Nullable;

/**
 * Checks of the arguments that users give.
 */
public final class Require {

	private static final Pattern TOPIC = Pattern.compile("[a-zA-Z0-9._-]{1,249}");

	/** A century stands for any longer time, which would overflow as nanoseconds. */
	private static final Duration FOREVER = Duration.ofDays(36_500);

	private Require() {
	}

	public static int positive(int value, String name) {
		return (int) positive((long) value, name);
	}

	public static long positive(long value, String name) {
		if (value <= 0) {
			throw new IllegalArgumentException(name + " must be at least 1, but is " + value);
		}
		return value;
	}

	/** Checks a duration, and gives the one to use, which is at most a century. */
	public static Duration positive(Duration value, String name) {
		if (value.isNegative() || value.isZero()) {
			throw new IllegalArgumentException(name + " must be longer than zero, but is " + value);
		}
		return capped(value);
	}

	/** Checks a duration, and gives the one to use, which is at most a century. */
	public static Duration notNegative(Duration value, String name) {
		if (value.isNegative()) {
			throw new IllegalArgumentException(name + " must not be negative, but is " + value);
		}
		return capped(value);
	}

	private static Duration capped(Duration value) {
		return (value.compareTo(FOREVER) > 0) ? FOREVER : value;
	}

	public static void notNegative(long value, String name) {
		if (value < 0) {
			throw new IllegalArgumentException(name + " must not be negative, but is " + value);
		}
	}

	public static String topic(@Nullable String topic) {
		String name = text(topic, "topic");
		if (!isTopic(name)) {
			throw new IllegalArgumentException("Topic \"" + name
					+ "\" is not a name that Kafka allows: use up to 249 letters, digits, '.', '_' and '-'");
		}
		return name;
	}

	public static boolean isTopic(String name) {
		return TOPIC.matcher(name).matches() && !name.equals(".") && !name.equals("..");
	}

	public static String text(@Nullable String value, String name) {
		if (value == null || value.isBlank()) {
			throw new IllegalArgumentException(name + " must be set, and not be blank");
		}
		return value;
	}

	public static void before(Instant from, Instant until) {
		if (!from.isBefore(until)) {
			throw new IllegalArgumentException("from (" + from + ") must be before until (" + until + ")");
		}
	}

}
