package dev.sluice.flow;

import java.time.Duration;
import java.util.Objects;
import java.util.function.Function;

import org.jspecify.annotations.Nullable;

import dev.sluice.internal.Require;

/**
 * What becomes of a record that cannot be read, processed or written. An outage is never
 * a record's fault, and no policy applies to it. Immutable.
 *
 * @param action what is done with the record
 * @param deadLetterTopic the topic for dead letters, if not {@code <topic>-dlt}
 * @param deadLetterDestination the destination for dead letters, if not a topic
 * @param retries how often a step that throws is tried again
 * @param backOff the wait before the first retry, which doubles up to a minute
 * @param maxBadRecords how many bad records a run may set aside before it fails
 * @param maxBadInARow how many failures in a row are an outage
 * @param blame the user's own verdict on an exception
 */
public record ErrorPolicy(Action action, @Nullable String deadLetterTopic,
		@Nullable Destination<? super DeadLetter> deadLetterDestination, int retries, Duration backOff,
		long maxBadRecords, int maxBadInARow, Function<Throwable, @Nullable Blame> blame) {

	public ErrorPolicy {
		Require.positive(maxBadInARow, "maxBadInARow");
		Require.notNegative(retries, "retries");
		backOff = Require.notNegative(backOff, "backOff");
		Require.notNegative(maxBadRecords, "maxBadRecords");
	}

	/**
	 * Commits the work before the record and throws; in a transaction, aborts instead.
	 * @return the default policy
	 */
	public static ErrorPolicy fail() {
		return of(Action.FAIL, null, null);
	}

	/**
	 * Counts and logs the record, and goes on.
	 * @return the policy
	 */
	public static ErrorPolicy skip() {
		return of(Action.SKIP, null, null);
	}

	/**
	 * Writes the record as it was read to {@code <topic>-dlt} on the source's cluster,
	 * which is created if it is missing, and goes on.
	 * @return the policy
	 */
	public static ErrorPolicy deadLetter() {
		return of(Action.DEAD_LETTER, null, null);
	}

	public static ErrorPolicy deadLetter(String topic) {
		return of(Action.DEAD_LETTER, Require.text(topic, "topic"), null);
	}

	public static ErrorPolicy deadLetter(Destination<? super DeadLetter> destination) {
		return of(Action.DEAD_LETTER, null, Objects.requireNonNull(destination, "destination"));
	}

	private static ErrorPolicy of(Action action, @Nullable String topic,
			@Nullable Destination<? super DeadLetter> destination) {
		return new ErrorPolicy(action, topic, destination, 0, Duration.ZERO, Long.MAX_VALUE, 20, (thrown) -> null);
	}

	/**
	 * Runs a record's steps again, from the first, when one throws. Later records of its
	 * key wait.
	 * @param retries how many more times
	 * @param backOff the first wait
	 * @return the changed policy
	 */
	public ErrorPolicy retry(int retries, Duration backOff) {
		return new ErrorPolicy(this.action, this.deadLetterTopic, this.deadLetterDestination, retries, backOff,
				this.maxBadRecords, this.maxBadInARow, this.blame);
	}

	/**
	 * Stops a run in which too much fails.
	 * @param maxBadRecords the bad record after this many fails the run
	 * @return the changed policy
	 */
	public ErrorPolicy maxBadRecords(long maxBadRecords) {
		return new ErrorPolicy(this.action, this.deadLetterTopic, this.deadLetterDestination, this.retries,
				this.backOff, maxBadRecords, this.maxBadInARow, this.blame);
	}

	/**
	 * Sets how many records in a row must fail at one step or destination, with no
	 * success there in between, for that to be an outage. None of them is then skipped,
	 * dead-lettered or committed. Records that cannot be decoded, those refused with an
	 * {@link InvalidRowException} and those of a replay do not count.
	 * @param maxBadInARow by default 20
	 * @return the changed policy
	 */
	public ErrorPolicy maxBadInARow(int maxBadInARow) {
		return new ErrorPolicy(this.action, this.deadLetterTopic, this.deadLetterDestination, this.retries,
				this.backOff, this.maxBadRecords, maxBadInARow, this.blame);
	}

	/**
	 * Decides whose fault an exception is, where you know better than Sluice can. The
	 * verdict is final, and no other record is tried to check it.
	 * @param blame gets what was thrown, and gives {@code null} to leave it to Sluice. It
	 * may be called on any thread.
	 * @return the changed policy
	 */
	public ErrorPolicy blame(Function<Throwable, @Nullable Blame> blame) {
		return new ErrorPolicy(this.action, this.deadLetterTopic, this.deadLetterDestination, this.retries,
				this.backOff, this.maxBadRecords, this.maxBadInARow, Objects.requireNonNull(blame, "blame"));
	}

	/**
	 * What is done with a bad record.
	 */
	public enum Action {

		FAIL, SKIP, DEAD_LETTER

	}

}
