package dev.sluice.flow.internal;

import org.jspecify.annotations.Nullable;

/**
 * A failure that waits for a verdict: a bad record, or part of an outage.
 *
 * @param record the record that failed
 * @param write the row that was rejected, or {@code null} if a step failed
 * @param cause what was thrown
 * @param suspicion what that suggests
 * @param since when the record first failed
 * @param firstAttempt the number of its first try
 * @param lastAttempt the number of its last try
 */
record Suspect(InFlightRecord record, @Nullable RowWrite write, Throwable cause, Suspicion suspicion, long since,
		long firstAttempt, long lastAttempt) {
}
