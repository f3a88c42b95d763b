package dev.sluice.flow.internal;

import java.time.Duration;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

import org.jspecify.annotations.Nullable;

import dev.sluice.flow.BadRecordException;
import dev.sluice.flow.SluiceException;
import dev.sluice.flow.spi.Failures;
import dev.sluice.flow.spi.SessionClosingException;

/**
 * Tells all threads of a session that it is ending and why, and wakes the run's thread.
 */
final class StopSignal {

	private final RunClock clock;

	private final Semaphore events = new Semaphore(0);

	private final Set<CompletableFuture<@Nullable Void>> delays = Collections
		.synchronizedSet(Collections.newSetFromMap(new IdentityHashMap<>()));

	private volatile long cutoff = Long.MAX_VALUE;

	private volatile @Nullable SluiceException failure;

	private volatile boolean ending;

	private volatile boolean commitForbidden;

	private long failedAt = Long.MAX_VALUE;

	private boolean closed;

	StopSignal(RunClock clock) {
		this.clock = clock;
	}

	/** Says whether work on a record may begin. Records before a failed one still may. */
	boolean allows(long sequence) {
		return sequence < this.cutoff;
	}

	boolean hasCutoff() {
		return this.cutoff != Long.MAX_VALUE;
	}

	/** Lets no more work begin. */
	synchronized void cutOffAll() {
		this.cutoff = -1;
	}

	/** Fails the session. Of several bad records the earliest is reported. */
	synchronized void fail(SluiceException cause, long sequence) {
		this.cutoff = Math.min(this.cutoff, sequence);
		SluiceException known = this.failure;
		boolean earlierBadRecord = known instanceof BadRecordException && cause instanceof BadRecordException
				&& sequence < this.failedAt;
		if (!this.closed && !(cause instanceof SessionClosingException) && (known == null || earlierBadRecord)) {
			this.failure = cause;
			this.failedAt = sequence;
		}
		wake();
	}

	/** Fails the session, and lets no more work begin. */
	void fail(Throwable cause) {
		fail(Failures.wrap(cause), -1);
	}

	/** Fails the session in a way that rules out a last commit. */
	void failWithoutCommit(Throwable cause) {
		this.commitForbidden = true;
		fail(cause);
	}

	boolean forbidsCommit() {
		return this.commitForbidden;
	}

	@Nullable SluiceException failure() {
		return this.failure;
	}

	/** Cuts short every wait for a retry, from now on. */
	void end() {
		this.ending = true;
		Stream.of(this.delays.toArray(CompletableFuture<?>[]::new)).forEach((delay) -> delay.complete(null));
	}

	boolean isEnding() {
		return this.ending;
	}

	/** Ignores the failures that closing the session causes. */
	synchronized void close() {
		this.closed = true;
		cutOffAll();
		end();
	}

	/**
	 * Gives a future that completes after a wait, or as soon as the session is ending.
	 */
	@SuppressWarnings("CollectionUndefinedEquality") // The set goes by identity.
	CompletableFuture<?> delay(Duration wait) {
		CompletableFuture<@Nullable Void> delay = new CompletableFuture<>();
		this.delays.add(delay);
		this.clock.schedule(wait, () -> {
			this.delays.remove(delay);
			delay.complete(null);
		});
		if (this.ending) {
			delay.complete(null);
		}
		return delay;
	}

	/** Says how many retries are being waited for. */
	int delays() {
		return this.delays.size();
	}

	void wake() {
		this.events.release();
	}

	/**
	 * Has the run's thread wait until there is something to do, but no longer than given.
	 */
	void awaitEvent(Duration longest) {
		try {
			if (this.events.tryAcquire(longest.toNanos(), TimeUnit.NANOSECONDS)) {
				this.events.drainPermits();
			}
		}
		catch (InterruptedException ex) {
			throw new SluiceException("The run's thread was interrupted", ex);
		}
	}

}
