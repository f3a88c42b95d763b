package dev.sluice.flow.internal;

import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.LongAdder;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;

import org.jspecify.annotations.Nullable;

import dev.sluice.flow.Message;
import dev.sluice.flow.Plan;
import dev.sluice.flow.Throttle;
import dev.sluice.flow.spi.RowSizes;
import dev.sluice.flow.spi.SessionClosingException;

/**
 * The throttles of one session. A lane waits at one while the run's thread goes on
 * polling, so the group keeps its member. A drain ends the waits.
 */
final class Throttles {

	/** How long records that were begun may still wait for their turn in a drain. */
	private static final Duration GRACE = Duration.ofSeconds(3);

	private final List<Throttle<?>> throttles;

	private final Duration grace;

	/** Whether the lanes can leave a record to wait, and take it up later. */
	private final boolean lanesResume;

	private final LongAdder cleared = new LongAdder();

	private volatile long lastWait = System.nanoTime() - 1;

	private volatile @Nullable Long waitsEnd;

	Throttles(Plan plan, boolean lanesResume) {
		this.lanesResume = lanesResume;
		this.throttles = Topology.stepsOf(plan).<Throttle<?>>mapMulti((step, found) -> {
			if (step instanceof Plan.Step.Through<?, ?> through && through.step() instanceof Throttle<?> throttle) {
				found.accept(throttle);
			}
		}).toList();
		this.grace = Collections.min(List.of(GRACE, plan.shutdownTimeout().dividedBy(2)));
	}

	boolean isEmpty() {
		return this.throttles.isEmpty();
	}

	Node node(Throttle<?> throttle, int site, Node next) {
		Node passed = (message, attempt) -> {
			clear(attempt.record);
			next.accept(message, attempt);
		};
		if (this.lanesResume && throttle.messagesIn(SourcePoller.TICK) == 0) {
			return (message, attempt) -> passOrDefer(throttle, site, passed, message, attempt);
		}
		// It is fair, so that workers pass in the order in which they came.
		ReentrantLock line = new ReentrantLock(true);
		return (message, attempt) -> {
			attempt.enter(site);
			if (line.isLocked() || throttle.tryPass(System.nanoTime()) > 0) {
				line.lock();
				try {
					awaitTurn(throttle);
				}
				finally {
					line.unlock();
				}
			}
			passed.accept(message, attempt);
		};
	}

	private void awaitTurn(Throttle<?> throttle) {
		for (long wait = tryPass(throttle); wait > 0; wait = tryPass(throttle)) {
			if (Thread.currentThread().isInterrupted()) {
				throw new SessionClosingException();
			}
			LockSupport.parkNanos(wait);
		}
	}

	/** Frees the lane during a long wait, for the records that have already passed. */
	private void passOrDefer(Throttle<?> throttle, int site, Node passed, Message<Object> message, Attempt attempt) {
		attempt.enter(site);
		CompletableFuture<?> turn = attempt.throttleWait;
		if (turn == null) {
			long wait = tryPass(throttle);
			if (wait == 0) {
				passed.accept(message, attempt);
				return;
			}
			turn = new CompletableFuture<Boolean>().completeOnTimeout(true, wait, TimeUnit.NANOSECONDS);
			attempt.throttleWait = turn;
		}
		attempt.countAwaitedRow(RowSizes.of(message));
		attempt.await(turn, () -> passOrDefer(throttle, site, passed, message, attempt));
	}

	/** Gives 0 if a message has passed, or else the nanoseconds until the next look. */
	private long tryPass(Throttle<?> throttle) {
		long now = System.nanoTime();
		long wait = throttle.tryPass(now);
		if (wait > 0) {
			this.lastWait = now;
			Long end = this.waitsEnd;
			if (end != null && now + wait - end > 0) {
				throw new WaitEndedException();
			}
		}
		return Math.min(wait, SourcePoller.TICK.toNanos());
	}

	/** Says whether any record has waited since the given {@link System#nanoTime()}. */
	boolean haveDelayedSince(long time) {
		return this.lastWait - time > 0;
	}

	/** Notes that a record has passed a throttle, or has left the lanes. */
	void clear(InFlightRecord record) {
		if (!record.clearedThrottle && !isEmpty()) {
			record.clearedThrottle = true;
			this.cleared.increment();
		}
	}

	long cleared() {
		return this.cleared.sum();
	}

	/** Gives the number of messages that the slowest throttle lets pass in a time. */
	long messagesIn(Duration time) {
		return this.throttles.stream().mapToLong((throttle) -> throttle.messagesIn(time)).min().orElseThrow();
	}

	/** Has the records set aside whose turn does not come soon. */
	void beginDrain() {
		this.waitsEnd = System.nanoTime() + this.grace.toNanos();
	}

	void endDrain() {
		this.waitsEnd = null;
	}

	/** A drain cannot wait for a record's turn. The record is read again. */
	static final class WaitEndedException extends RuntimeException {

		WaitEndedException() {
			super(null, null, false, false);
		}

	}

}
