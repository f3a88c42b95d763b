package dev.sluice.flow.internal;

import java.time.Duration;
import java.time.Instant;
import java.util.OptionalLong;

import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

import dev.sluice.flow.BadRecordException;
import dev.sluice.flow.Delivery;
import dev.sluice.flow.Origin;
import dev.sluice.flow.Plan;
import dev.sluice.flow.RunResult;
import dev.sluice.flow.RunStatus;
import dev.sluice.flow.SluiceException;

/**
 * A run's counts over all its sessions. The run's thread writes them, and any thread
 * reads the latest snapshot.
 */
final class RunProgress {

	private static final Logger logger = LoggerFactory.getLogger(RunProgress.class);

	private static final long INTERVAL = Duration.ofMillis(100).toNanos();

	/** How long a new session may take to learn its lag. */
	private static final long SETTLING = Duration.ofSeconds(10).toNanos();

	private final Plan plan;

	private final long start = System.nanoTime();

	private long lastUpdate = this.start - INTERVAL;

	private @Nullable Origin lastOldest;

	private RecordCounts earlierSessions = RecordCounts.ZERO;

	private volatile Snapshot latest = new Snapshot(RecordCounts.ZERO, 0, OptionalLong.empty(), 0, null, Instant.now(),
			Delivery.AT_LEAST_ONCE);

	private volatile @Nullable Duration duration;

	RunProgress(Plan plan) {
		this.plan = plan;
	}

	/** Gives the counts of what earlier sessions dealt with for good. */
	RecordCounts earlierSessions() {
		return this.earlierSessions;
	}

	void update(Pipeline pipeline) {
		if (System.nanoTime() - this.lastUpdate < INTERVAL) {
			return;
		}
		this.lastUpdate = System.nanoTime();
		RecordCounts session = pipeline.inFlight.counts();
		RecordCounts all = this.earlierSessions.plus(session);
		long inFlight = pipeline.inFlight.taken() - session.read();
		OptionalLong unread = pipeline.reader.unread();
		long lag = unread.orElse(0) + inFlight;
		Origin oldest = pipeline.inFlight.oldestUnfinished();
		Snapshot last = this.latest;
		boolean moved = (oldest != null) ? !oldest.equals(this.lastOldest)
				: ((lag == 0 && (this.lastOldest == null || System.nanoTime() - pipeline.opened > SETTLING))
						|| all.read() != last.counts().read());
		// It is kept over sessions, because meeting the same record again is no progress.
		this.lastOldest = (oldest != null || moved) ? oldest : this.lastOldest;
		this.latest = new Snapshot(all, lag,
				(this.plan.bounded() && unread.isPresent()) ? OptionalLong.of(all.read() + lag) : OptionalLong.empty(),
				inFlight, oldest, moved ? Instant.now() : last.moved(), pipeline.delivery);
	}

	/**
	 * Takes in a session that has ended.
	 * @param askWhatRemains false if asking the source would only waste time
	 */
	void sessionEnded(Pipeline pipeline, boolean askWhatRemains) {
		Snapshot last = this.latest;
		long remaining = (pipeline.reader.groupId() != null) ? last.lag() : 0;
		if (askWhatRemains) {
			try {
				remaining = pipeline.reader.remaining();
			}
			catch (SluiceException ex) {
				logger.warn("{}: what remains to read is an estimate: {}", this.plan.name(), ex.getMessage());
			}
		}
		this.earlierSessions = this.earlierSessions.plus(pipeline.checkpointer.kept());
		this.latest = new Snapshot(this.earlierSessions, remaining, last.expected(), 0, null, last.moved(),
				pipeline.delivery);
	}

	void stopClock() {
		this.duration = Duration.ofNanos(System.nanoTime() - this.start);
	}

	RunStatus status(RunStatus.State state, @Nullable SluiceException failure) {
		Snapshot now = this.latest;
		Duration total = this.duration;
		RunResult result = now.counts()
			.toResult(now.lag(), now.delivery(),
					(total != null) ? total : Duration.ofNanos(System.nanoTime() - this.start));
		Origin oldest = (failure instanceof BadRecordException bad) ? bad.origin() : now.oldest();
		return new RunStatus(state, result, now.expected(), now.inFlight(), oldest, now.moved(), failure);
	}

	private record Snapshot(RecordCounts counts, long lag, OptionalLong expected, long inFlight,
			@Nullable Origin oldest, Instant moved, Delivery delivery) {
	}

}
