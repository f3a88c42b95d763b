package dev.sluice.flow.internal;

import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;

import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

import dev.sluice.flow.OutageException;
import dev.sluice.flow.Plan;
import dev.sluice.flow.SluiceException;

/**
 * Takes a session through an outage, on the run's thread. It keeps trying the first
 * record that failed, and now and then the others too, in case that first one is simply
 * bad.
 */
final class OutageHandler {

	private static final Logger logger = LoggerFactory.getLogger(OutageHandler.class);

	/** How many slices may be read past a bound to find a record that passes. */
	private static final int MOST_EXTRA_SLICES = 32;

	private static final Duration SHORTEST_PROBE_INTERVAL = Duration.ofSeconds(1);

	private final RunScope run;

	private final Plan plan;

	private final Pipeline pipeline;

	private final Evidence evidence;

	private final Verdicts verdicts;

	private State state = State.WORKING;

	private @Nullable Outage outage;

	/** The failures that the next try repeats. */
	private List<Suspect> suspects = List.of();

	private long outageStart;

	private long lastProbe;

	private int probes;

	private int tries;

	private CompletableFuture<?> pause = CompletableFuture.completedFuture(null);

	private int extraSlices;

	OutageHandler(RunScope run, Pipeline pipeline) {
		this.run = run;
		this.plan = run.plan;
		this.pipeline = pipeline;
		this.evidence = pipeline.evidence;
		this.verdicts = new Verdicts(run.plan, run.clock, pipeline.evidence);
	}

	/** Says whether new records may go to the lanes. */
	boolean admitsRecords() {
		return this.state == State.WORKING && !this.evidence.isSuspended();
	}

	/** Says whether the source should be polled for a record to try, room or no room. */
	boolean wantsRecords() {
		return this.extraSlices > 0
				|| (this.state == State.WAITING && this.outage != null && this.outage.lacksRecords());
	}

	/**
	 * Takes the next step, if there is one.
	 * @param supply whether the source has more records
	 * @throws SluiceException if the session cannot go on
	 */
	void advance(Supply supply) {
		if (this.state == State.WORKING && !this.evidence.isWatching()) {
			this.extraSlices = 0;
			endOutage();
			return;
		}
		if (!this.pipeline.lanes.isIdle()) {
			return;
		}
		Runnable next;
		synchronized (this.evidence) {
			next = (needsDecision() && !this.pipeline.inFlight.isBusy()) ? decide(supply) : null;
		}
		if (next != null) {
			next.run();
			this.pipeline.stop.wake();
		}
	}

	private boolean needsDecision() {
		if (!this.evidence.hasSuspects()) {
			this.extraSlices = 0;
		}
		return !admitsRecords() || this.evidence.hasSuspects() || this.outage != null;
	}

	/** Gives what is to be done outside the lock. */
	private @Nullable Runnable decide(Supply supply) {
		return switch (this.state) {
			case WORKING -> judge(supply);
			case WAITING -> this.pause.isDone() ? tryAgain() : null;
			case TRYING_FIRST -> afterTry();
			case CONFIRMING -> afterConfirmation();
		};
	}

	private @Nullable Runnable judge(Supply offered) {
		// Records that never reach the failing site must not put off the verdict for
		// ever.
		Supply supply = (offered != Supply.OPEN_ENDED) ? offered
				: this.verdicts.haveAllWaited() ? Supply.NONE_FOR_NOW : Supply.MORE;
		if (this.evidence.recovered) {
			return confirm();
		}
		boolean suspended = this.evidence.isSuspended();
		if (!suspended && !this.evidence.hasSuspects()) {
			endOutage();
			return null;
		}
		if (!suspended && supply == Supply.MORE && (this.pipeline.hasRoom() || this.extraSlices < MOST_EXTRA_SLICES)) {
			return this.pipeline.hasRoom() ? null : admitExtraSlice();
		}
		if (this.verdicts.convictOutnumbered()) {
			return this.evidence::releaseDecided;
		}
		boolean noMoreEvidence = !suspended || this.evidence.exhausted;
		boolean moreMayCome = !suspended && supply == Supply.NONE_FOR_NOW;
		FailureStreak site = this.verdicts
			.findOutage(noMoreEvidence, (supply == Supply.NONE && !suspended) ? mayGoOnFailing() : 0)
			.orElse(null);
		if (site != null) {
			return declare(Outage.at(site, moreMayCome));
		}
		if (noMoreEvidence && this.verdicts.convictUnproven(moreMayCome)) {
			return this.evidence::releaseDecided;
		}
		return suspended ? resumeAll() : null;
	}

	// A transaction's size or the buffer must not decide whether a record is bad.
	private @Nullable Runnable admitExtraSlice() {
		List<InFlightRecord[]> slice = this.pipeline.inFlight
			.admitBeyondBounds(1L << Math.max(0, this.extraSlices - 1));
		this.extraSlices = Math.max(1, this.extraSlices + slice.size());
		return slice.isEmpty() ? null : () -> this.pipeline.lanes.submit(slice);
	}

	// A run whose limit is below maxBadInARow would otherwise never see an outage.
	private long mayGoOnFailing() {
		return (this.pipeline.inFlight.counts().written() == 0) ? this.pipeline.reader.remaining() : 0;
	}

	private Runnable declare(Outage found) {
		if (found.isWrongSetUp(this.plan)) {
			throw found.asWrongSetUp();
		}
		if (this.outage == null) {
			this.outageStart = found.since();
			this.tries = 0;
			this.probes = 0;
		}
		this.outage = found;
		this.lastProbe = this.run.clock.nanoTime();
		found.site().inOutage = true;
		OutageException failure = found.asException(this.plan);
		if (found.site().equals(this.evidence.stepSite(Evidence.TRANSACTION))) {
			// Only a new transaction can show whether these records are still refused.
			this.run.redo.forgetRefused();
			throw failure;
		}
		if (this.run.outage == null && !this.plan.bounded()) {
			logger.warn("{}: {}", this.plan.name(), failure.getMessage());
		}
		this.run.outage = failure;
		awaitNextTry();
		return this::closeTransaction;
	}

