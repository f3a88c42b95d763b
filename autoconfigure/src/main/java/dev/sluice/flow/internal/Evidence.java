package dev.sluice.flow.internal;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;

import org.jspecify.annotations.Nullable;

import dev.sluice.flow.Plan;

/**
 * Compares each failure with what happens to other records at the same site. A failure is
 * a {@link Suspect} until a later record passes there, which makes it a bad record. Where
 * it takes more than that to tell, this <em>suspends</em> the work: lanes and writers
 * hand everything back, and the {@link OutageHandler} decides.
 * <p>
 * Clients' threads call this class too, so nothing that may block runs under its lock.
 */
final class Evidence {

	static final int DECODING = 0;

	/** The site of the refusals that cost a transaction. */
	static final int TRANSACTION = 1;

	/** Trying others ends early, after so many, if each try takes long. */
	private static final int FEWEST_PROBES = 4;

	private static final Duration SHORTEST_PROBING = Duration.ofSeconds(5);

	private final Plan plan;

	private final RunClock clock;

	private final StopSignal stop;

	private final BadRecordHandler badRecords;

	private final Map<String, Integer> inherited;

	private final List<FailureStreak> stepSites = new ArrayList<>();

	final List<FailureStreak> sites = new ArrayList<>();

	final Backlog backlog = new Backlog();

	/** Rows that were written past a suspect, which may yet turn out to be writable. */
	final List<RowWrite> overtakers = new ArrayList<>();

	final Quarantine quarantine;

	/** Whether a record has passed where there seemed to be an outage. */
	boolean recovered;

	/** Whether waiting for more evidence would take too much time or memory. */
	boolean exhausted;

	private volatile boolean watching;

	private volatile boolean suspended;

	Evidence(Plan plan, RunClock clock, StopSignal stop, BadRecordHandler badRecords, boolean byKey,
			Map<String, Integer> inherited) {
		this.plan = plan;
		this.clock = clock;
		this.stop = stop;
		this.badRecords = badRecords;
		this.inherited = inherited;
		this.quarantine = new Quarantine(byKey);
		this.watching = !inherited.isEmpty();
		addStepSite("the source's decoder");
		addStepSite("the transaction");
	}

	/**
	 * Gives a step its bit in {@link Attempt#passedSites}. Any past the last bit share
	 * it.
	 */
	int addStepSite(String site) {
		if (this.stepSites.size() < Long.SIZE) {
			this.stepSites.add(addWriteSite(site));
		}
		return this.stepSites.size() - 1;
	}

	FailureStreak addWriteSite(String site) {
		FailureStreak streak = new FailureStreak(site, this.inherited.getOrDefault(site, 0),
				this.plan.policy().maxBadInARow());
		this.sites.add(streak);
		return streak;
	}

	FailureStreak stepSite(int site) {
		return this.stepSites.get(site);
	}

	/** Says whether a success has to be reported. While nothing fails, none has. */
	boolean isWatching() {
		return this.watching;
	}

	boolean isSuspended() {
		return this.suspended;
	}

	/**
	 * Notes which tries have passed, for failures that are reported after later
	 * successes.
	 */
	void noteConcurrentPasses(Attempt attempt, long passedSites) {
		for (long left = passedSites; left != 0; left &= left - 1) {
			FailureStreak streak = stepSite(Long.numberOfTrailingZeros(left));
			streak.lastPassed.accumulateAndGet(attempt.number, Math::max);
			streak.ahead.passed(attempt.number);
		}
	}

	/** Says whether a failure at this site is only a probe, which is not worth a wait. */
	synchronized boolean isProbing(int site) {
		return this.suspended || stepSite(site).looksLikeAnOutage();
	}

	/**
	 * Notes that a record has failed twice as in an outage, with no success in between.
	 * The next success then marks the end of that outage, and convicts no suspect.
	 */
	synchronized void waitingOut(FailureStreak streak) {
		streak.waitedOut = true;
		this.watching = true;
	}

