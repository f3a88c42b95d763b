package dev.sluice.flow.spi;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.Function;

import dev.sluice.flow.InvalidRowException;
import dev.sluice.flow.SluiceException;
import dev.sluice.flow.internal.Faults;
import dev.sluice.flow.internal.Threads;
import org.jspecify.annotations.Nullable;

/**
 * Gathers rows, and writes them in order on a thread of its own: so many at a time, or
 * those that have waited long enough.
 *
 * @param <E> what is kept of a row
 */
public abstract class Batcher<E> {

	/** Enough rows to keep the thread busy while more are read. */
	private static final int BACKLOG = 8192;

	private final Lock lock = new ReentrantLock();

	private final Condition due = this.lock.newCondition();

	private final Deque<List<Pending<E>>> ready = new ArrayDeque<>();

	/** The rows of the batches that are ready. */
	private final AtomicInteger sealed = new AtomicInteger();

	private final int size;

	private final long maxWait;

	private final Thread thread;

	private List<Pending<E>> filling = new ArrayList<>();

	private long fillingSince;

	private boolean started;

	private boolean halted;

	private volatile boolean closed;

	protected Batcher(WriteContext context, int size, Duration maxWait) {
		this.size = size;
		this.maxWait = maxWait.toNanos();
		this.thread = Threads.daemons(context.runName(), "writer").newThread(this::work);
	}

	/**
	 * Writes a batch and tells each row's outcome. If it throws, the run fails.
	 * @param batch the rows, at least one
	 */
	protected abstract void write(List<Pending<E>> batch);

	/**
	 * Writes a batch through an attempt that takes all rows or none.
	 * @param batch the rows
	 * @param isolate whether to halve a refused batch until the bad rows stand alone;
	 * otherwise its first row is blamed, which must end the run
	 * @param attempt gives the refusal, if there is one
	 */
	protected final void write(List<Pending<E>> batch, boolean isolate,
			Function<List<E>, @Nullable Throwable> attempt) {
		if (this.halted) {
			return;
		}
		Throwable refusal = attempt.apply(batch.stream().map(Pending::row).toList());
		if (refusal == null) {
			batch.forEach(Pending::written);
		}
		else if (batch.size() == 1) {
			this.halted = !batch.get(0).rejected(refusal);
		}
		else if (isolate) {
			write(batch.subList(0, batch.size() / 2), true, attempt);
			write(batch.subList(batch.size() / 2, batch.size()), true, attempt);
		}
		else {
			this.halted = true;
			batch.get(0)
				.rejected(new InvalidRowException("The batch of " + batch.size()
						+ " rows that starts here was refused: " + Faults.describe(refusal), refusal));
		}
	}

	protected final void add(E row, Ack ack) {
		this.lock.lock();
		try {
			if (!this.started) {
				this.started = true;
				this.thread.start();
			}
			this.filling.add(new Pending<>(row, ack));
			if (this.filling.size() == this.size) {
				seal();
			}
			else if (this.filling.size() == 1) {
				this.fillingSince = System.nanoTime();
				this.due.signal();
			}
		}
		finally {
			this.lock.unlock();
		}
	}

	public final void flush() {
		this.lock.lock();
		try {
			seal();
		}
		finally {
			this.lock.unlock();
		}
	}

	// Two batches, because the engine looks again only when the first is acknowledged.
	public final boolean isBacklogged() {
		return this.sealed.get() >= Math.max(BACKLOG, 2L * this.size);
	}

	private void seal() {
		if (!this.filling.isEmpty()) {
			this.sealed.addAndGet(this.filling.size());
			this.ready.add(this.filling);
			this.filling = new ArrayList<>();
			this.due.signal();
		}
	}

	private void work() {
		try {
			while (!this.closed) {
				List<Pending<E>> batch = take();
				try {
					// A later row must not overtake one that stays unwritten.
					if (!this.halted) {
						write(batch);
					}
				}
				catch (RuntimeException | Error ex) {
					this.halted = true;
					SluiceException failure = Faults.asFailure(ex);
					batch.forEach((pending) -> pending.failed(failure));
				}
				batch.forEach(Pending::abandoned);
			}
		}
		catch (InterruptedException ex) {
			Thread.currentThread().interrupt();
		}
	}

	private List<Pending<E>> take() throws InterruptedException {
		this.lock.lock();
		try {
			while (this.ready.isEmpty()) {
				if (this.filling.isEmpty()) {
					this.due.await();
					continue;
				}
				long left = this.maxWait - (System.nanoTime() - this.fillingSince);
				if (left > 0) {
					this.due.awaitNanos(left);
				}
				else {
					seal();
				}
			}
			this.sealed.addAndGet(-this.ready.element().size());
			return this.ready.remove();
		}
		finally {
			this.lock.unlock();
		}
	}

	public void close() {
		this.closed = true;
		this.thread.interrupt();
	}

}
