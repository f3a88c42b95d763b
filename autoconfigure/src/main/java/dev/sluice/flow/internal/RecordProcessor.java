package dev.sluice.flow.internal;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.Lock;

import org.jspecify.annotations.Nullable;

import dev.sluice.flow.Message;
import dev.sluice.flow.spi.Reader;
import dev.sluice.flow.spi.RowSizes;

/**
 * Takes one record through decoding, the steps and encoding, and then starts its writes.
 * {@link Retries} decides what becomes of a try that has failed.
 */
final class RecordProcessor {

	/**
	 * Beyond so many records that wait for a retry, lanes wait too, and begin no more.
	 */
	private static final int MOST_WAITING = 1024;

	final Retries retries;

	private final RunScope run;

	private final Reader<Object, Object> reader;

	private final Node steps;

	private final Evidence evidence;

	private final MemoryBudget memory;

	private final StopSignal stop;

	private final boolean keepsMessages;

	/**
	 * Whether records of different keys overlap, so that a lane can leave one to wait.
	 */
	private final boolean byKey;

	private final boolean redoing;

	private final Throttles throttles;

	/** Held while a record's writes are started, if a commit may come in between. */
	private final @Nullable Lock writing;

	private final AtomicLong attempts = new AtomicLong();

	RecordProcessor(RunScope run, Reader<Object, Object> reader, Node steps, Evidence evidence, MemoryBudget memory,
			StopSignal stop, boolean keepsMessages, boolean byKey, Throttles throttles, @Nullable Lock writing) {
		this.throttles = throttles;
		this.writing = writing;
		this.run = run;
		this.reader = reader;
		this.steps = steps;
		this.evidence = evidence;
		this.retries = new Retries(run, evidence, stop);
		this.memory = memory;
		this.stop = stop;
		this.keepsMessages = keepsMessages;
		this.byKey = byKey;
		this.redoing = run.redo.hasRefused();
	}

	/**
	 * Does work that has no effects, before the record's turn.
	 * @return the heap that its rows now take
	 */
	long workAhead(InFlightRecord record, Attempt.Stage upTo) {
		Attempt attempt = new Attempt(record, this.memory);
		record.attempt = attempt;
		work(attempt, upTo);
		return attempt.bytes;
	}

	/**
	 * Claims a record, unless it was given back, comes after a failed one, or must wait.
	 */
	boolean begin(InFlightRecord record) {
		if (!this.stop.allows(record.sequence)) {
			record.abandon();
			return false;
		}
		if (this.evidence.isSuspended()) {
			this.evidence.postpone(record);
			return false;
		}
		return record.begin();
	}

	/**
	 * Goes on with a record that was begun.
	 * @return what to wait for before going on again, or {@code null} if the lane is done
	 * with it
	 */
	@Nullable CompletableFuture<?> advance(InFlightRecord record) {
		while (record.retry == null || !this.retries.stopsRetrying(record, record.retry)) {
			Attempt attempt = attemptOf(record);
			work(attempt, Attempt.Stage.STEPPED);
			if (attempt.failure == null && attempt.continuations != null) {
				this.memory.charge(record, Math.max(0, attempt.bytes - record.size));
				return callsOf(attempt.continuations);
			}
			if (this.byKey) {
				this.memory.charge(record, 0);
				noteConcurrentPasses(attempt);
			}
			Duration wait = (this.writing != null) ? conclude(attempt, this.writing) : conclude(attempt);
			if (wait == null) {
				return null;
			}
			CompletableFuture<?> delay = this.stop.delay(wait);
			if (this.byKey && this.stop.delays() < MOST_WAITING) {
				return delay;
			}
			delay.join();
		}
		return null;
	}

	private Attempt attemptOf(InFlightRecord record) {
		Attempt attempt = (record.attempt != null) ? record.attempt : new Attempt(record, this.memory);
		record.attempt = attempt;
		if (attempt.number == 0) {
			attempt.number = numberOfTry(record);
		}
		return attempt;
	}

	long numberOfTry(InFlightRecord record) {
		return this.byKey ? this.attempts.incrementAndGet() : record.sequence + 1;
	}

	/** Says whether {@link #begin} would let a record through. */
	boolean mayGoOn(InFlightRecord record) {
		return this.stop.allows(record.sequence) && !this.evidence.isSuspended();
	}

	/**
	 * Takes a record that was begun as far as the next batch steps. A failure stays with
	 * its try, for {@link #advance}.
	 * @param from the batch step that was last called for it
	 * @return what to wait for before going on again, or {@code null} if it is there
	 */
	@Nullable CompletableFuture<?> advanceToBatch(InFlightRecord record, @Nullable BatchNode from) {
		Attempt attempt = attemptOf(record);
		attempt.calledBatch = from;
		work(attempt, Attempt.Stage.GATHERED);
		this.memory.charge(record, Math.max(0, attempt.bytes - record.size));
		if (attempt.failure != null) {
			return null;
		}
		if (attempt.continuations != null) {
			return callsOf(attempt.continuations);
		}
		passedSoFar(attempt, attempt.number);
		return null;
	}

