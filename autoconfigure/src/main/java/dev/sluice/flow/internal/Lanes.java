package dev.sluice.flow.internal;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ThreadFactory;

import dev.sluice.flow.SluiceException;

/**
 * The threads that process records, and the order in which they may.
 */
abstract class Lanes {

	/** Reading waits while this many records are ready for a lane. */
	final int enough;

	final Processor processor;

	/** Called when the lanes want more records, or have run out. */
	final Runnable onHungry;

	private final List<Thread> threads = new ArrayList<>();

	private final Halt halt;

	private volatile boolean closed;

	Lanes(Processor processor, Halt halt, Runnable onHungry, RunSettings settings) {
		this.enough = settings.readAhead;
		this.processor = processor;
		this.halt = halt;
		this.onHungry = onHungry;
	}

	static Lanes start(Plan plan, Processor processor, boolean concurrentCodecs, boolean concurrentDecoding, Halt halt,
			Runnable onHungry) {
		RunSettings settings = plan.settings();
		boolean pure = concurrentCodecs && plan.steps().allMatch(Step::concurrent);
		boolean keyed = plan.steps().anyMatch(AsyncStep.class::isInstance) || (settings.workers > 1 && !pure);
		Lanes lanes;
		int count;
		if (keyed) {
			lanes = new KeyedLanes(processor, halt, onHungry, settings);
			count = settings.workers;
		}
		else {
			Item.Stage ahead = pure ? Item.Stage.STEPPED : concurrentDecoding ? Item.Stage.DECODED : Item.Stage.READ;
			count = (ahead == Item.Stage.READ) ? 1
					: Math.min(Runtime.getRuntime().availableProcessors(), Math.max(settings.workers, 4));
			lanes = new InOrderLanes(processor, halt, onHungry, settings, ahead, count);
		}
		ThreadFactory factory = (keyed && settings.threadFactory != null) ? settings.threadFactory
				: Threads.daemons(settings.name, "lane");
		for (int i = 0; i < count; i++) {
			lanes.threads.add(factory.newThread(lanes::run));
		}
		lanes.threads.forEach(Thread::start);
		return lanes;
	}

	abstract void submit(List<Slice> slices);

	abstract boolean isHungry();

	/** Whether every record that was submitted has left the lanes. */
	abstract boolean isIdle();

	/** One thread's work, until it is interrupted or {@link #isClosed()}. */
	abstract void work() throws InterruptedException;

	private void run() {
		while (!this.closed) {
			try {
				work();
			}
			catch (InterruptedException ex) {
				if (!this.closed) {
					this.halt.fail(new SluiceException("A step interrupted the thread that it ran on", ex));
				}
			}
			catch (Throwable ex) {
				this.halt.fail(Faults.asFailure(ex));
			}
		}
	}

	final boolean isClosed() {
		return this.closed;
	}

	final void close() {
		this.closed = true;
		this.threads.forEach(Thread::interrupt);
	}

}
