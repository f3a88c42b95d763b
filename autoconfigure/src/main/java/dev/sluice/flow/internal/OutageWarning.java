package dev.sluice.flow.internal;

import java.time.Duration;

import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

import dev.sluice.flow.spi.Failures;

/**
 * Logs that a call is being retried. Without this, a run would be silent for the whole
 * outage timeout, and a shorter outage would leave no trace.
 */
final class OutageWarning {

	private static final Logger logger = LoggerFactory.getLogger(OutageWarning.class);

	/** Every worker meets the same outage at every try, which must not flood the log. */
	private static final long INTERVAL = Duration.ofMinutes(1).toNanos();

	private final String runName;

	private long lastWarning = System.nanoTime() - INTERVAL;

	OutageWarning(String runName) {
		this.runName = runName;
	}

	void retrying(String what, Throwable cause) {
		if (isDue()) {
			logger.warn("{}: retrying {} after what looks like an outage: {}", this.runName, what,
					Failures.describe(cause));
		}
	}

	private synchronized boolean isDue() {
		long now = System.nanoTime();
		if (now - this.lastWarning < INTERVAL) {
			return false;
		}
		this.lastWarning = now;
		return true;
	}

}
