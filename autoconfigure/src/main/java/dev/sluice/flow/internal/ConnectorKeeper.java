package dev.sluice.flow.internal;

import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;

import org.jspecify.annotations.Nullable;

/**
 * Holds a series' reader and writers between its runs, and looks after them.
 */
final class ConnectorKeeper {

	private final String name;

	private final RunClock clock;

	/** Is held while the idle connectors are in use. */
	private final Lock lock = new ReentrantLock();

	private @Nullable OpenConnectors kept;

	private long idleSince;

	private volatile @Nullable Thread caretaker;

	ConnectorKeeper(String name, RunClock clock) {
		this.name = name;
		this.clock = clock;
	}

	void keep(OpenConnectors connectors) {
		this.lock.lock();
		try {
			this.kept = connectors;
			this.idleSince = this.clock.nanoTime();
			if (this.caretaker == null) {
				Thread thread = SessionThreads.daemons(this.name, "series").newThread(this::lookAfter);
				this.caretaker = thread;
				thread.start();
			}
		}
		finally {
			this.lock.unlock();
		}
	}

	/** Hands over what is kept, if anything. The caller keeps or closes it. */
	@Nullable OpenConnectors take() {
		this.lock.lock();
		try {
			OpenConnectors taken = this.kept;
			this.kept = null;
			return taken;
		}
		finally {
			this.lock.unlock();
		}
	}

	/** Closes what is kept, without waiting for a broker that does not answer. */
	void disconnect() {
		Thread thread = this.caretaker;
		if (thread != null) {
			thread.interrupt();
		}
		OpenConnectors taken = take();
		if (taken != null) {
			taken.close();
		}
	}

	private void lookAfter() {
		do {
			LockSupport.parkNanos(SourcePoller.TICK.toNanos());
		}
		while (tend());
	}

	/** The thread ends once it finds nothing, and the next run's end starts another. */
	private boolean tend() {
		this.lock.lock();
		try {
			OpenConnectors connectors = this.kept;
			if (connectors != null && !Thread.interrupted() && connectors.idle(this.clock.since(this.idleSince))) {
				return true;
			}
			this.kept = null;
			this.caretaker = null;
			if (connectors != null) {
				connectors.close();
			}
			return false;
		}
		finally {
			this.lock.unlock();
		}
	}

}
