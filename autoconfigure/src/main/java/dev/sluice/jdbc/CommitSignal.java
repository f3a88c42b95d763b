package dev.sluice.jdbc;

import java.util.concurrent.TimeUnit;

import org.springframework.transaction.support.TransactionSynchronization;
import org.springframework.transaction.support.TransactionSynchronizationManager;

import dev.sluice.flow.SluiceException;

/** Wakes the relays of an outbox when a transaction in this JVM has added records. */
final class CommitSignal implements TransactionSynchronization {

	private long commits;

	/** Spring keeps a set of callbacks, so this counts once in each transaction. */
	void signalAfterCommit() {
		TransactionSynchronizationManager.registerSynchronization(this);
	}

	@Override
	public synchronized void afterCommit() {
		this.commits++;
		notifyAll();
	}

	synchronized long commits() {
		return this.commits;
	}

	/** Waits for more commits than were seen, and says whether there are any. */
	synchronized boolean awaitMoreThan(long seen, long nanos) {
		long end = System.nanoTime() + nanos;
		try {
			for (long left = nanos; this.commits == seen && left > 0; left = end - System.nanoTime()) {
				TimeUnit.NANOSECONDS.timedWait(this, left);
			}
		}
		catch (InterruptedException ex) {
			Thread.currentThread().interrupt();
			throw new SluiceException("Interrupted while waiting for the outbox's records", ex);
		}
		return this.commits != seen;
	}

}
