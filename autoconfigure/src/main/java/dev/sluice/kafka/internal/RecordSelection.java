package dev.sluice.kafka.internal;

import java.util.Collection;
import java.util.List;
import java.util.function.Predicate;

import dev.sluice.flow.Message;
import dev.sluice.flow.spi.ReadContext;

/**
 * Decides which of the records between a run's offsets are for the run.
 */
interface RecordSelection extends Predicate<Message<byte[]>> {

	/**
	 * Looks at newly assigned partitions before they are fetched, and may move their
	 * ends.
	 * @param added their cursors
	 * @param others the cursors that were there before
	 * @param left what is left of the run's limit
	 */
	default void prepare(List<PartitionCursor> added, Collection<PartitionCursor> others, long left) {
	}

	static RecordSelection of(SourceSettings<?> settings, ClusterConnection cluster, ReadContext context) {
		if (settings.repair() instanceof Repair.Replay replay) {
			return new ReplaySelection(replay, settings.deadLetterCustomizer(), cluster, context);
		}
		return (settings.repair() instanceof Repair.Backfill period) ? period::includes : (record) -> true;
	}

}
