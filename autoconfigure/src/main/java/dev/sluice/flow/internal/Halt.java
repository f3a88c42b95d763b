package dev.sluice.flow.internal;

import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;

import dev.sluice.flow.BadRecordException;
import dev.sluice.flow.SluiceException;
import org.jspecify.annotations.Nullable;

/**
 * Tells all threads of a session that it is ending, and keeps why.
 */
final class Halt {

	private final CountDownLatch ending = new CountDownLatch(1);

	private final Runnable wake;

	private volatile long cutoff = Long.MAX_VALUE;

	private volatile @Nullable SluiceException failure;

	private long failedAt = Long.MAX_VALUE;

	private boolean sealed;

	Halt(Runnable wake) {
		this.wake = wake;
	}

	/** Whether a record may begin: those before a failed one still do. */
	boolean allows(long sequence) {
		return sequence < this.cutoff;
	}

	boolean hasCut() {
		return this.cutoff != Long.MAX_VALUE;
	}

	/** Ignores the failures that closing the session causes. */
	synchronized void seal() {
		this.sealed = true;
	}

	/** Lets no record after this one begin. */
	synchronized void cutAt(long sequence) {
		this.cutoff = Math.min(this.cutoff, sequence);
	}

	/** Fails the session. Of several bad records the earliest is reported. */
	synchronized void fail(SluiceException cause, long sequence) {
		cutAt(sequence);
		SluiceException known = this.failure;
		if (!this.sealed && !(cause instanceof GivenUp) && (known == null || (known instanceof BadRecordException
				&& cause instanceof BadRecordException && sequence < this.failedAt))) {
			this.failure = cause;
			this.failedAt = sequence;
		}
		this.wake.run();
	}

	/** Fails the session, and lets nothing more begin. */
	void fail(SluiceException cause) {
		fail(cause, -1);
	}

	@Nullable SluiceException failure() {
		return this.failure;
	}

	/** Cuts short every wait for a retry. */
	void end() {
		this.ending.countDown();
	}

	boolean awaitEnding(Duration wait) {
		try {
			return this.ending.await(wait.toNanos(), TimeUnit.NANOSECONDS);
		}
		catch (InterruptedException ex) {
			Thread.currentThread().interrupt();
			return true;
		}
	}

}
