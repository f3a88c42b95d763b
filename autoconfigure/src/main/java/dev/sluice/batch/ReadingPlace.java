package dev.sluice.batch;

import java.util.ArrayDeque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Queue;
import java.util.Set;

import dev.sluice.flow.Message;
import dev.sluice.flow.spi.Batch;
import dev.sluice.flow.spi.Partition;
import org.jspecify.annotations.Nullable;

/**
 * Where a step is in its source: the records that were polled and wait for it, and those
 * that it was given and whose chunk is still open.
 *
 * @param <R> the values as read
 */
final class ReadingPlace<R> {

	private final Queue<Entry<R>> waiting = new ArrayDeque<>();

	private final Queue<Entry<R>> given = new ArrayDeque<>();

	private final Map<Partition, Long> afterGiven = new HashMap<>();

	private final Map<Partition, Long> finished = new HashMap<>();

	private final Set<Partition> held = new HashSet<>();

	private long position;

	private long taken;

	void add(Batch<R> batch) {
		batch.records()
			.forEach(
					(record) -> this.waiting.add(new Entry<>(batch.partition(), record, record.origin().offset() + 1)));
		this.waiting.add(new Entry<>(batch.partition(), null, batch.nextOffset()));
		this.taken += batch.records().size();
	}

	/** Gives the next record without passing it, or null if none is waiting. */
	@Nullable Message<R> peek() {
		while (!this.waiting.isEmpty() && this.waiting.element().record() == null) {
			advance();
		}
		return this.waiting.isEmpty() ? null : this.waiting.element().record();
	}

	void advance() {
		Entry<R> entry = this.waiting.remove();
		this.given.add(entry);
		this.afterGiven.put(entry.partition(), entry.nextOffset());
		this.position++;
	}

	/** A number that stands for all that the step was given so far. */
	long position() {
		return this.position;
	}

	long taken() {
		return this.taken;
	}

	boolean hasOpenRecords() {
		return this.given.stream().anyMatch((entry) -> entry.record() != null);
	}

	void finishUpTo(long position) {
		while (this.position - this.given.size() < position) {
			Entry<R> entry = this.given.remove();
			this.finished.put(entry.partition(), entry.nextOffset());
		}
	}

	Map<Partition, Long> committable() {
		return only(this.held, this.finished);
	}

	/**
	 * In a rebalance, all partitions are given up, and those that stay are taken again.
	 */
	void release() {
		this.taken -= this.waiting.stream().filter((entry) -> entry.record() != null).count();
		this.waiting.clear();
		this.held.clear();
	}

	/** Says where to go on, so that the open chunk does not get its records twice. */
	Map<Partition, Long> hold(Set<Partition> partitions) {
		this.held.addAll(partitions);
		// Another member moves the rest on, past what is known here.
		this.afterGiven.keySet().retainAll(this.held);
		this.finished.keySet().retainAll(this.held);
		return only(partitions, this.afterGiven);
	}

	private static Map<Partition, Long> only(Set<Partition> partitions, Map<Partition, Long> offsets) {
		Map<Partition, Long> kept = new HashMap<>(offsets);
		kept.keySet().retainAll(partitions);
		return kept;
	}

	/** A record, or the end of a batch, which may lie beyond transaction markers. */
	private record Entry<R>(Partition partition, @Nullable Message<R> record, long nextOffset) {

	}

}
