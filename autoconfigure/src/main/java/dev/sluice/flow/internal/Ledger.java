package dev.sluice.flow.internal;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.function.Consumer;

import dev.sluice.flow.Message;
import dev.sluice.flow.Origin;
import dev.sluice.flow.spi.Batch;
import dev.sluice.flow.spi.Partition;
import dev.sluice.flow.spi.Reader;
import org.jspecify.annotations.Nullable;

/**
 * The polling thread's account of every record between reading and finishing. It cuts
 * what was polled into slices, as far as the buffer has room.
 */
final class Ledger {

	/** Few enough that their rows are still in the cache when they are encoded. */
	private static final int SLICE_RECORDS = 128;

	private static final int SLICE_BYTES = 1 << 19;

	private final RunSettings settings;

	private final Reader<Object, Object> reader;

	private final Halt halt;

	private final BadRecords badRecords;

	private final Consumer<Slice> onSettled;

	private final Deque<Batch<Object>> polled = new ArrayDeque<>();

	private final OffsetTracker<Slice> tracker = new OffsetTracker<>();

	private final Queue<Slice> settled = new ConcurrentLinkedQueue<>();

	/** The sequence at which each partition's newest finished slice starts. */
	private final Map<Partition, Long> lastFinished = new HashMap<>();

	/** How much of the first polled batch is in slices already. */
	private int cursor;

	private long waiting;

	private long sequence;

	private long records;

	private long bytes;

	private Tally finished = Tally.ZERO;

	Ledger(RunSettings settings, Reader<Object, Object> reader, Halt halt, BadRecords badRecords, Runnable wake) {
		this.settings = settings;
		this.reader = reader;
		this.halt = halt;
		this.badRecords = badRecords;
		this.onSettled = (slice) -> {
			this.settled.add(slice);
			wake.run();
		};
	}

	void add(List<Batch<Object>> batches) {
		for (Batch<Object> batch : batches) {
			this.polled.add(batch);
			this.waiting += batch.records().size();
		}
	}

	/** Makes slices of at most so many of the polled records. */
	List<Slice> admit(long most) {
		List<Slice> slices = new ArrayList<>();
		long last = this.sequence + Math.min(most, Integer.MAX_VALUE);
		while (!this.polled.isEmpty()) {
			Batch<Object> batch = this.polled.element();
			if (this.cursor == batch.records().size()) {
				this.tracker.advance(batch.partition(), batch.nextOffset());
				this.polled.remove();
				this.cursor = 0;
			}
			else if (this.sequence < last && hasRoom()) {
				slices.add(cut(batch, Math.min(last - this.sequence, this.settings.bufferRecords - this.records)));
			}
			else {
				break;
			}
		}
		return slices;
	}

	private Slice cut(Batch<Object> batch, long most) {
		List<Message<Object>> all = batch.records();
		int from = this.cursor;
		long to = Math.min(all.size(), from + Math.min(most, SLICE_RECORDS));
		long room = Math.min(SLICE_BYTES, this.settings.bufferBytes - this.bytes);
		long size = 0;
		while (this.cursor < to && size < room) {
			size += this.reader.sizeOf(all.get(this.cursor++));
		}
		Slice slice = new Slice(batch.partition(), all.subList(from, this.cursor), size, this.sequence, this.halt,
				this.badRecords, this.onSettled);
		this.tracker.add(slice,
				(this.cursor < all.size()) ? all.get(this.cursor).origin().offset() : batch.nextOffset());
		this.sequence += slice.items.length;
		this.waiting -= slice.items.length;
		this.records += slice.items.length;
		this.bytes += size;
		return slice;
	}

	void miss(long offsets) {
		this.finished = this.finished.plus(Tally.ofMissed(offsets));
	}

	/** Takes in the slices that have settled, which makes room. */
	void collect() {
		for (Slice slice = this.settled.poll(); slice != null; slice = this.settled.poll()) {
			this.records -= slice.items.length;
			this.bytes -= slice.bytes;
			if (slice.isComplete()) {
				this.finished = this.finished.plus(slice.tally());
				this.tracker.finish(slice);
				this.lastFinished.merge(slice.partition(), slice.items[0].sequence, Math::max);
			}
		}
	}

	/**
	 * Gives back each partition's records after the last one that a lane has begun. When
	 * the rest is finished, there is no finished record past the offset to commit.
	 */
	void giveBackTails() {
		this.polled.clear();
		this.cursor = 0;
		this.waiting = 0;
		List<Slice> open = new ArrayList<>(this.tracker.open());
		Set<Partition> begun = new HashSet<>();
		for (int s = open.size() - 1; s >= 0; s--) {
			Slice slice = open.get(s);
			for (int i = slice.items.length - 1; i >= 0 && !begun.contains(slice.partition()); i--) {
				if (slice.items[i].sequence < this.lastFinished.getOrDefault(slice.partition(), -1L)
						|| !slice.items[i].giveBack()) {
					begun.add(slice.partition());
				}
			}
		}
	}

	/**
	 * Gives back every record that is not begun. Finished ones after them will be read
	 * again.
	 */
	void giveBackAll() {
		List<Slice> open = new ArrayList<>(this.tracker.open());
		// From the newest, so that none can begin once its predecessor is gone.
		for (int s = open.size() - 1; s >= 0; s--) {
			for (int i = open.get(s).items.length - 1; i >= 0; i--) {
				open.get(s).items[i].giveBack();
			}
		}
	}

	/** Forgets all unfinished work, once what could be committed has been. */
	void clear() {
		this.finished = tally();
		this.tracker.clear();
	}

	boolean hasRoom() {
		return this.records < this.settings.bufferRecords && this.bytes < this.settings.bufferBytes;
	}

	boolean hasPolled() {
		return !this.polled.isEmpty();
	}

	/** Whether no lane or writer works on anything. */
	boolean isSettled() {
		return this.records == 0;
	}

	long admitted() {
		return this.sequence;
	}

	/** The records that were polled and not given back. */
	long taken() {
		long open = 0;
		for (Slice slice : this.tracker.open()) {
			open += slice.items.length;
		}
		return this.finished.read() + open + this.waiting;
	}

	Tally tally() {
		Tally all = this.finished;
		for (Slice slice : this.tracker.open()) {
			all = all.plus(slice.tally());
		}
		return all;
	}

	Map<Partition, Long> committable() {
		return this.tracker.committable();
	}

	@Nullable Origin oldestUnfinished() {
		for (Slice slice : this.tracker.open()) {
			OptionalLong offset = slice.firstUnfinished();
			if (offset.isPresent()) {
				return slice.partition().at(offset.getAsLong());
			}
		}
		return null;
	}

}
