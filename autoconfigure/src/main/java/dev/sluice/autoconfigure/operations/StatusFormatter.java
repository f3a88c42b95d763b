package dev.sluice.autoconfigure.operations;

import java.time.Duration;
import java.util.Locale;

import dev.sluice.flow.RunResult;
import dev.sluice.flow.RunStatus;

/**
 * Formats a run's status for logs and health, independently of the locale.
 */
final class StatusFormatter {

	private StatusFormatter() {
	}

	static String progress(RunStatus status) {
		long read = status.result().read();
		String done = number(read);
		if (status.expected().isPresent()) {
			long total = status.expected().getAsLong();
			done += " of " + number(total) + " records (" + 100 * read / Math.max(1, total) + "%)";
		}
		else {
			done += " records";
		}
		return done + ", " + rate(status) + status.timeLeft().map((left) -> ", " + time(left) + " left").orElse("");
	}

	static String summary(RunStatus status) {
		RunResult result = status.result();
		return "%s after %s: %s read, %s written, %s filtered, %s skipped, %s dead-lettered, %s%s%s remaining, %s"
			.formatted(outcome(status), time(result.duration()), number(result.read()), number(result.written()),
					number(result.filtered()), number(result.skipped()), number(result.deadLettered()),
					(result.missed() > 0) ? number(result.missed()) + " deleted unread, " : "",
					(result.superseded() > 0) ? number(result.superseded()) + " superseded, " : "",
					number(result.remaining()), rate(status));
	}

	static String outcome(RunStatus status) {
		return status.state().name().toLowerCase(Locale.ROOT);
	}

	static String time(Duration time) {
		if (time.toHours() > 0) {
			return time.toHours() + " h " + time.toMinutesPart() + " min";
		}
		if (time.toMinutes() > 0) {
			return time.toMinutes() + " min " + time.toSecondsPart() + " s";
		}
		return (time.toSeconds() > 0) ? String.format(Locale.ROOT, "%.1f s", time.toMillis() / 1000.0)
				: time.toMillis() + " ms";
	}

	private static String rate(RunStatus status) {
		return number(Math.round(status.rate())) + "/s";
	}

	static String number(long number) {
		return String.format(Locale.ROOT, "%,d", number);
	}

}