	/** Takes over a try that has succeeded. */
	void passed(Attempt attempt) {
		boolean held;
		synchronized (this) {
			notePasses(attempt, attempt.passedSites);
			held = attempt.firstWrite != null && this.quarantine.blocks(attempt.record);
			if (held) {
				this.quarantine.add(attempt.record, attempt, null);
			}
		}
		if (!held) {
			RowWrites.startAll(attempt, this.badRecords.needsRecords());
		}
		releaseDecided();
	}

	/** Notes the sites that a try has passed before its end. */
	void passedSoFar(Attempt attempt) {
		synchronized (this) {
			notePasses(attempt, attempt.passedSites);
		}
		releaseDecided();
	}

	/** Takes over a record that has had all of its tries. */
	void failed(Attempt attempt, Suspect suspect) {
		if (!this.watching && suspect.suspicion() == Suspicion.BAD_RECORD) {
			this.badRecords.recordFailed(attempt.record, suspect.cause());
			return;
		}
		boolean held = true;
		synchronized (this) {
			notePasses(attempt, attempt.passedSites & ~(1L << attempt.site));
			if (suspect.suspicion() != Suspicion.BAD_RECORD) {
				this.quarantine.addSuspect(attempt.record);
				add(stepSite(attempt.site), suspect);
			}
			else if (this.quarantine.blocks(attempt.record)) {
				this.quarantine.add(attempt.record, null, suspect.cause());
			}
			else {
				held = false;
			}
		}
		if (!held) {
			this.badRecords.recordFailed(attempt.record, suspect.cause());
		}
		releaseDecided();
	}

	/** Sets a record aside untried. All later records must then be set aside too. */
	synchronized void postpone(InFlightRecord record) {
		record.parkedHolds = record.isBegun() ? 1 : 0;
		this.backlog.add(record);
		suspend();
	}

	synchronized void written(RowWrite write) {
		FailureStreak streak = write.destination.streak;
		notePass(streak, Long.MAX_VALUE);
		if (streak.cancelsWrites && this.recovered && !streak.suspects.isEmpty() && !write.destination.transactional) {
			write.record.parkedHolds++;
			this.overtakers.add(write);
		}
		else {
			write.record.release();
		}
		refresh();
	}

	synchronized void rejected(RowWrite write, Throwable cause, Suspicion suspicion) {
		write.record.parkedHolds++;
		// A destination reports an outage only after it has waited for the timeout.
		long since = this.clock.nanoTime() - (suspicion.isWaitedOut() ? this.plan.outageTimeout().toNanos() : 0);
		Suspicion known = (write.overtaken && suspicion.needsProof()) ? Suspicion.UNKNOWN : suspicion;
		add(write.destination.streak, new Suspect(write.record, write, cause, known, since, 0, 0));
		refresh();
	}

	synchronized void cancelled(RowWrite write) {
		write.record.parkedHolds++;
		this.backlog.add(write);
		this.stop.wake();
	}

	private void notePasses(Attempt attempt, long passedSites) {
		for (long left = passedSites; left != 0; left &= left - 1) {
			notePass(stepSite(Long.numberOfTrailingZeros(left)), attempt.number);
		}
	}

	private void notePass(FailureStreak streak, long attempt) {
		streak.unproven = 0;
		if (streak.suspects.isEmpty()) {
			streak.inOutage = false;
			streak.waitedOut = false;
		}
		else if (streak.hasCertainOutage()) {
			return;
		}
		else if (!streak.looksLikeAnOutage() && !streak.waitedOut) {
			streak.removeBefore(attempt).forEach(this::convict);
		}
		else if (streak.suspects.stream().allMatch((suspect) -> suspect.lastAttempt() < attempt)) {
			// The outage may have ended just now, so the suspects get another try.
			this.recovered = true;
			streak.recoveredAt = Math.max(streak.recoveredAt, attempt);
			streak.cancelsWrites = true;
			suspend();
		}
	}

