package dev.sluice.flow.internal;

import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;

import org.jspecify.annotations.Nullable;

import dev.sluice.flow.Plan;
import dev.sluice.flow.internal.BatchQueue.Supply;

/**
 * The lanes of a network with batch steps. A worker takes records that can go on first,
 * then a batch that is due, and only then new records, so no more is begun than the
 * batches need. Without workers, all records count as one key.
 *
 * @see BatchPhases
 */
final class BatchingLanes extends WorkerLanes {

	private static final Object ALL_RECORDS = new Object();

	private final BatchPhases phases;

	private final BatchWork work;

	private final boolean byKey;

	private final boolean bounded;

	/** Enough for each worker to have one batch in a call, and one gathered. */
	private final long mostHeldRows;

	/** The records and calls at work. One that waits for a retry is not. */
	private int active;

	private int timedWorkers;

	/** Whether no more records come until the present ones are done. */
	private boolean flushed;

	BatchingLanes(Plan plan, RecordProcessor processor, MemoryBudget memory, Runnable onHungry, List<BatchNode> nodes,
			boolean byKey) {
		super(plan, processor, memory, onHungry);
		this.phases = new BatchPhases(nodes);
		this.work = new BatchWork(processor, byKey);
		this.byKey = byKey;
		this.bounded = plan.bounded();
		this.mostHeldRows = 2L * this.workers * nodes.stream().mapToLong((node) -> node.step.size()).sum();
		memory.onRoom(() -> locked(this.available::signal));
	}

	/** Makes a change under the lock, and has a worker look at it. */
	private void change(Runnable action) {
		this.lock.lock();
		try {
			action.run();
			this.available.signal();
		}
		finally {
			this.lock.unlock();
		}
	}

	@Override
	void submit(List<InFlightRecord[]> slices) {
		if (slices.isEmpty()) {
			return;
		}
		for (InFlightRecord[] slice : slices) {
			for (InFlightRecord record : slice) {
				record.orderKey = this.byKey ? orderKey(record) : ALL_RECORDS;
			}
		}
		change(() -> {
			for (InFlightRecord[] slice : slices) {
				for (InFlightRecord record : slice) {
					this.phases.add(record);
				}
				count(slice.length);
			}
			this.flushed = false;
			this.hungry = this.phases.before(1) < this.readAhead;
		});
	}

	@Override
	public void flush() {
		change(() -> this.flushed = true);
	}

	@Override
	boolean holdsBegunRecords() {
		return !isIdle();
	}

	@Override
	boolean hasWork() {
		return delay() == 0;
	}

	@Override
	void work() throws InterruptedException {
		this.lock.lock();
		try {
			while (!isClosed()) {
				awaitWork();
				BatchQueue due = this.phases.onward.isEmpty() ? dueQueue() : null;
				if (due != null) {
					call(due);
				}
				else if (!this.phases.onward.isEmpty() || mayBegin()) {
					goOn((this.phases.onward.isEmpty() ? this.phases.fresh : this.phases.onward).remove());
				}
			}
		}
		finally {
			this.lock.unlock();
		}
	}

	private void call(BatchQueue queue) {
		List<BatchedRecord> records = queue.take();
		boolean outage;
		leaveLock();
		try {
			outage = this.work.call(queue.node, records);
		}
		finally {
			this.lock.lock();
		}
		this.active--;
		queue.called(records);
		for (BatchedRecord record : records) {
			if (this.byKey && record.outcome == BatchedRecord.Outcome.FAILED) {
				// Its key keeps up with the others, and an outage does not turn the first
				// record of every key into a call of its own.
				queue.pause();
				record.paused = outage ? null : queue;
			}
		}
		this.phases.called(records);
	}

	private void goOn(BatchedRecord record) {
		boolean last = this.phases.isLast(record);
		BatchNode from = this.phases.nodeOf(record.phase - 1);
		BatchNode to = this.phases.nodeOf(record.phase + 1);
		this.phases.holdRows(record, 0);
		CompletableFuture<?> awaited;
		leaveLock();
		try {
			awaited = last ? this.work.finish(record) : this.work.step(record, from, Objects.requireNonNull(to));
		}
		finally {
			this.lock.lock();
		}
		this.active--;
		if (record.paused != null) {
			record.paused.resume();
			record.paused = null;
		}
		if (awaited != null) {
			resumeAfter(awaited, record);
		}
		else if (last) {
			this.phases.remove(record);
			count(-1);
		}
		else {
			this.phases.stepped(record);
		}
		if (!this.hungry && this.phases.before(1) < this.readAhead) {
			askForRecords();
		}
	}

	@SuppressWarnings("FutureReturnValueIgnored") // The next worker sees a failure.
	private void resumeAfter(CompletableFuture<?> awaited, BatchedRecord record) {
		int calls = (record.record.attempt != null) ? 1 : 0;
		this.active += calls;
		awaited.whenComplete((result, failure) -> change(() -> {
			this.active -= calls;
			this.phases.onward.add(record);
		}));
	}

	/** Leaves the lock with work in hand, and wakes another worker if there is more. */
	private void leaveLock() {
		this.active++;
		if (this.waitingWorkers > 0) {
			long delay = delay();
			if (delay == 0 || (delay < Long.MAX_VALUE && this.timedWorkers == 0)) {
				this.available.signal();
			}
		}
		this.lock.unlock();
	}

	private void awaitWork() throws InterruptedException {
		for (long delay = delay(); delay > 0; delay = delay()) {
			int timed = (delay < Long.MAX_VALUE) ? 1 : 0;
			this.waitingWorkers++;
			this.timedWorkers += timed;
			if (this.waitingWorkers == this.workers || (!this.hungry && this.phases.fresh.isEmpty())) {
				askForRecords();
			}
			try {
				this.available.awaitNanos(delay);
			}
			finally {
				this.waitingWorkers--;
				this.timedWorkers -= timed;
			}
		}
	}

	/** Gives the nanoseconds until there is work, unless something changes. */
	private long delay() {
		if (!this.phases.onward.isEmpty() || mayBegin()) {
			return 0;
		}
		long delay = Long.MAX_VALUE;
		for (BatchQueue queue : this.phases.queues) {
			delay = Math.min(delay, delayOf(queue));
		}
		return delay;
	}

	private @Nullable BatchQueue dueQueue() {
		for (int i = this.phases.queues.size() - 1; i >= 0; i--) {
			if (delayOf(this.phases.queues.get(i)) == 0) {
				return this.phases.queues.get(i);
			}
		}
		return null;
	}

	private long delayOf(BatchQueue queue) {
		return queue.isEmpty() ? Long.MAX_VALUE : queue.delay(supplyOf(queue));
	}

	private Supply supplyOf(BatchQueue queue) {
		if (this.phases.before(queue.phase) == 0) {
			return this.flushed ? Supply.NONE : this.bounded ? Supply.COMING : Supply.POSSIBLE;
		}
		if (isFull()) {
			return Supply.HELD_BACK;
		}
		// Otherwise the earlier records wait for this batch: for its memory, or its keys.
		boolean coming = this.active > 0 || mayBegin();
		for (int earlier = 0; earlier < queue.phase / 2; earlier++) {
			coming |= !this.phases.queues.get(earlier).isEmpty();
		}
		return coming ? Supply.COMING : Supply.NONE;
	}

	private boolean mayBegin() {
		return !this.phases.fresh.isEmpty() && !isFull() && !this.memory.mustWait();
	}

	private boolean isFull() {
		return this.active > 0 && this.phases.heldRows() >= this.mostHeldRows;
	}

}
