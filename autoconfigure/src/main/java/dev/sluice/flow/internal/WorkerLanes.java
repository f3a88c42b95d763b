package dev.sluice.flow.internal;

import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;

import dev.sluice.flow.Plan;

/**
 * Lanes with one thread for each worker, which all take their work from queues under one
 * lock.
 */
abstract class WorkerLanes extends Lanes {

	final Lock lock = new ReentrantLock();

	/** Is signalled when there may be work. */
	final Condition available = this.lock.newCondition();

	final int workers;

	int waitingWorkers;

	volatile boolean hungry = true;

	private volatile int unprocessed;

	WorkerLanes(Plan plan, RecordProcessor processor, MemoryBudget memory, Runnable onHungry) {
		super(plan, processor, memory, onHungry);
		this.workers = plan.workers();
	}

	/** Says whether a worker could start on something now. The caller holds the lock. */
	abstract boolean hasWork();

	final void locked(Runnable action) {
		this.lock.lock();
		try {
			action.run();
		}
		finally {
			this.lock.unlock();
		}
	}

	/** Counts records that enter the lanes, or with a negative number, leave them. */
	@SuppressWarnings("NonAtomicVolatileUpdate") // It is only written under the lock.
	final void count(int change) {
		this.unprocessed += change;
	}

	final void askForRecords() {
		this.hungry = true;
		this.onHungry.run();
	}

	@Override
	final boolean isHungry() {
		return this.hungry;
	}

	@Override
	final boolean isIdle() {
		return this.unprocessed == 0;
	}

	@Override
	final boolean isStalled() {
		this.lock.lock();
		try {
			return this.unprocessed > 0 && this.waitingWorkers == this.workers && !hasWork();
		}
		finally {
			this.lock.unlock();
		}
	}

}
