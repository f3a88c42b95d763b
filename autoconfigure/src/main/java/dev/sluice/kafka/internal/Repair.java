package dev.sluice.kafka.internal;

import java.time.Instant;
import java.util.function.Predicate;

import org.jspecify.annotations.Nullable;

import dev.sluice.flow.DeadLetter;
import dev.sluice.flow.Message;

/**
 * What a source does in place of reading on from its group's position.
 */
public sealed interface Repair {

	/**
	 * Names the action if it needs all partitions, and so no other member in its group.
	 */
	default @Nullable String needsGroupAloneTo() {
		return null;
	}

	/**
	 * Reads dead letters, in a group of their own.
	 *
	 * @param letters where they are
	 * @param chosen which of them, or {@code null} for all
	 */
	record Replay(DeadLetterTopics letters, @Nullable Predicate<? super DeadLetter> chosen) implements Repair {

		// Two that choose would each wait for the other to finish its partitions.
		@Override
		public @Nullable String needsGroupAloneTo() {
			return (this.chosen != null) ? "replay chosen letters" : null;
		}

	}

	/**
	 * Reads a period, without a group. The source's range says where it begins.
	 *
	 * @param from the timestamp of the period's start
	 * @param until the first timestamp after it
	 */
	record Backfill(long from, long until) implements Repair {

		boolean includes(Message<?> record) {
			return record.timestamp() >= this.from && record.timestamp() < this.until;
		}

	}

	/**
	 * Reads nothing, and commits the offsets of a time.
	 *
	 * @param time the time
	 */
	record Rewind(Instant time) implements Repair {

		@Override
		public String needsGroupAloneTo() {
			return "rewind";
		}

	}

}
