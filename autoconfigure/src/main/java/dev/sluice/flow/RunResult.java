package dev.sluice.flow;

import java.time.Duration;

/**
 * What a run did. Work of an aborted transaction is not counted.
 *
 * @param read the records that were read and dealt with
 * @param written the rows that destinations acknowledged, each destination counting
 * @param skipped bad records that were skipped, null rows, and tombstones that a
 * destination could not take
 * @param filtered the rows that a step dropped or that were discarded
 * @param deadLettered the bad records that were written as dead letters
 * @param missed the offsets that were deleted unread, where the source skips gaps
 * @param superseded the dead letters among those read that a replay did not apply,
 * because their key has a later record
 * @param remaining the offsets that the group has still to read; transaction markers and
 * compacted records among them count too. Zero for a source without a group.
 * @param delivery what a crash of this run could have caused. Until the source and the
 * destinations are open, that is not known, and it is at least once.
 * @param duration how long it took
 */
public record RunResult(long read, long written, long skipped, long filtered, long deadLettered, long missed,
		long superseded, long remaining, Delivery delivery, Duration duration) {

}