	private void awaitNextTry() {
		if (this.plan.bounded() && this.run.clock.hasPassed(this.plan.outageTimeout(), this.outageStart)) {
			throw Objects.requireNonNull(this.run.outage);
		}
		this.suspects = this.evidence.setAllAside();
		this.evidence.suspend();
		this.state = State.WAITING;
		this.pause = this.pipeline.stop.delay(BackOff.OUTAGE.after(this.tries++)).thenRun(this.pipeline.stop::wake);
	}

	// A stream may wait for hours, and an open transaction would hold up its readers.
	private void closeTransaction() {
		Checkpointer checkpointer = this.pipeline.checkpointer;
		if (!this.plan.bounded() && checkpointer.isTransactional()) {
			if (!this.pipeline.inFlight.hasWritesPastOffsets()) {
				checkpointer.commit();
			}
			else if (this.run.source.isResumable()) {
				throw Objects.requireNonNull(this.run.outage);
			}
		}
	}

	private boolean hasNewRecords() {
		return wantsRecords() && this.pipeline.poller.waiting() > 0;
	}

	private Runnable tryAgain() {
		Duration interval = Collections.max(List.of(this.plan.outageTimeout(), SHORTEST_PROBE_INTERVAL))
			.multipliedBy(Math.min(this.probes + 1, 4));
		if (hasNewRecords() || (!this.plan.bounded() && this.run.clock.hasPassed(interval, this.lastProbe))) {
			this.probes++;
			return resumeAll();
		}
		return restart(State.TRYING_FIRST, this.evidence.backlog.take(this.suspects.subList(0, 1)));
	}

	private @Nullable Runnable afterTry() {
		if (this.evidence.hasSuspects()) {
			awaitNextTry();
			return null;
		}
		endOutage();
		return resumeAll();
	}

	/** Tries the suspects again after another record has passed. Rows go first, alone. */
	private Runnable confirm() {
		// A try that began after that success may be the first of a new outage.
		List<Suspect> overtaken = this.evidence.sites.stream()
			.filter((site) -> site.suspects.size() < this.plan.policy().maxBadInARow())
			.flatMap((site) -> site.suspects.stream().filter((suspect) -> suspect.lastAttempt() < site.recoveredAt))
			.toList();
		this.suspects = this.evidence.setAllAside().stream().filter((suspect) -> suspect.write() != null).toList();
		for (Suspect suspect : overtaken) {
			if (suspect.write() != null) {
				suspect.write().overtaken = true;
			}
			else {
				suspect.record().retry = new RetryState(this.run.clock.nanoTime(), suspect.firstAttempt(), true);
			}
		}
		this.evidence.sites.forEach((site) -> site.inOutage = false);
		return restart(State.CONFIRMING, this.evidence.backlog.take(this.suspects));
	}

	private Runnable afterConfirmation() {
		boolean allStillFail = this.suspects.stream().allMatch(this::isStillSuspect);
		for (RowWrite overtaker : this.evidence.overtakers) {
			if (allStillFail) {
				overtaker.record.parkedHolds--;
				overtaker.record.release();
			}
			else {
				// An earlier row has been written after it, so it must be the last again.
				this.evidence.backlog.add(overtaker);
			}
		}
		this.evidence.overtakers.clear();
		this.state = State.WORKING;
		return this.evidence.isSuspended() ? this.pipeline.stop::wake : resumeAll();
	}

	private boolean isStillSuspect(Suspect before) {
		RowWrite write = Objects.requireNonNull(before.write());
		return write.destination.streak.suspects.stream().anyMatch((now) -> now.record().equals(before.record()));
	}

	private Runnable resumeAll() {
		this.pipeline.poller.forgetLastPoll();
		this.extraSlices = 0;
		return restart(State.WORKING, this.evidence.backlog.takeAll());
	}

	private Runnable restart(State next, Backlog.Work work) {
		this.state = next;
		this.evidence.resume();
		return () -> work.restart(this.pipeline.lanes);
	}

	private void endOutage() {
		Outage over = this.outage;
		if (over != null) {
			over.site().inOutage = false;
			this.outage = null;
			this.run.outage = null;
			logger.info("{}: the outage at {} is over", this.plan.name(), over.site().site);
		}
	}

	/**
	 * Leaves unfinished all that waits for a verdict, once nothing else is at work. The
	 * records will be read again.
	 */
	void abandonUndecided() {
		if ((this.state == State.WORKING && !this.evidence.isWatching()) || !this.pipeline.lanes.isIdle()) {
			return;
		}
		synchronized (this.evidence) {
			if (!this.pipeline.inFlight.isBusy()) {
				this.evidence.setAllAside();
				this.evidence.overtakers.forEach(this.evidence.backlog::add);
				this.evidence.overtakers.clear();
				this.evidence.backlog.takeAll().abandon();
				this.evidence.resume();
				this.state = State.WORKING;
			}
		}
	}

	/** Whether the source has more records. */
	enum Supply {

		MORE,

		/** More may come, at any time or never. */
		OPEN_ENDED,

		NONE_FOR_NOW, NONE

	}

	private enum State {

		/** Records flow. If there are suspects, they are the evidence. */
		WORKING,

		/** All work is set aside until the next try. */
		WAITING,

		/** The first record that failed is being tried alone. */
		TRYING_FIRST,

		/** Rejected rows are being written again, because a later row has passed. */
		CONFIRMING

	}

}
