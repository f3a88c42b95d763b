package dev.sluice.flow.internal;

import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

import dev.sluice.flow.Delivery;
import dev.sluice.flow.spi.Group;
import dev.sluice.flow.spi.Partition;
import dev.sluice.flow.spi.RecentCommits;
import dev.sluice.flow.spi.Transaction;
import dev.sluice.flow.spi.Writer;
import org.jspecify.annotations.Nullable;

/**
 * Commits destinations' transactions. It lets the lanes run empty first, so that a
 * transaction holds exactly the rows of the offsets that go with it.
 */
final class TransactionCommitter implements Committer {

	private static final long FIRST_STREAM_BATCH = 100;

	private static final long CAUGHT_UP_INTERVAL = Duration.ofMillis(100).toNanos();

	private final Ledger ledger;

	private final Halt halt;

	private final @Nullable Group group;

	/** In the order of committing. Only the last may hold the offsets. */
	private final List<Transaction> transactions;

	private final Transaction last;

	private final Delivery delivery;

	private final long batchSize;

	/** How long a stream's transaction stays open. */
	private final long interval;

	private long batch;

	private long firstRecord;

	private long begun = System.nanoTime();

	private boolean closing;

	private final RecentCommits recent = new RecentCommits();

	private Tally kept = Tally.ZERO;

	TransactionCommitter(Ledger ledger, Writers writers, Halt halt, Duration interval) {
		this.halt = halt;
		this.ledger = ledger;
		this.group = writers.group();
		this.transactions = writers.transactions().stream().sorted(Comparator.comparing(Transaction::offsets)).toList();
		this.last = this.transactions.get(this.transactions.size() - 1);
		this.batchSize = this.transactions.stream().mapToLong(Transaction::batchSize).min().orElseThrow();
		this.interval = writers.bounded() ? Long.MAX_VALUE : interval.toNanos();
		this.batch = writers.bounded() ? this.batchSize : Math.min(this.batchSize, FIRST_STREAM_BATCH);
		List<@Nullable Transaction> ofRows = writers.ofRows().stream().map(Writer::transaction).toList();
		if (this.last.offsets() != Transaction.Offsets.NONE && ofRows.stream().allMatch(this.last::equals)) {
			this.delivery = Delivery.EXACTLY_ONCE;
		}
		else {
			this.delivery = ofRows.stream().allMatch(Objects::nonNull) ? Delivery.ATOMIC_WRITES
					: Delivery.AT_LEAST_ONCE;
		}
	}

	@Override
	public Delivery delivery() {
		return this.delivery;
	}

	@Override
	public long room() {
		return this.closing ? 0 : this.batch - size();
	}

	private long size() {
		return this.ledger.admitted() - this.firstRecord;
	}

	@Override
	public void commitIfDue(boolean caughtUp) {
		long age = System.nanoTime() - this.begun;
		boolean stream = this.interval != Long.MAX_VALUE;
		this.closing |= room() == 0 || age >= this.interval
				|| (stream && caughtUp && this.ledger.isSettled() && age >= CAUGHT_UP_INTERVAL);
		if (this.closing && this.ledger.isSettled()) {
			if (stream && (size() == this.batch || age > this.interval)) {
				// Slow steps must not fill a transaction with more than they can finish
				// in time.
				double factor = Math.min(8, (double) this.interval / Math.max(age, 1));
				this.batch = Math.min(this.batchSize, Math.max(FIRST_STREAM_BATCH, (long) (size() * factor)));
			}
			commit();
		}
	}

	@Override
	public boolean commit() {
		if (this.halt.hasCut()) {
			// A record failed or was given up, so the session is about to abort.
			return false;
		}
		Map<Partition, Long> offsets = this.ledger.committable();
		Map<Partition, Long> moved = this.recent.due(offsets);
		boolean holdsOffsets = this.last.offsets() != Transaction.Offsets.NONE;
		for (Transaction transaction : this.transactions) {
			transaction.commit((holdsOffsets && transaction.equals(this.last)) ? moved : Map.of());
		}
		this.recent.note(moved);
		this.kept = this.ledger.tally();
		this.firstRecord = this.ledger.admitted();
		this.begun = System.nanoTime();
		this.closing = false;
		if (this.group == null) {
			return true;
		}
		if (this.last.offsets() == Transaction.Offsets.GROUP) {
			this.group.committed(moved);
			return true;
		}
		return this.group.commit(offsets);
	}

	@Override
	public boolean isAtomic() {
		return true;
	}

	@Override
	public void abort() {
		this.transactions.forEach(Transaction::abort);
	}

	@Override
	public Tally kept() {
		return this.kept;
	}

	@Override
	public Map<Partition, Long> takeOver(Set<Partition> partitions) {
		Map<Partition, Long> stored = Map.of();
		for (Transaction transaction : this.transactions) {
			stored = transaction.takeOver(partitions);
		}
		this.recent.forgetAll();
		return stored;
	}

}
