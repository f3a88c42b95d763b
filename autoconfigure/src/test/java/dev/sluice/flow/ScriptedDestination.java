package dev.sluice.flow;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.BooleanSupplier;
import java.util.function.IntPredicate;
import java.util.stream.Collectors;

import dev.sluice.flow.spi.Batcher;
import dev.sluice.flow.spi.Checkpoint;
import dev.sluice.flow.spi.DestinationConnector;
import dev.sluice.flow.spi.Output;
import dev.sluice.flow.spi.Partition;
import dev.sluice.flow.spi.Pending;
import dev.sluice.flow.spi.Position;
import dev.sluice.flow.spi.PositionStore;
import dev.sluice.flow.spi.RetryTransactionException;
import dev.sluice.flow.spi.RowRefusedException;
import dev.sluice.flow.spi.Transaction;
import dev.sluice.flow.spi.WriteContext;
import dev.sluice.flow.spi.Writer;

/**
 * Stores numbers, in batches on a thread of its own and, if asked, in transactions with
 * the positions. It gives every acknowledgement twice.
 */
final class ScriptedDestination implements DestinationConnector<Integer> {

	/** The rows that a reader could see. */
	final List<Integer> rows = Collections.synchronizedList(new ArrayList<>());

	final List<Integer> transactionSizes = new CopyOnWriteArrayList<>();

	final Map<Partition, Position> positions = new ConcurrentHashMap<>();

	volatile IntPredicate refuses = (row) -> false;

	/** Rows that are taken, and then make the commit fail. */
	volatile IntPredicate refusesAtCommit = (row) -> false;

	volatile BooleanSupplier losesConnection = () -> false;

	volatile long batchSize = Long.MAX_VALUE;

	private final boolean transactional;

	ScriptedDestination(boolean transactional) {
		this.transactional = transactional;
	}

	List<Integer> rows() {
		return List.copyOf(this.rows);
	}

	private void mayLoseConnection() {
		if (this.losesConnection.getAsBoolean()) {
			throw new ConnectionLostException("the destination is gone", null);
		}
	}

	@Override
	public Writer<Integer> open(WriteContext context) {
		return new ScriptedWriter(context);
	}

	private final class ScriptedWriter extends Batcher<Message<Integer>> implements Writer<Integer> {

		private final ScriptedDestination destination = ScriptedDestination.this;

		private final ScriptedTransaction transaction = new ScriptedTransaction();

		ScriptedWriter(WriteContext context) {
			super(context, 16, Duration.ofMillis(1));
		}

		@Override
		public Output encode(Message<Integer> message) {
			return (ack) -> add(message, ack);
		}

		@Override
		protected void write(List<Pending<Message<Integer>>> batch) {
			for (Pending<Message<Integer>> pending : batch) {
				if (stillWanted(List.of(pending)).isEmpty()) {
					continue;
				}
				this.destination.mayLoseConnection();
				if (this.destination.refuses.test(pending.row().value())) {
					reject(pending, new RowRefusedException("The row is refused"));
				}
				else if (this.destination.transactional) {
					this.transaction.open.add(pending.row());
				}
				else {
					this.destination.rows.add(pending.row().value());
				}
				pending.written();
				pending.written();
			}
		}

		@Override
		public Transaction transaction() {
			return this.destination.transactional ? this.transaction : null;
		}

	}

	private final class ScriptedTransaction implements Transaction, PositionStore {

		private final ScriptedDestination destination = ScriptedDestination.this;

		private final Queue<Message<Integer>> open = new ConcurrentLinkedQueue<>();

		private final Map<Partition, Position> moved = new HashMap<>();

		@Override
		public PositionStore positions() {
			return this;
		}

		@Override
		public long batchSize() {
			return this.destination.batchSize;
		}

		@Override
		public Map<Partition, Position> load(Set<Partition> partitions) {
			return Map.copyOf(this.destination.positions);
		}

		@Override
		public void store(Map<Partition, Position> changed) {
			this.moved.putAll(changed);
		}

		@Override
		public void commit(Checkpoint checkpoint) {
			Map<Origin, RowRefusedException> refused = this.open.stream()
				.filter((row) -> this.destination.refusesAtCommit.test(row.value()))
				.collect(Collectors.toMap(Message::origin, (row) -> new RowRefusedException("The commit is refused")));
			if (!refused.isEmpty()) {
				throw new RetryTransactionException("The commit is refused", refused);
			}
			if (!this.open.isEmpty()) {
				this.destination.mayLoseConnection();
				this.destination.transactionSizes.add(this.open.size());
			}
			this.open.forEach((row) -> this.destination.rows.add(row.value()));
			this.open.clear();
			this.destination.positions.putAll(this.moved);
			this.moved.clear();
			// The connection may also be lost after the commit has gone through.
			this.destination.mayLoseConnection();
		}

		@Override
		public void abort() {
			this.open.clear();
		}

	}

}
