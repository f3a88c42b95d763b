package dev.sluice.flow.internal;

import java.time.Duration;
import java.util.Map;
import java.util.Set;

import dev.sluice.flow.Delivery;
import dev.sluice.flow.spi.Group;
import dev.sluice.flow.spi.Partition;
import org.jspecify.annotations.Nullable;

/**
 * Commits each partition's finished prefix while work goes on: at least once.
 */
final class OffsetCommitter implements Committer {

	private final Ledger ledger;

	private final @Nullable Group group;

	private final long interval;

	private long lastCommit = System.nanoTime();

	OffsetCommitter(Ledger ledger, @Nullable Group group, Duration interval) {
		this.ledger = ledger;
		this.group = group;
		this.interval = interval.toNanos();
	}

	@Override
	public Delivery delivery() {
		return Delivery.AT_LEAST_ONCE;
	}

	@Override
	public long room() {
		return Long.MAX_VALUE;
	}

	@Override
	public void commitIfDue(boolean caughtUp) {
		if (this.group != null && System.nanoTime() - this.lastCommit >= this.interval) {
			this.lastCommit = System.nanoTime();
			this.group.commitLater(this.ledger.committable());
		}
	}

	@Override
	public boolean commit() {
		return this.group == null || this.group.commit(this.ledger.committable());
	}

	@Override
	public boolean isAtomic() {
		return false;
	}

	@Override
	public void abort() {
	}

	@Override
	public Tally kept() {
		return this.ledger.tally();
	}

	@Override
	public Map<Partition, Long> takeOver(Set<Partition> partitions) {
		return Map.of();
	}

}
