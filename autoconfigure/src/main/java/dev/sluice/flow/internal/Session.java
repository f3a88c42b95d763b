package dev.sluice.flow.internal;

import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

import dev.sluice.flow.ConnectionLostException;
import dev.sluice.flow.OutageException;
import dev.sluice.flow.SluiceException;
import dev.sluice.flow.spi.Batch;
import dev.sluice.flow.spi.Partition;
import dev.sluice.flow.spi.ReadContext;
import dev.sluice.flow.spi.Reader;
import dev.sluice.serde.JsonMapping;

/**
 * The polling thread's loop, from opening the source and destinations to closing them. A
 * stream that loses its connection goes on in a new session.
 */
final class Session implements ReadContext {

	private static final Logger logger = LoggerFactory.getLogger(Session.class);

	/** The longest that the loop sleeps, or leaves the reader without a call. */
	private static final long TICK = Duration.ofMillis(100).toNanos();

	/** A poll with fewer records means that a stream has caught up. */
	private static final int TRICKLE = 200;

	private final Plan plan;

	private final ActiveRun run;

	private final Semaphore events = new Semaphore(0);

	private final Halt halt = new Halt(this::wake);

	private volatile @Nullable Pipeline pipeline;

	private volatile boolean caughtUp;

	private long lastPoll = System.nanoTime();

	private boolean member = true;

	private boolean cancelled;

	private boolean over;

	Session(Plan plan, ActiveRun run) {
		this.plan = plan;
		this.run = run;
	}

	/**
	 * Works until the source ends or the run is stopped.
	 * @return whether the source ended
	 * @throws SluiceException if the session failed
	 */
	boolean work() {
		Pipeline opened = new Pipeline(this.plan, this, this.halt, this.run.badRecords(), this::wake,
				this::lanesHungry);
		this.pipeline = opened;
		Progress progress = this.run.progress();
		boolean ended = false;
		try (opened) {
			try {
				this.run.opened();
				ended = pump(opened);
			}
			catch (RuntimeException | Error ex) {
				this.member &= !(ex instanceof ConnectionLostException);
				this.halt.fail(Faults.asFailure(ex));
			}
			this.cancelled = !ended && this.plan.bounded();
			this.halt.end();
			windDown(opened, this.plan.settings().shutdownTimeout, true);
			this.over = true;
			progress.close(opened, this.halt.failure() instanceof OutageException);
		}
		SluiceException failure = this.halt.failure();
		if (failure != null) {
			throw failure;
		}
		return ended;
	}

	private boolean pump(Pipeline open) {
		Ledger ledger = open.ledger;
		while (true) {
			ledger.collect();
			if (this.halt.failure() != null || stopping()) {
				return false;
			}
			open.committer.commitIfDue(this.caughtUp);
			open.lanes.submit(ledger.admit(this.run.isPaused() ? 0 : open.committer.room()));
			this.run.progress().update(open);
			Reader.State state = open.reader.state();
			boolean room = !ledger.hasPolled() && ledger.hasRoom();
			if (state == Reader.State.READING) {
				if (room && !this.run.isPaused()) {
					if (open.lanes.isHungry() && !open.writers.areBacklogged()) {
						poll(open);
					}
					else {
						// More rows will come, so no batch is cut short.
						await(open, true);
					}
					continue;
				}
			}
			else if (room && ledger.isSettled() && open.committer.commit()) {
				if (state == Reader.State.ENDED) {
					return true;
				}
				poll(open);
				continue;
			}
			if (open.committer.room() > 0 || !ledger.isSettled()) {
				rest(open, true);
			}
		}
	}

	private void poll(Pipeline open) {
		List<Batch<Object>> batches = open.reader.poll();
		open.ledger.add(batches);
		this.lastPoll = System.nanoTime();
		this.caughtUp = !this.plan.bounded()
				&& batches.stream().mapToInt((batch) -> batch.records().size()).sum() < TRICKLE;
	}

	/** Waits while no more can be read, and has the writers send what they hold. */
	private void rest(Pipeline open, boolean keepAlive) {
		if (open.lanes.isIdle() && !open.ledger.isSettled()) {
			open.writers.flush();
		}
		await(open, keepAlive);
	}

