package dev.sluice.flow.internal;

import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicInteger;

/**
 * Processes records one at a time, in the order of reading. Only work that is thread-safe
 * and has no effects is done ahead, in parallel, while another slice has its turn.
 */
final class InOrderLanes extends Lanes {

	private final Item.Stage ahead;

	private final BlockingQueue<Ticket> queue = new LinkedBlockingQueue<>();

	private final AtomicInteger queued = new AtomicInteger();

	private final AtomicInteger unprocessed = new AtomicInteger();

	private CountDownLatch lastDone = new CountDownLatch(0);

	InOrderLanes(Processor processor, Halt halt, Runnable onHungry, RunSettings settings, Item.Stage ahead) {
		super(processor, halt, onHungry, settings);
		this.ahead = ahead;
	}

	@Override
	void submit(List<Slice> slices) {
		this.unprocessed.addAndGet(slices.size());
		for (Slice slice : slices) {
			CountDownLatch turn = this.lastDone;
			this.lastDone = new CountDownLatch(1);
			this.queued.addAndGet(slice.items.length);
			this.queue.add(new Ticket(slice, turn, this.lastDone));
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
			Ticket ticket = this.queue.take();
			Item[] items = ticket.slice().items;
			int left = this.queued.addAndGet(-items.length);
			if (left < this.enough && left + items.length >= this.enough) {
				this.onHungry.run();
			}
			if (this.ahead != Item.Stage.READ) {
				for (Item item : items) {
					this.processor.workAhead(item, this.ahead);
				}
			}
			ticket.turn().await();
			process(items);
			ticket.done().countDown();
			if (this.unprocessed.decrementAndGet() == 0) {
				this.onHungry.run();
			}
		}
	}

	@SuppressWarnings("FutureReturnValueIgnored") // There is none without an asynchronous
													// step.
	private void process(Item[] items) {
		for (Item item : items) {
			if (this.processor.begin(item)) {
				this.processor.advance(item);
			}
		}
	}

	private record Ticket(Slice slice, CountDownLatch turn, CountDownLatch done) {

	}

}
