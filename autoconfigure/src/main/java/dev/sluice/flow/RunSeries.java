package dev.sluice.flow;

import java.util.concurrent.locks.ReentrantLock;

import org.jspecify.annotations.Nullable;

/**
 * Runs of one network that keep their clients, and their place in the group, from one to
 * the next. Each is a run like any other, with its own end, commit and result.
 * Thread-safe: runs take turns.
 *
 * @see Network#open()
 */
public final class RunSeries implements AutoCloseable {

	private final Engine.Series series;

	private final SluiceRuntime runtime;

	private final Runnable checkCaller;

	private final ReentrantLock turn = new ReentrantLock(true);

	private @Nullable Run latest;

	private boolean closed;

	RunSeries(Plan plan, Runnable checkCaller) {
		this.series = Engine.installed().open(plan);
		this.runtime = plan.runtime();
		this.checkCaller = checkCaller;
		this.runtime.add(this.series);
	}

	/**
	 * Does what {@link Network#execute()} does. After a run that has failed, the next one
	 * connects anew.
	 * @return what this run did
	 * @throws SluiceException if it failed or was cancelled, or the series is closed
	 */
	public RunResult execute() {
		this.checkCaller.run();
		try {
			this.turn.lockInterruptibly();
		}
		catch (InterruptedException ex) {
			Thread.currentThread().interrupt();
			throw new RunCancelledException("The caller was interrupted before the series started its run.");
		}
		try {
			return start().await();
		}
		finally {
			this.turn.unlock();
		}
	}

	private synchronized Run start() {
		if (this.closed) {
			throw new RunCancelledException("The series is closed, and starts no more runs.");
		}
		this.latest = this.series.start(this.runtime::add);
		return this.latest;
	}

	/**
	 * Leaves the group and closes the clients. A run that another thread is waiting for
	 * is cancelled.
	 */
	@Override
	public void close() {
		Run run;
		synchronized (this) {
			this.closed = true;
			run = this.latest;
		}
		try {
			if (run != null) {
				run.close();
			}
		}
		finally {
			this.series.disconnect();
			this.runtime.remove(this.series);
		}
	}

}
