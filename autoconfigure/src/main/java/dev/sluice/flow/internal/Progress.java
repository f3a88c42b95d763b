package dev.sluice.flow.internal;

import java.time.Duration;
import java.time.Instant;
import java.util.OptionalLong;

import dev.sluice.flow.BadRecordException;
import dev.sluice.flow.Delivery;
import dev.sluice.flow.Origin;
import dev.sluice.flow.RunResult;
import dev.sluice.flow.RunStatus;
import dev.sluice.flow.SluiceException;
import dev.sluice.flow.spi.Group;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A run's counts over all its sessions. The polling thread writes them, and any thread
 * reads the latest snapshot.
 */
final class Progress {

	private static final Logger logger = LoggerFactory.getLogger(Progress.class);

	private static final long INTERVAL = Duration.ofMillis(100).toNanos();

	/** How long a new session may take to learn its lag. */
	private static final long SETTLING = Duration.ofSeconds(10).toNanos();

	private final boolean bounded;

	private final long start = System.nanoTime();

	private long lastUpdate = this.start - INTERVAL;

	private @Nullable Origin lastOldest;

	private Tally before = Tally.ZERO;

	private volatile Snapshot latest = new Snapshot(Tally.ZERO, 0, OptionalLong.empty(), 0, null, Instant.now(),
			Delivery.AT_LEAST_ONCE);

	private volatile @Nullable Duration duration;

	Progress(boolean bounded) {
		this.bounded = bounded;
	}

	/** The records that earlier sessions dealt with for good. */
	long readBefore() {
		return this.before.read();
	}

	void update(Pipeline open) {
		if (System.nanoTime() - this.lastUpdate < INTERVAL) {
			return;
		}
		this.lastUpdate = System.nanoTime();
		Tally session = open.ledger.tally();
		Tally all = this.before.plus(session);
		long inFlight = open.ledger.taken() - session.read();
		OptionalLong unread = open.reader.unread();
		long lag = unread.orElse(0) + inFlight;
		Origin oldest = open.ledger.oldestUnfinished();
		Snapshot last = this.latest;
		boolean moved = (oldest != null) ? !oldest.equals(this.lastOldest)
				: ((lag == 0 && (this.lastOldest == null || System.nanoTime() - open.opened > SETTLING))
						|| all.read() != last.tally().read());
		// Kept over sessions, because meeting the same record again is no progress.
		this.lastOldest = (oldest != null || moved) ? oldest : this.lastOldest;
		this.latest = new Snapshot(all, lag,
				(this.bounded && unread.isPresent()) ? OptionalLong.of(all.read() + lag) : OptionalLong.empty(),
				inFlight, oldest, moved ? Instant.now() : last.moved(), open.committer.delivery());
	}

	/**
	 * Takes in a session that has ended.
	 * @param unreachable whether asking the group what remains would only wait in vain
	 */
	void close(Pipeline open, boolean unreachable) {
		Snapshot last = this.latest;
		Group group = open.reader.group();
		long remaining = (group != null) ? last.lag() : 0;
		if (group != null && !unreachable) {
			try {
				remaining = group.remaining();
			}
			catch (SluiceException ex) {
				logger.warn("{}: what remains to read is an estimate: {}", open.writers.runName(), ex.getMessage());
			}
		}
		this.before = this.before.plus(open.committer.kept());
		this.latest = new Snapshot(this.before, remaining, last.expected(), 0, null, last.moved(),
				open.committer.delivery());
	}

	void stopClock() {
		this.duration = Duration.ofNanos(System.nanoTime() - this.start);
	}

	RunStatus status(RunStatus.State state, @Nullable SluiceException failure) {
		Snapshot now = this.latest;
		Duration total = this.duration;
		RunResult result = now.tally()
			.toResult(now.lag(), now.delivery(),
					(total != null) ? total : Duration.ofNanos(System.nanoTime() - this.start));
		Origin oldest = (failure instanceof BadRecordException bad) ? bad.origin() : now.oldest();
		return new RunStatus(state, result, now.expected(), now.inFlight(), oldest, now.moved(), failure);
	}

	private record Snapshot(Tally tally, long lag, OptionalLong expected, long inFlight, @Nullable Origin oldest,
			Instant moved, Delivery delivery) {

	}

}
