package dev.sluice.flow.internal;

import java.util.List;
import java.util.Queue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;

import dev.sluice.flow.Message;
import dev.sluice.flow.Plan;

/**
 * Processes records one at a time, in the order of reading. Only work that is thread-safe
 * and has no effects is done ahead, in parallel. No lane waits for its slice's turn: the
 * one that is processing goes on with every slice that is ready, so no thread has to be
 * woken between two slices.
 */
final class InOrderLanes extends Lanes {

	/**
	 * Bounds the bytes that are decoded ahead. A tree can take thirty times the size of
	 * its text.
	 */
	private static final long MOST_BYTES_AHEAD = Runtime.getRuntime().maxMemory() / 128;

	private static final int CACHE_LINE = 64;

	private final Attempt.Stage ahead;

	private final BlockingQueue<Ticket> unclaimed = new LinkedBlockingQueue<>();

	private final Queue<Ticket> inOrder = new ConcurrentLinkedQueue<>();

	/** Bounds the slices that are worked ahead. */
	private final Semaphore slicesAhead;

	private final AtomicLong bytesAhead = new AtomicLong();

	/** The heap that one slice's rows may take before their turn. */
	private final long rowBytesAhead;

	private final SpareLane spare;

	/** The slices that became ready since the processing lane last looked. */
	private final AtomicInteger newlyReady = new AtomicInteger();

	private final AtomicInteger queued = new AtomicInteger();

	private final AtomicInteger unprocessed = new AtomicInteger();

	InOrderLanes(Plan plan, RecordProcessor processor, MemoryBudget memory, Runnable onHungry, Attempt.Stage ahead,
			int lanes) {
		super(plan, processor, memory, onHungry);
		this.ahead = ahead;
		// With no client to leave a core to, all lanes work, and go on while one writes.
		boolean allCores = ahead == Attempt.Stage.STEPPED && PlanDestinations.areWrittenByLanes(plan);
		int slices = (allCores ? 8 : 2) * lanes;
		this.slicesAhead = new Semaphore(slices);
		this.rowBytesAhead = memory.limit() / (2L * slices);
		this.spare = allCores ? SpareLane.none() : new SpareLane(lanes, Runtime.getRuntime().availableProcessors());
	}

	@Override
	void submit(List<InFlightRecord[]> slices) {
		this.unprocessed.addAndGet(slices.size());
		for (InFlightRecord[] slice : slices) {
			Ticket ticket = new Ticket(slice);
			this.queued.addAndGet(slice.length);
			this.inOrder.add(ticket);
			this.unclaimed.add(ticket);
		}
	}

	@Override
	boolean isHungry() {
		return this.queued.get() < this.readAhead;
	}

	@Override
	boolean isIdle() {
		return this.unprocessed.get() == 0;
	}

	@Override
	void work() throws InterruptedException {
		while (!isClosed()) {
			this.spare.awaitNeed();
			this.slicesAhead.acquire();
			Ticket ticket = this.unclaimed.take();
			int left = this.queued.addAndGet(-ticket.records.length);
			if (left < this.readAhead && left + ticket.records.length >= this.readAhead) {
				this.onHungry.run();
			}
			if (this.ahead != Attempt.Stage.READ) {
				workAhead(ticket);
			}
			ticket.ready = true;
			if (this.newlyReady.getAndIncrement() == 0) {
				for (int seen = 1; seen > 0; seen = this.newlyReady.addAndGet(-seen)) {
					processReady();
				}
			}
		}
	}

	/** Works ahead as far as memory allows. The rest is done when its turn comes. */
	private void workAhead(Ticket ticket) {
		long bytes = 0;
		for (InFlightRecord record : ticket.records) {
			bytes += record.size;
		}
		if (this.bytesAhead.addAndGet(bytes) > MOST_BYTES_AHEAD) {
			this.bytesAhead.addAndGet(-bytes);
			return;
		}
		ticket.bytesAhead = bytes;
		long start = System.nanoTime();
		long rowBytes = 0;
		ticket.touched = touch(ticket.records);
		for (int i = 0; i < ticket.records.length && rowBytes < this.rowBytesAhead; i++) {
			rowBytes += this.processor.workAhead(ticket.records[i], this.ahead);
		}
		this.spare.worked(System.nanoTime() - start);
	}

	/**
	 * Loads a slice's bytes, which another core has written, into this core's cache. In
	 * one tight loop those loads overlap, while the decoder would wait for each in turn.
	 */
	private static int touch(InFlightRecord[] records) {
		int sum = 0;
		for (InFlightRecord record : records) {
			Message<Object> message = record.message();
			if (!message.isTombstone() && message.value() instanceof byte[] bytes) {
				for (int i = 0, end = Math.min(bytes.length, 16 * CACHE_LINE); i < end; i += CACHE_LINE) {
					sum += bytes[i];
				}
			}
		}
		return sum;
	}

	private void processReady() {
		for (Ticket next = this.inOrder.peek(); next != null && next.ready; next = this.inOrder.peek()) {
			this.inOrder.remove();
			process(next.records);
			this.bytesAhead.addAndGet(-next.bytesAhead);
			this.slicesAhead.release();
			if (this.unprocessed.decrementAndGet() == 0) {
				this.onHungry.run();
			}
		}
	}

	@SuppressWarnings("FutureReturnValueIgnored") // These lanes never get a future.
	private void process(InFlightRecord[] records) {
		for (InFlightRecord record : records) {
			awaitMemory();
			if (this.processor.begin(record)) {
				this.processor.advance(record);
			}
		}
	}

	private void awaitMemory() {
		try {
			this.memory.awaitWrites();
		}
		catch (InterruptedException ex) {
			// The slice is still seen through, and the lane then reports the interrupt.
			Thread.currentThread().interrupt();
		}
	}

	private static final class Ticket {

		final InFlightRecord[] records;

		long bytesAhead;

		@SuppressWarnings("unused") // Storing it keeps the compiler from dropping the
									// loads.
		int touched;

		volatile boolean ready;

		Ticket(InFlightRecord[] records) {
			this.records = records;
		}

	}

}