	/** Waits for lanes or writers, and stays in the group meanwhile. */
	private void await(Pipeline open, boolean keepAlive) {
		try {
			if (this.events.tryAcquire(TICK, TimeUnit.NANOSECONDS)) {
				this.events.drainPermits();
			}
		}
		catch (InterruptedException ex) {
			throw new SluiceException("The run's thread was interrupted", ex);
		}
		if (keepAlive && System.nanoTime() - this.lastPoll >= TICK) {
			this.lastPoll = System.nanoTime();
			open.reader.keepAlive();
		}
	}

	/** Finishes what was begun, commits what may be, and forgets the rest. */
	private void windDown(Pipeline open, Duration patience, boolean keepAlive) {
		if (this.over) {
			return;
		}
		long start = System.nanoTime();
		// The backlog of a slow key gets half the time, and what is begun by then the
		// rest.
		long backlogTime = Math.min(patience.toNanos(), this.plan.settings().shutdownTimeout.toNanos()) / 2;
		try {
			if (isDoomed(open)) {
				this.halt.cutAt(-1);
			}
			open.ledger.giveBackTails();
			open.writers.flush();
			while (!isDoomed(open) && !settle(open) && !isOutOfTime(start, patience)) {
				if (!open.committer.isAtomic() && System.nanoTime() - start >= backlogTime) {
					open.ledger.giveBackAll();
				}
				this.run.progress().update(open);
				rest(open, keepAlive);
			}
			if (this.over) {
				return;
			}
			if (!open.ledger.isSettled() && !isDoomed(open)) {
				giveUp(open);
			}
			while (!isDoomed(open) && !open.committer.commit() && !isDoomed(open)) {
				if (!keepAlive || isOutOfTime(start, patience)) {
					throw new ConnectionLostException("A rebalance kept the run from committing", null);
				}
				rest(open, true);
			}
		}
		catch (RuntimeException | Error ex) {
			this.member = false;
			this.halt.fail(Faults.asFailure(ex));
		}
		if (isDoomed(open)) {
			open.committer.abort();
		}
		this.over = this.halt.failure() != null || isDoomed(open);
		open.ledger.clear();
	}

	private static boolean settle(Pipeline open) {
		open.ledger.collect();
		return open.ledger.isSettled();
	}

	private boolean isOutOfTime(long start, Duration patience) {
		return System.nanoTime() - start >= patience.toNanos() || this.run.isOverdue();
	}

	/** Whether nothing that is still open may be committed. */
	private boolean isDoomed(Pipeline open) {
		return !this.member || (open.committer.isAtomic() && (this.cancelled || this.halt.hasCut()));
	}

	private void giveUp(Pipeline open) {
		String message = "Work on the record at " + open.ledger.oldestUnfinished()
				+ " did not finish in time. It stays uncommitted, and will be read again.";
		if (stopping()) {
			logger.warn("{}: {}", this.plan.settings().name, message);
			this.halt.cutAt(-1);
		}
		else {
			this.halt.fail(new ConnectionLostException(message, null));
		}
	}

	private void lanesHungry() {
		Pipeline open = this.pipeline;
		if (this.caughtUp && open != null && open.lanes.isIdle()) {
			open.writers.caughtUp();
		}
		wake();
	}

	void wake() {
		this.events.release();
	}

	@Override
	public boolean bounded() {
		return this.plan.bounded();
	}

	@Override
	public boolean stopping() {
		return this.run.isStopping();
	}

	@Override
	public long taken() {
		return this.run.progress().readBefore() + ((this.pipeline != null) ? this.pipeline.ledger.taken() : 0);
	}

	@Override
	public Map<Partition, Long> takeOver(Set<Partition> partitions) {
		return Objects.requireNonNull(this.pipeline).committer.takeOver(partitions);
	}

	@Override
	public void handOver(Duration patience) {
		if (this.pipeline != null) {
			windDown(this.pipeline, patience, false);
		}
	}

	@Override
	public void missed(long offsets) {
		Objects.requireNonNull(this.pipeline).ledger.miss(offsets);
	}

	@Override
	public void lost(SluiceException cause) {
		if (!this.over) {
			this.member = false;
			this.halt.fail(cause);
		}
	}

	@Override
	public JsonMapping mapping() {
		return this.plan.mapping();
	}

	@Override
	public <S> S runState(Object key, Supplier<S> initial) {
		return this.plan.runState(key, initial);
	}

	@Override
	public String runName() {
		return this.plan.runName();
	}

}
