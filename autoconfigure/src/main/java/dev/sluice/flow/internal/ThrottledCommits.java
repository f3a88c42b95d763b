package dev.sluice.flow.internal;

import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.Lock;

import dev.sluice.flow.SluiceException;

/**
 * Commits a transaction whose other records still wait for a throttle, so that it does
 * not time out. The lanes start no write meanwhile, so the transaction still holds
 * exactly the rows of its positions.
 */
final class ThrottledCommits {

	/** How long the run's thread waits for the writes that are under way. */
	private static final Duration PATIENCE = Duration.ofSeconds(2);

	private static final Duration RETRY = Duration.ofMillis(500);

	private final Pipeline pipeline;

	private final Lock noWrites;

	private long lastTry = System.nanoTime();

	ThrottledCommits(Pipeline pipeline, Lock noWrites) {
		this.pipeline = pipeline;
		this.noWrites = noWrites;
	}

	void commitIfDue() {
		CheckpointSchedule schedule = this.pipeline.checkpointer.schedule;
		if (System.nanoTime() - this.lastTry < RETRY.toNanos() || !schedule.isOld()
				|| !this.pipeline.throttles.haveDelayedSince(this.lastTry)) {
			return;
		}
		// If keys have overtaken each other, it commits when its records are finished.
		schedule.close();
		try {
			if (this.noWrites.tryLock(PATIENCE.toNanos(), TimeUnit.NANOSECONDS)) {
				try {
					if (awaitWrites() && this.pipeline.checkpointer.commit()) {
						schedule.carryOver(this.pipeline.inFlight.unsettled());
					}
				}
				finally {
					this.noWrites.unlock();
				}
			}
		}
		catch (InterruptedException ex) {
			throw new SluiceException("The run's thread was interrupted", ex);
		}
		this.lastTry = System.nanoTime();
	}

	/** Waits for the open writes, and says whether the transaction can then commit. */
	private boolean awaitWrites() {
		InFlightRecords inFlight = this.pipeline.inFlight;
		long start = System.nanoTime();
		while (!this.pipeline.evidence.isWatching() && !this.pipeline.stop.hasCutoff()
				&& System.nanoTime() - start < PATIENCE.toNanos()) {
			if (!inFlight.hasOpenWrites()) {
				inFlight.collect();
				return !inFlight.hasWritesPastOffsets();
			}
			this.pipeline.participants.flushWriters();
			this.pipeline.stop.awaitEvent(Duration.ofMillis(1));
		}
		return false;
	}

}