	/**
	 * Reports the sites that a try has passed on its way to or in a batch. Where records
	 * overlap, that cannot wait for its end: by then it would pass for evidence against
	 * records that failed later.
	 */
	void passedSoFar(Attempt attempt, long number) {
		if (this.byKey) {
			attempt.number = number;
			noteConcurrentPasses(attempt);
			if (this.evidence.isWatching()) {
				this.evidence.passedSoFar(attempt);
			}
			attempt.passedSites = 0;
			attempt.number = 0;
		}
	}

	/** Notes that a lane which orders by key is done with a record. */
	void leave(InFlightRecord record) {
		this.memory.charge(record, 0);
		this.throttles.clear(record);
	}

	private @Nullable Duration conclude(Attempt attempt, Lock lock) {
		lock.lock();
		try {
			return conclude(attempt);
		}
		finally {
			lock.unlock();
		}
	}

	/**
	 * Acts on a try's outcome, and gives the wait before the next try if there is one.
	 */
	private @Nullable Duration conclude(Attempt attempt) {
		if (attempt.failure == null) {
			succeed(attempt);
			return null;
		}
		if (attempt.failure instanceof Throttles.WaitEndedException) {
			this.evidence.postpone(attempt.record);
			return null;
		}
		return this.retries.failed(attempt);
	}

	private void work(Attempt attempt, Attempt.Stage upTo) {
		if (attempt.failure != null) {
			return;
		}
		try {
			if (attempt.stage == Attempt.Stage.READ) {
				decode(attempt);
			}
			if (upTo != Attempt.Stage.DECODED && attempt.failure == null) {
				step(attempt);
				if (attempt.firstHeld != null) {
					passOnHeldRows(attempt, upTo);
				}
			}
		}
		catch (Throwable ex) {
			attempt.failure = ex;
		}
		finally {
			this.memory.pause(attempt);
		}
	}

	private void decode(Attempt attempt) {
		InFlightRecord record = attempt.record;
		if (this.redoing) {
			attempt.enter(Evidence.TRANSACTION);
			attempt.failure = this.run.redo.refusalOf(record.origin);
			if (attempt.failure != null) {
				return;
			}
		}
		attempt.enter(Evidence.DECODING);
		attempt.decoded = this.reader.decode(record.message());
		attempt.stage = Attempt.Stage.DECODED;
		if (!record.message().isTombstone()) {
			attempt.pass(Evidence.DECODING);
		}
		if (record.charged > 0) {
			// The lane has charged what a record of this size may decode to at worst.
			this.memory.charge(record, Math.max(0, RowSizes.of(attempt.decoded) - record.size));
		}
	}

	private void step(Attempt attempt) {
		List<Attempt.Continuation> completed = attempt.continuations;
		if (completed != null) {
			attempt.continuations = null;
			attempt.forgetAwaitedRows();
			completed.forEach((continuation) -> continuation.rest().run());
		}
		else if (attempt.stage == Attempt.Stage.DECODED) {
			Message<Object> message = attempt.decoded;
			attempt.decoded = null;
			attempt.stage = Attempt.Stage.STEPPED;
			if (message == null) {
				attempt.skipped++;
			}
			else {
				this.steps.accept(message, attempt);
			}
		}
	}

	private static void passOnHeldRows(Attempt attempt, Attempt.Stage upTo) {
		if (upTo == Attempt.Stage.STEPPED) {
			while (attempt.firstHeld != null && attempt.continuations == null) {
				attempt.firstHeld.node.passOn(attempt);
			}
		}
		else if (attempt.calledBatch != null && attempt.continuations == null) {
			attempt.calledBatch.passOn(attempt);
		}
	}

	private static CompletableFuture<?> callsOf(List<Attempt.Continuation> continuations) {
		return (continuations.size() == 1) ? continuations.get(0).call() : CompletableFuture
			.allOf(continuations.stream().map(Attempt.Continuation::call).toArray(CompletableFuture<?>[]::new));
	}

	private void noteConcurrentPasses(Attempt attempt) {
		if (this.run.plan.toleratesBadRecords()) {
			this.evidence.noteConcurrentPasses(attempt,
					attempt.passedSites & ~((attempt.failure != null) ? 1L << attempt.site : 0));
		}
	}

	private void succeed(Attempt attempt) {
		attempt.record.retry = null;
		if (!this.evidence.isWatching()) {
			RowWrites.startAll(attempt, this.keepsMessages);
			return;
		}
		if (this.redoing && attempt.firstWrite != null) {
			attempt.pass(Evidence.TRANSACTION);
		}
		this.evidence.passed(attempt);
	}

}
