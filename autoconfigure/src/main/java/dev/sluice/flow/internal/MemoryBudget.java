package dev.sluice.flow.internal;

import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicLong;

import dev.sluice.flow.InvalidRowException;
import dev.sluice.flow.spi.SessionClosingException;

/**
 * Bounds the heap that rows hold beyond the records that they came of, which the buffer
 * bounds. Lanes begin no record while it is used up. All that is charged here is freed
 * without the help of a new record, so that wait ends.
 */
final class MemoryBudget {

	/** One record's rows are all held until the last is encoded. */
	private static final long MOST_FOR_ONE_RECORD = Runtime.getRuntime().maxMemory() / 4;

	/** Only one record at a time may grow past this by adding rows. */
	private static final long LARGE_RECORD = 2 << 20;

	private final long limit;

	private final StopSignal stop;

	private final AtomicLong inWrites = new AtomicLong();

	private final AtomicLong inLanes = new AtomicLong();

	private final Semaphore largeRecord = new Semaphore(1);

	private volatile boolean awaited;

	private volatile Runnable onRoom = () -> {
	};

	MemoryBudget(long limit, StopSignal stop) {
		this.limit = limit;
		this.stop = stop;
	}

	long limit() {
		return this.limit;
	}

	/** Names who is told when there is room again after {@link #mustWait()}. */
	void onRoom(Runnable listener) {
		this.onRoom = listener;
	}

	boolean isFull() {
		return this.inWrites.get() + this.inLanes.get() >= this.limit;
	}

	/** Says whether a lane must wait, and if so has the writers flushed. */
	boolean mustWait() {
		if (!isFull()) {
			return false;
		}
		this.awaited = true;
		this.stop.wake();
		return isFull();
	}

	/** Waits until the writers have caught up. */
	void awaitWrites() throws InterruptedException {
		if (this.inWrites.get() >= this.limit) {
			synchronized (this) {
				for (this.awaited = true; this.inWrites.get() >= this.limit; this.awaited = true) {
					this.stop.wake();
					wait();
				}
			}
		}
	}

	void startWrite(long bytes) {
		if (bytes > 0) {
			this.inWrites.addAndGet(bytes);
		}
	}

	void endWrite(long bytes) {
		if (bytes > 0) {
			this.inWrites.addAndGet(-bytes);
			announceRoom();
		}
	}

	/** Sets what a record holds while it is in the lanes. */
	void charge(InFlightRecord record, long bytes) {
		long change = bytes - record.charged;
		if (change != 0) {
			record.charged = bytes;
			this.inLanes.addAndGet(change);
			announceRoom();
		}
	}

	private void announceRoom() {
		if (this.awaited && this.inWrites.get() < this.limit) {
			synchronized (this) {
				this.awaited = false;
				notifyAll();
			}
			this.onRoom.run();
		}
	}

	/** Checks a try that has just added another row. */
	void checkRowsOf(Attempt attempt) {
		if (attempt.bytes > MOST_FOR_ONE_RECORD) {
			throw new InvalidRowException("The rows of this one record take more than " + (MOST_FOR_ONE_RECORD >> 20)
					+ " MiB, which is a quarter of the heap. Split it before it is read, or raise -Xmx");
		}
		if (attempt.bytes > LARGE_RECORD && !attempt.large) {
			try {
				this.largeRecord.acquire();
				attempt.large = true;
				awaitWrites();
			}
			catch (InterruptedException ex) {
				Thread.currentThread().interrupt();
				throw new SessionClosingException();
			}
		}
	}

	/** Notes that a try adds no more rows for now. */
	void pause(Attempt attempt) {
		if (attempt.large) {
			attempt.large = false;
			this.largeRecord.release();
		}
	}

}
