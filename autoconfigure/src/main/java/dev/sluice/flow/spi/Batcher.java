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

import org.jspecify.annotations.Nullable;

import dev.sluice.flow.InvalidRowException;
import dev.sluice.flow.SluiceException;

/**
 * Gathers rows, and writes them in order on a thread of its own: so many at a time, or
 * those that have waited long enough.
 *
 * @param <E> what is kept of a row
 */
public abstract class Batcher<E> implements Participant {

	/** Enough rows to keep the thread busy while more are read. */
	private static final int BACKLOG = 8192;

	private final Lock lock = new ReentrantLock();

	private final Condition due = this.lock.newCondition();

	private final Deque<List<Pending<E>>> ready = new ArrayDeque<>();

	private final AtomicInteger readyRows = new AtomicInteger();

	private final int size;

	private final long maxWait;

	private final Thread thread;

	private List<Pending<E>> filling = new ArrayList<>();

	private long fillingSince;

	private boolean flushed;

	private boolean started;

	/** Set once a row stays unwritten for good, so that no later row overtakes it. */
	private boolean failed;

	private volatile boolean closed;

	protected Batcher(WriteContext context, int size, Duration maxWait) {
		this.size = size;
		this.maxWait = maxWait.toNanos();
		this.thread = context.threads("writer").newThread(this::work);
	}

	/**
	 * Writes a batch and reports each row's outcome. If it throws, the run fails.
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
		List<Pending<E>> wanted = stillWanted(batch);
		if (wanted.isEmpty()) {
			return;
		}
		Throwable refusal = attempt.apply(wanted.stream().map(Pending::row).toList());
		if (refusal == null) {
			wanted.forEach(Pending::written);
		}
		else if (wanted.size() == 1) {
			reject(wanted.get(0), refusal);
		}
		else if (isolate) {
			write(wanted.subList(0, wanted.size() / 2), true, attempt);
			write(wanted.subList(wanted.size() / 2, wanted.size()), true, attempt);
		}
		else {
			reject(wanted.get(0), new InvalidRowException("The batch of " + wanted.size()
					+ " rows that starts here was refused: " + Failures.describe(refusal), refusal));
		}
	}

	/**
	 * Reports a row that failed on its own. If that ends the run, no later row is wanted.
	 * @param pending the row
	 * @param refusal why it failed
	 */
	protected final void reject(Pending<E> pending, Throwable refusal) {
		this.failed |= !pending.ack().rejected(refusal);
	}

	/**
	 * Leaves out the rows that must no longer be written. Ask before each attempt.
	 * @param batch the rows
	 * @return those to write, perhaps none
	 */
	protected final List<Pending<E>> stillWanted(List<Pending<E>> batch) {
		if (this.failed) {
			return List.of();
		}
		for (Pending<E> each : batch) {
			if (each.ack().isCancelled()) {
				return batch.stream().filter((pending) -> !pending.ack().isCancelled()).toList();
			}
		}
		return batch;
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

	@Override
	public final void flush() {
		this.lock.lock();
		try {
			// While the thread is busy, more rows can join these at no cost.
			if (!this.filling.isEmpty()) {
				this.flushed = true;
				this.due.signal();
			}
		}
		finally {
			this.lock.unlock();
		}
	}

	// A backlog is at least two batches: the engine reads on only when one is
	// acknowledged, and the other keeps the thread busy meanwhile.
	public final boolean isBacklogged() {
		return this.readyRows.get() >= Math.max(BACKLOG, 2L * this.size);
	}

	private void seal() {
		if (!this.filling.isEmpty()) {
			this.readyRows.addAndGet(this.filling.size());
			this.ready.add(this.filling);
			this.filling = new ArrayList<>();
			this.flushed = false;
			this.due.signal();
		}
	}

	// Only closing ends this loop. An interrupt may also come from the user's own code.
	private void work() {
		while (!this.closed) {
			try {
				writeNextBatch();
			}
			catch (InterruptedException ex) {
				// The loop's condition tells which it was.
			}
		}
	}

	private void writeNextBatch() throws InterruptedException {
		List<Pending<E>> batch = take();
		Thread.interrupted();
		try {
			List<Pending<E>> wanted = stillWanted(batch);
			if (!wanted.isEmpty() && !this.closed) {
				write(wanted);
			}
		}
		catch (Throwable ex) {
			this.failed = true;
			SluiceException failure = Failures.wrap(ex);
			batch.forEach((pending) -> pending.ack().failed(failure));
		}
		batch.forEach((pending) -> pending.ack().abandoned());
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
				if (left > 0 && !this.flushed) {
					this.due.awaitNanos(left);
				}
				else {
					seal();
				}
			}
			this.readyRows.addAndGet(-this.ready.element().size());
			return this.ready.remove();
		}
		finally {
			this.lock.unlock();
		}
	}

	@Override
	public void close() {
		this.closed = true;
		this.thread.interrupt();
	}

}
