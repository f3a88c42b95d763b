package dev.sluice.flow.internal;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Consumer;
import java.util.stream.Stream;

import org.jspecify.annotations.Nullable;

import dev.sluice.flow.Origin;
import dev.sluice.flow.spi.Partition;

/**
 * Keeps account of every record between polling and finishing, for the run's thread. It
 * cuts what was polled into slices, as far as the buffer has room.
 */
final class InFlightRecords {

	/** Few enough that their rows are still in the cache when they are encoded. */
	static final int SLICE_RECORDS = 128;

	static final int SLICE_BYTES = 1 << 19;

	private final SourcePoller poller;

	private final long mostRecords;

	private final long mostBytes;

	private final Consumer<Slice> onSettled;

	private final OffsetTracker<Slice> tracker = new OffsetTracker<>();

	private final Queue<Slice> settled = new ConcurrentLinkedQueue<>();

	/** The sequence at which each partition's newest finished slice starts. */
	private final Map<Partition, Long> lastFinished = new HashMap<>();

	/**
	 * The sequence of the last record with writes in each partition's finished slices.
	 */
	private final Map<Partition, Long> lastWritten = new HashMap<>();

	private long sequence;

	private long records;

	private long bytes;

	private RecordCounts finished = RecordCounts.ZERO;

	InFlightRecords(SourcePoller poller, long mostRecords, long mostBytes, Runnable wake) {
		this.poller = poller;
		this.mostRecords = mostRecords;
		this.mostBytes = mostBytes;
		this.onSettled = (slice) -> {
			this.settled.add(slice);
			wake.run();
		};
	}

	/** Makes slices of at most so many of the polled records. */
	List<InFlightRecord[]> admit(long most) {
		List<InFlightRecord[]> slices = new ArrayList<>();
		long last = this.sequence + Math.min(most, Integer.MAX_VALUE);
		boolean more = true;
		while (more) {
			more = admitPiece(Math.min(last - this.sequence, this.mostRecords - this.records),
					this.mostBytes - this.bytes, slices);
		}
		return slices;
	}

	/** Makes one slice, whether or not the buffer has room. */
	List<InFlightRecord[]> admitBeyondBounds(long most) {
		List<InFlightRecord[]> slices = new ArrayList<>();
		boolean more = true;
		while (more && slices.isEmpty()) {
			more = admitPiece(most, SLICE_BYTES, slices);
		}
		return slices;
	}

	private boolean admitPiece(long room, long roomInBytes, List<InFlightRecord[]> slices) {
		SourcePoller.Piece piece = this.poller.take(Math.min(room, SLICE_RECORDS), Math.min(roomInBytes, SLICE_BYTES));
		if (piece == null) {
			return false;
		}
		if (piece.records().isEmpty()) {
			this.tracker.advance(piece.partition(), piece.nextOffset());
			return true;
		}
		Slice slice = new Slice(piece, this.sequence, this.onSettled);
		this.tracker.add(slice, piece.nextOffset());
		this.sequence += slice.records.length;
		this.records += slice.records.length;
		this.bytes += slice.bytes;
		slices.add(slice.records);
		return true;
	}

	/** Counts what the reader has passed without handing it over. */
	void passed(RecordCounts counts) {
		this.finished = this.finished.plus(counts);
	}

	/** Takes in the slices that have settled, which makes room. */
	void collect() {
		for (Slice slice = this.settled.poll(); slice != null; slice = this.settled.poll()) {
			this.records -= slice.records.length;
			this.bytes -= slice.bytes;
			if (slice.isComplete()) {
				this.finished = this.finished.plus(slice.counts());
				this.tracker.finish(slice);
				this.lastFinished.merge(slice.partition(), slice.records[0].sequence, Math::max);
				this.lastWritten.merge(slice.partition(), slice.lastWithWrites(), Math::max);
			}
		}
	}

	/**
	 * Gives back each partition's records after the last one that a lane has begun. When
	 * the rest is finished, there is no finished record past the offset to commit.
	 */
	void giveBackTails() {
		this.poller.discard();
		Set<Partition> begun = new HashSet<>();
		forEachNewestFirst((record) -> {
			Partition partition = record.slice.partition();
			if (!begun.contains(partition)
					&& (record.sequence < this.lastFinished.getOrDefault(partition, -1L) || !record.giveBack())) {
				begun.add(partition);
			}
		});
	}

	/**
	 * Gives back every record that is not begun. Finished ones after them will be read
	 * again.
	 */
	void giveBackAll() {
		forEachNewestFirst(InFlightRecord::giveBack);
	}

	// In this order no record can begin once its predecessor has been given back.
	private void forEachNewestFirst(Consumer<InFlightRecord> action) {
		List<Slice> open = new ArrayList<>(this.tracker.open());
		for (int s = open.size() - 1; s >= 0; s--) {
			for (int i = open.get(s).records.length - 1; i >= 0; i--) {
				action.accept(open.get(s).records[i]);
			}
		}
	}

	/** Forgets all unfinished work, once what could be committed has been. */
	void clear() {
		this.finished = counts();
		this.tracker.clear();
	}

	/** Forgets a partition of which every record is committed. */
	void release(Partition partition) {
		this.tracker.release(partition);
		this.lastFinished.remove(partition);
		this.lastWritten.remove(partition);
	}

	boolean hasRoom() {
		return this.records < this.mostRecords && this.bytes < this.mostBytes;
	}

	/** Says whether every record is finished, given back or abandoned. */
	boolean isSettled() {
		return this.records == 0;
	}

	/** Says whether a lane or a destination is at work on any record. */
	boolean isBusy() {
		return this.tracker.open()
			.stream()
			.flatMap((slice) -> Stream.of(slice.records))
			.anyMatch(InFlightRecord::isBusy);
	}

	/**
	 * Says whether a record at or after its partition's offset to commit has writes. A
	 * transaction that holds them would hold them again after a restart.
	 */
	boolean hasWritesPastOffsets() {
		Map<Partition, Long> firstUnfinished = new HashMap<>();
		for (Slice slice : this.tracker.open()) {
			InFlightRecord record = slice.firstUnfinishedRecord();
			if (record != null) {
				firstUnfinished.putIfAbsent(slice.partition(), record.sequence);
			}
			if (Math.max(slice.lastWithWrites(), this.lastWritten.getOrDefault(slice.partition(),
					-1L)) >= firstUnfinished.getOrDefault(slice.partition(), Long.MAX_VALUE)) {
				return true;
			}
		}
		return false;
	}

	/** Says whether a destination has yet to acknowledge a row. */
	boolean hasOpenWrites() {
		return this.tracker.open()
			.stream()
			.flatMap((slice) -> Stream.of(slice.records))
			.anyMatch((record) -> record.hasWrites && !record.isFinished());
	}

	/** Counts the records of the slices that have not settled. */
	long unsettled() {
		return this.records;
	}

	long admitted() {
		return this.sequence;
	}

	/** Counts the records that were polled and not given back. */
	long taken() {
		long open = 0;
		for (Slice slice : this.tracker.open()) {
			open += slice.records.length;
		}
		return this.finished.read() + open + this.poller.waiting();
	}

	RecordCounts counts() {
		RecordCounts all = this.finished;
		for (Slice slice : this.tracker.open()) {
			all = all.plus(slice.counts());
		}
		return all;
	}

	Map<Partition, Long> committable() {
		return this.tracker.committable();
	}

	@Nullable Origin oldestUnfinished() {
		for (Slice slice : this.tracker.open()) {
			InFlightRecord record = slice.firstUnfinishedRecord();
			if (record != null) {
				return record.origin;
			}
		}
		return null;
	}

}
