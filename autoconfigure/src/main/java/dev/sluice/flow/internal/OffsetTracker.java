package dev.sluice.flow.internal;

import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;

import dev.sluice.flow.spi.Partition;

/**
 * Knows how far each partition may be committed: up to its first unfinished record. It
 * holds unfinished work only, does no I/O and is used by one thread.
 *
 * @param <W> the pieces of work
 */
final class OffsetTracker<W extends OffsetTracker.Work> {

	private final Set<W> open = new LinkedHashSet<>();

	private final Map<Partition, Long> ends = new HashMap<>();

	/** Adds work. A partition's work comes in the order of its offsets. */
	void add(W work, long nextOffset) {
		this.open.add(work);
		advance(work.partition(), nextOffset);
	}

	/** Passes offsets that hold no record. */
	void advance(Partition partition, long nextOffset) {
		this.ends.put(partition, nextOffset);
	}

	/** Forgets work of which every record is finished. */
	void finish(W work) {
		this.open.remove(work);
	}

	/** The work that is not known to be finished, oldest first. */
	Collection<W> open() {
		return Collections.unmodifiableSet(this.open);
	}

	Map<Partition, Long> committable() {
		Map<Partition, Long> offsets = new HashMap<>();
		for (W work : this.open) {
			if (!offsets.containsKey(work.partition())) {
				work.firstUnfinished().ifPresent((offset) -> offsets.put(work.partition(), offset));
			}
		}
		this.ends.forEach(offsets::putIfAbsent);
		return offsets;
	}

	/** Forgets a partition that has no unfinished work. */
	void release(Partition partition) {
		this.ends.remove(partition);
	}

	void clear() {
		this.open.clear();
		this.ends.clear();
	}

	/** Records of one partition, which finish in any order. */
	interface Work {

		Partition partition();

		OptionalLong firstUnfinished();

	}

}