	private void add(FailureStreak streak, Suspect suspect) {
		streak.add(suspect, this.clock.nanoTime());
		this.watching = true;
		boolean probedLongEnough = streak.needingProof() >= FEWEST_PROBES && this.clock
			.hasPassed(Collections.max(List.of(this.plan.outageTimeout(), SHORTEST_PROBING)), streak.firstSuspectTime);
		if (probedLongEnough || streak.hasCertainOutage()
				|| streak.suspects.size() >= this.plan.policy().maxBadInARow()) {
			this.exhausted |= probedLongEnough;
			streak.cancelsWrites = true;
			suspend();
		}
	}

	/** Calls a suspect a bad record. Call {@link #releaseDecided()} afterwards. */
	void convict(Suspect suspect) {
		RowWrite write = suspect.write();
		if (write != null) {
			write.record.parkedHolds--;
			this.badRecords.rowRefused(write, suspect.cause());
		}
		else {
			this.quarantine.convict(suspect);
		}
	}

	/** Lets the records go on whose turn has come. The caller must not hold the lock. */
	void releaseDecided() {
		for (Quarantine.Entry entry = nextDecided(null); entry != null; entry = nextDecided(entry)) {
			if (!this.stop.allows(entry.record.sequence)) {
				entry.record.abandon();
			}
			else if (entry.passed != null) {
				RowWrites.startAll(entry.passed, this.badRecords.needsRecords());
			}
			else {
				this.badRecords.recordFailed(entry.record, Objects.requireNonNull(entry.cause));
			}
		}
	}

	private synchronized Quarantine.@Nullable Entry nextDecided(Quarantine.@Nullable Entry previous) {
		Quarantine.Entry next = this.quarantine.next(previous);
		if (next == null) {
			if (this.quarantine.bytes() > this.plan.bufferBytes()) {
				this.exhausted = true;
				suspend();
			}
			refresh();
		}
		return next;
	}

	void suspend() {
		this.suspended = true;
		this.watching = true;
		this.stop.wake();
	}

	/** Lets lanes and writers work again. Nothing may be at work when this is called. */
	void resume() {
		this.suspended = false;
		this.recovered = false;
		this.exhausted = false;
		for (FailureStreak streak : this.sites) {
			streak.cancelsWrites = false;
			streak.hasUnfinishedRetries = false;
			streak.waitedOut = false;
			streak.recoveredAt = 0;
			streak.ahead.clear();
		}
		refresh();
	}

	boolean hasSuspects() {
		for (FailureStreak streak : this.sites) {
			if (!streak.suspects.isEmpty()) {
				return true;
			}
		}
		return false;
	}

	private void refresh() {
		this.watching = this.suspended || !this.quarantine.isEmpty()
				|| this.sites.stream().anyMatch(FailureStreak::isActive);
		if (this.suspended || hasSuspects()) {
			this.stop.wake();
		}
	}

	/**
	 * Moves the suspects and all that waits behind them to the backlog, to be tried anew.
	 * @return the suspects, rows first, each in the order of reading
	 */
	List<Suspect> setAllAside() {
		List<Suspect> suspects = this.sites.stream()
			.flatMap((streak) -> streak.suspects.stream())
			.sorted(Comparator.<Suspect, Boolean>comparing((suspect) -> suspect.write() == null)
				.thenComparingLong((suspect) -> suspect.record().sequence))
			.toList();
		this.sites.forEach((streak) -> streak.removeBefore(Long.MAX_VALUE));
		suspects.stream().map(Suspect::write).filter(Objects::nonNull).forEach(this.backlog::add);
		for (InFlightRecord record : this.quarantine.removeAll()) {
			record.retry = null;
			this.backlog.add(record);
		}
		return suspects;
	}

	/** Gives each site's bad records since its last success, for the next run. */
	synchronized Map<String, Integer> unprovenStreaks() {
		return this.sites.stream()
			.filter((streak) -> streak.unproven > 0)
			.collect(Collectors.toMap((streak) -> streak.site, (streak) -> streak.unproven, Math::max));
	}

}
