package dev.sluice.flow.internal;

import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;

import org.jspecify.annotations.Nullable;

import dev.sluice.flow.SluiceException;
import dev.sluice.flow.spi.Checkpoint;
import dev.sluice.flow.spi.CommitDeferredException;
import dev.sluice.flow.spi.Partition;
import dev.sluice.flow.spi.Position;
import dev.sluice.flow.spi.PositionStore;
import dev.sluice.flow.spi.Reader;
import dev.sluice.flow.spi.StoredPositions;
import dev.sluice.flow.spi.Transaction;

/**
 * Commits transactions and positions for the finished records. The run's thread calls it.
 */
final class Checkpointer {

	private final RunScope run;

	private final Reader<Object, Object> reader;

	private final Participants participants;

	private final InFlightRecords inFlight;

	private final StopSignal stop;

	private final Positions positions;

	/** In the order of committing. The one that holds the positions is the last. */
	private final List<Transaction> transactions;

	private final @Nullable PositionStore store;

	/** In a dry run, where a real run would have kept the positions. */
	private final @Nullable StoredPositions storeOfRealRun;

	/** What the store has been given since the partitions were last restored. */
	private final Map<Partition, Position> stored;

	private final Set<Partition> restored;

	final CheckpointSchedule schedule;

	private RecordCounts committed = RecordCounts.ZERO;

	Checkpointer(RunScope run, Reader<Object, Object> reader, OpenConnectors connectors, InFlightRecords inFlight,
			StopSignal stop) {
		this.run = run;
		this.reader = reader;
		this.participants = connectors.participants;
		this.stored = connectors.stored;
		this.restored = connectors.restored;
		this.inFlight = inFlight;
		this.stop = stop;
		this.positions = new Positions(reader);
		this.transactions = this.participants.transactions()
			.stream()
			.sorted(Comparator.comparingLong(this::rankOf))
			.toList();
		this.store = this.transactions.isEmpty() ? null : storeOf(this.transactions.get(this.transactions.size() - 1));
		this.storeOfRealRun = run.plan.isDryRun() ? PlanDestinations.storedPositions(run.plan, reader) : null;
		this.schedule = new CheckpointSchedule(run, inFlight, this.transactions);
	}

	private @Nullable PositionStore storeOf(Transaction transaction) {
		return keepsPositions() ? transaction.positions() : null;
	}

	private boolean keepsPositions() {
		return this.reader.groupId() != null && !this.run.plan.isDryRun();
	}

	boolean storesPositions() {
		return this.store != null || this.storeOfRealRun != null;
	}

	private long rankOf(Transaction transaction) {
		PositionStore candidate = storeOf(transaction);
		return (candidate != null) ? candidate.rank() : Long.MIN_VALUE;
	}

	/** Says whether there are transactions, so that a failure undoes earlier work too. */
	boolean isTransactional() {
		return !this.transactions.isEmpty();
	}

	/** Gives the transaction that holds the positions, if any does. */
	@Nullable Transaction holder() {
		return (this.store != null) ? this.transactions.get(this.transactions.size() - 1) : null;
	}

	/** Aborts dead instances' transactions, and loads the positions of partitions. */
	Map<Partition, Position> restore(Set<Partition> partitions) {
		this.transactions.forEach(Transaction::recover);
		this.stored.keySet().removeAll(partitions);
		this.restored.addAll(partitions);
		this.positions.forget();
		if (this.store != null) {
			return this.store.load(partitions);
		}
		Map<Partition, Position> own = new HashMap<>(
				(this.storeOfRealRun != null) ? this.storeOfRealRun.read(partitions) : Map.of());
		own.putAll(this.run.committed);
		own.keySet().retainAll(partitions);
		return own;
	}

	/** Leaves partitions out of later checkpoints. */
	void release(Set<Partition> partitions) {
		for (Partition partition : partitions) {
			this.inFlight.release(partition);
			this.stored.remove(partition);
			this.restored.remove(partition);
		}
	}

	/**
	 * Commits if it is time. Without transactions that happens while work goes on.
	 * Otherwise the lanes run empty first, so that a transaction holds exactly the rows
	 * of its positions.
	 */
	void commitIfDue(boolean caughtUp) {
		if (!this.schedule.isDue(caughtUp)) {
			return;
		}
		if (!isTransactional()) {
			this.participants.flushSteps();
			commit(false);
		}
		else if (this.inFlight.isSettled()) {
			this.schedule.adaptSize();
			commit();
		}
	}

	/**
	 * Commits all finished work, and waits for that.
	 * @return false if it must be tried again after the reader has been kept alive
	 */
	boolean commit() {
		return commit(true);
	}

	private boolean commit(boolean mustWait) {
		if (this.stop.forbidsCommit() || (isTransactional() && this.stop.hasCutoff())) {
			// A record has failed or was given up, so the session is about to abort.
			return false;
		}
		RecordCounts counts = this.inFlight.counts();
		Checkpoint checkpoint = this.positions.checkpointAt(this.inFlight.committable(), mustWait);
		try {
			return commit(checkpoint, counts);
		}
		catch (CommitDeferredException ex) {
			return false;
		}
		catch (RuntimeException | Error ex) {
			this.stop.failWithoutCommit(ex);
			throw ex;
		}
	}

	private boolean commit(Checkpoint checkpoint, RecordCounts counts) {
		this.participants.prepare(checkpoint);
		for (Transaction transaction : this.transactions) {
			if (this.store != null && transaction.equals(holder())) {
				storeChanged(this.store, checkpoint);
			}
			transaction.commit(checkpoint);
		}
		if (counts.read() > this.committed.read()) {
			this.run.redo.committed();
			this.run.earlierOutage = null;
		}
		this.committed = counts;
		this.schedule.restart();
		if (!keepsPositions()) {
			this.run.committed.putAll(checkpoint.positions());
		}
		this.participants.committed(checkpoint);
		if (this.run.plan.isDryRun()) {
			this.reader.dryCommit(checkpoint);
		}
		else {
			this.reader.commit(checkpoint);
		}
		return true;
	}

	private void storeChanged(PositionStore target, Checkpoint checkpoint) {
		Map<Partition, Position> changed = new HashMap<>(checkpoint.positions());
		changed.entrySet().removeAll(this.stored.entrySet());
		for (Partition partition : changed.keySet()) {
			if (!this.restored.contains(partition)) {
				throw new SluiceException("Source " + this.run.plan.source().name() + " has read " + partition
						+ " without asking for its stored position. Call ReadContext.restore(..) before reading a partition.");
			}
		}
		if (!changed.isEmpty()) {
			target.store(changed);
			this.stored.putAll(changed);
		}
	}

	/** Gives the counts of the work that no abort can undo. */
	RecordCounts kept() {
		return isTransactional() ? this.committed : this.inFlight.counts();
	}

}
