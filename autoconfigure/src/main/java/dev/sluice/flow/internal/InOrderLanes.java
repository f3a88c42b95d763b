package dev.sluice.flow.internal;

import java.util.List;
import java.util.Queue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Processes records one at a time, in the order of reading. Only work that is thread-safe
 * and has no effects is done ahead, in parallel. No lane waits for its slice's turn: the
 * one that is processing goes on with every slice that is ready, so no waking of a thread
 * comes between two.
 */
final class InOrderLanes extends Lanes {

	private final Item.Stage ahead;

	private final BlockingQueue<Ticket> unclaimed = new LinkedBlockingQueue<>();

	private final Queue<Ticket> inOrder = new ConcurrentLinkedQueue<>();

	/**
	 * Bounds the slices that are worked ahead, whose rows can be far larger than their
	 * bytes.
	 */
	private final Semaphore leeway;

	private final SpareLane spare;

	/** The slices that became ready since the processing lane last looked. */
	private final AtomicInteger news = new AtomicInteger();

	private final AtomicInteger queued = new AtomicInteger();

	private final AtomicInteger unprocessed = new AtomicInteger();

	InOrderLanes(Processor processor, Halt halt, Runnable onHungry, RunSettings settings, Item.Stage ahead, int lanes) {
		super(processor, halt, onHungry, settings);
		this.ahead = ahead;
		this.leeway = new Semaphore(2 * lanes);
		this.spare = new SpareLane(lanes, Runtime.getRuntime().availableProcessors());
	}

	@Override
	void submit(List<Slice> slices) {
		this.unprocessed.addAndGet(slices.size());
		for (Slice slice : slices) {
			Ticket ticket = new Ticket(slice.items);
			this.queued.addAndGet(slice.items.length);
			this.inOrder.add(ticket);
			this.unclaimed.add(ticket);
		}
	}

	@Override
	boolean isHungry() {
		return this.queued.get() < this.enough;
	}

	@Override
	boolean isIdle() {
		return this.unprocessed.get() == 0;
	}

	@Override
	void work() throws InterruptedException {
		while (!isClosed()) {
			this.spare.awaitNeed();
			this.leeway.acquire();
			Ticket ticket = this.unclaimed.take();
			int left = this.queued.addAndGet(-ticket.items.length);
			if (left < this.enough && left + ticket.items.length >= this.enough) {
				this.onHungry.run();
			}
			if (this.ahead != Item.Stage.READ) {
				workAhead(ticket.items);
			}
			ticket.ready = true;
			if (this.news.getAndIncrement() == 0) {
				for (int seen = 1; seen > 0; seen = this.news.addAndGet(-seen)) {
					processReady();
				}
			}
		}
	}

	private void workAhead(Item[] items) {
		long start = System.nanoTime();
		for (Item item : items) {
			this.processor.workAhead(item, this.ahead);
		}
		this.spare.worked(System.nanoTime() - start);
	}

	private void processReady() {
		for (Ticket next = this.inOrder.peek(); next != null && next.ready; next = this.inOrder.peek()) {
			this.inOrder.remove();
			process(next.items);
			this.leeway.release();
			if (this.unprocessed.decrementAndGet() == 0) {
				this.onHungry.run();
			}
		}
	}

	// There is no future without an asynchronous step.
	@SuppressWarnings("FutureReturnValueIgnored")
	private void process(Item[] items) {
		for (Item item : items) {
			if (this.processor.begin(item)) {
				this.processor.advance(item);
			}
		}
	}

	private static final class Ticket {

		final Item[] items;

		volatile boolean ready;

		Ticket(Item[] items) {
			this.items = items;
		}

	}

}
