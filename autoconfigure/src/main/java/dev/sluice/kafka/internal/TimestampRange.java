package dev.sluice.kafka.internal;

import java.time.Duration;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

import org.apache.kafka.common.config.TopicConfig;
import org.jspecify.annotations.Nullable;

/**
 * How far from now a record's timestamp may be, in milliseconds.
 *
 * @param maxBehind how far it may be in the past
 * @param maxAhead how far it may be in the future
 * @param margin how far outside the range the broker may still accept it, by its own
 * clock
 */
record TimestampRange(long maxBehind, long maxAhead, long margin) {

	private static final long CLOCK_SKEW = Duration.ofMinutes(1).toMillis();

	private static final long NETWORK_DELAY = Duration.ofSeconds(2).toMillis();

	private static final long UNLIMITED = Long.MAX_VALUE / 4;

	// Kafka has no exception type that holds the range.
	private static final Pattern REFUSAL = Pattern
		.compile("Timestamp (\\d+) .* should be within \\[(-?\\d+), (-?\\d+)]");

	static final TimestampRange AROUND_NOW = new TimestampRange(CLOCK_SKEW, CLOCK_SKEW, 0);

	static TimestampRange of(Map<String, Object> topic) {
		if (ClientSettings.text(topic, TopicConfig.MESSAGE_TIMESTAMP_TYPE_CONFIG, "").equals("logappendtime")) {
			return new TimestampRange(UNLIMITED, UNLIMITED, 0);
		}
		// Brokers before Kafka 3.6 have one setting for both sides.
		long both = ClientSettings.number(topic, "message.timestamp.difference.max.ms", UNLIMITED);
		return new TimestampRange(
				limit(ClientSettings.number(topic, TopicConfig.MESSAGE_TIMESTAMP_BEFORE_MAX_MS_CONFIG, both)),
				limit(ClientSettings.number(topic, TopicConfig.MESSAGE_TIMESTAMP_AFTER_MAX_MS_CONFIG, both)),
				CLOCK_SKEW);
	}

	/**
	 * Returns the range that a broker names when it refuses this timestamp, if it does.
	 */
	static @Nullable TimestampRange fromRefusal(String message, long timestamp) {
		Matcher refusal = REFUSAL.matcher(message);
		if (!refusal.find() || !refusal.group(1).equals(String.valueOf(timestamp))) {
			return null;
		}
		// The broker's sum overflows for a side without a limit, and this overflows back.
		long now = System.currentTimeMillis();
		return new TimestampRange(limit(now - Long.parseLong(refusal.group(2))),
				limit(Long.parseLong(refusal.group(3)) - now), NETWORK_DELAY);
	}

	private static long limit(long millis) {
		return (millis > UNLIMITED || millis < -UNLIMITED) ? UNLIMITED : millis;
	}

	/** Returns a range that also includes a timestamp, with one percent to spare. */
	TimestampRange widenedTo(long timestamp) {
		long ahead = aheadOfNow(timestamp);
		long spare = Math.abs(ahead) / 100 + 2 * NETWORK_DELAY;
		return new TimestampRange(Math.max(this.maxBehind, spare - ahead), Math.max(this.maxAhead, spare + ahead),
				this.margin);
	}

	boolean excludes(long timestamp) {
		return excess(timestamp) > this.margin;
	}

	boolean mayExclude(long timestamp) {
		return excess(timestamp) > -NETWORK_DELAY;
	}

	private long excess(long timestamp) {
		long ahead = aheadOfNow(timestamp);
		return Math.max(ahead - this.maxAhead, -ahead - this.maxBehind);
	}

	private static long aheadOfNow(long timestamp) {
		return Math.min(timestamp, UNLIMITED / 2) - System.currentTimeMillis();
	}

}
