package dev.sluice.flow.internal;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;

import org.jspecify.annotations.Nullable;

import dev.sluice.flow.Plan;

/**
 * Lets any worker take any record whose predecessor of the same key is done. No key is
 * tied to a worker, so a slow key holds up no other.
 */
final class KeyedLanes extends WorkerLanes {

	/** Records of this size are charged for the tree that they might decode to. */
	private static final int LARGE_RECORD = 32 << 10;

	private static final int WORST_GROWTH = 32;

	private final boolean reportsStalls;

	private final Deque<InFlightRecord> ready = new ArrayDeque<>();

	/** Records whose calls or waits have completed. They go first. */
	private final Deque<InFlightRecord> resumed = new ArrayDeque<>();

	/** The last record of each key that has one in the lanes. */
	private final Map<Object, InFlightRecord> newest = new HashMap<>();

	KeyedLanes(Plan plan, RecordProcessor processor, MemoryBudget memory, Runnable onHungry, boolean reportsStalls) {
		super(plan, processor, memory, onHungry);
		this.reportsStalls = reportsStalls;
		memory.onRoom(() -> locked(this.available::signalAll));
	}

	@Override
	void submit(List<InFlightRecord[]> slices) {
		for (InFlightRecord[] slice : slices) {
			for (InFlightRecord record : slice) {
				record.orderKey = orderKey(record);
			}
			locked(() -> enqueue(slice));
		}
	}

	private void enqueue(InFlightRecord[] records) {
		for (InFlightRecord record : records) {
			InFlightRecord predecessor = (record.orderKey != null) ? this.newest.put(record.orderKey, record) : null;
			if (predecessor != null) {
				predecessor.successor = record;
			}
			else {
				this.ready.add(record);
				this.available.signal();
			}
		}
		count(records.length);
		this.hungry = this.ready.size() < this.readAhead;
	}

	@Override
	@SuppressWarnings("FutureReturnValueIgnored") // The next worker sees a failure.
	void work() throws InterruptedException {
		InFlightRecord done = null;
		while (!isClosed()) {
			InFlightRecord record = exchange(done);
			boolean begun = record.resumed || this.processor.begin(record);
			record.resumed = false;
			CompletableFuture<?> awaited = begun ? this.processor.advance(record) : null;
			done = (awaited == null) ? record : null;
			if (awaited != null) {
				awaited.whenComplete((result, failure) -> locked(() -> resume(record)));
			}
			else {
				this.processor.leave(record);
			}
		}
	}

	private void resume(InFlightRecord record) {
		record.resumed = true;
		this.resumed.add(record);
		this.available.signal();
	}

	/** Hands in one record and takes the next, under one lock. */
	private InFlightRecord exchange(@Nullable InFlightRecord done) throws InterruptedException {
		this.lock.lock();
		try {
			if (done != null) {
				leave(done);
			}
			awaitWork();
			if (!this.resumed.isEmpty()) {
				return this.resumed.remove();
			}
			InFlightRecord next = this.ready.remove();
			if (next.size >= LARGE_RECORD) {
				this.memory.charge(next, (long) WORST_GROWTH * next.size);
			}
			if (!this.hungry && this.ready.size() < this.readAhead) {
				askForRecords();
			}
			return next;
		}
		finally {
			this.lock.unlock();
		}
	}

	@Override
	boolean hasWork() {
		return !this.resumed.isEmpty() || (!this.ready.isEmpty() && !this.memory.mustWait());
	}

	private void awaitWork() throws InterruptedException {
		while (!hasWork()) {
			if (++this.waitingWorkers == this.workers && this.reportsStalls) {
				this.onHungry.run();
			}
			try {
				this.available.await();
			}
			finally {
				this.waitingWorkers--;
			}
		}
	}

	private void leave(InFlightRecord done) {
		InFlightRecord successor = done.successor;
		if (successor != null) {
			done.successor = null;
			// The caller takes a record next, so only a second one needs a worker woken.
			if (!this.resumed.isEmpty()) {
				this.available.signal();
			}
			this.ready.add(successor);
		}
		else if (done.orderKey != null) {
			this.newest.remove(done.orderKey);
		}
		count(-1);
		if (isIdle()) {
			this.onHungry.run();
		}
	}

}
