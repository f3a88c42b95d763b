package dev.sluice.flow.internal;

import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ThreadFactory;
import java.util.function.LongSupplier;

import org.jspecify.annotations.Nullable;

import dev.sluice.flow.Ordering;
import dev.sluice.flow.Plan;
import dev.sluice.flow.SluiceException;
import dev.sluice.flow.spi.Participant;
import dev.sluice.flow.spi.ReadTime;

/**
 * The threads that process records, and the order in which they may.
 */
abstract class Lanes implements Participant {

	/** Reading waits while this many records are ready for a lane. */
	final int readAhead;

	final RecordProcessor processor;

	final MemoryBudget memory;

	/** Called when the lanes want more records, or have nothing to do. */
	final Runnable onHungry;

	private final Ordering ordering;

	private final List<Thread> threads = new ArrayList<>();

	private volatile boolean closed;

	Lanes(Plan plan, RecordProcessor processor, MemoryBudget memory, Runnable onHungry) {
		this.readAhead = plan.readAhead();
		this.ordering = plan.ordering();
		this.processor = processor;
		this.memory = memory;
		this.onHungry = onHungry;
	}

	final void start(int count, ThreadFactory factory, StopSignal stop, LongSupplier lastRead) {
		for (int i = 0; i < count; i++) {
			this.threads.add(factory.newThread(() -> ReadTime.runWith(lastRead, () -> run(stop))));
		}
		this.threads.forEach(Thread::start);
	}

	/** Takes slices of records, in the order of reading. */
	abstract void submit(List<InFlightRecord[]> slices);

	/** Takes records again that were set aside, in the order of reading. */
	final void resubmit(List<InFlightRecord> records) {
		List<InFlightRecord[]> slices = new ArrayList<>();
		int from = 0;
		long bytes = 0;
		for (int to = 1; to <= records.size(); to++) {
			bytes += records.get(to - 1).size;
			if (to == records.size() || to - from == InFlightRecords.SLICE_RECORDS
					|| bytes >= InFlightRecords.SLICE_BYTES) {
				slices.add(records.subList(from, to).toArray(InFlightRecord[]::new));
				from = to;
				bytes = 0;
			}
		}
		submit(slices);
	}

	/** Gives what the records share that must stay in order with this one. */
	final @Nullable Object orderKey(InFlightRecord record) {
		byte[] key = record.message().keyBytes();
		return switch (this.ordering) {
			// Latin-1 maps bytes to characters one to one, and a String keeps its hash.
			case KEY -> (key != null) ? new String(key, StandardCharsets.ISO_8859_1) : record.slice.partition();
			case PARTITION -> record.slice.partition();
			case NONE -> null;
		};
	}

	abstract boolean isHungry();

	/** Says whether every record that was submitted has left the lanes. */
	abstract boolean isIdle();

	/**
	 * Says whether records are left, but all of them wait for a call or for each other.
	 */
	boolean isStalled() {
		return false;
	}

	/** Says whether records may have been begun that no worker is at yet. */
	boolean holdsBegunRecords() {
		return false;
	}

	/** Does one thread's work, until it is interrupted or {@link #isClosed()}. */
	abstract void work() throws InterruptedException;

	private void run(StopSignal stop) {
		while (!this.closed) {
			try {
				work();
			}
			catch (InterruptedException ex) {
				stop.fail(new SluiceException("A step interrupted the thread that it ran on", ex));
			}
			catch (Throwable ex) {
				stop.fail(ex);
			}
		}
	}

	final boolean isClosed() {
		return this.closed;
	}

	@Override
	public final void close() {
		this.closed = true;
		this.threads.forEach(Thread::interrupt);
	}

}
