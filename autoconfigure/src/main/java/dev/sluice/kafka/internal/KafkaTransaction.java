package dev.sluice.kafka.internal;

import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Predicate;
import java.util.stream.Stream;

import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.InvalidPidMappingException;
import org.apache.kafka.common.errors.InvalidProducerEpochException;
import org.apache.kafka.common.errors.InvalidTxnStateException;
import org.apache.kafka.common.errors.ProducerFencedException;
import org.apache.kafka.common.errors.TransactionAbortableException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

import dev.sluice.flow.ConnectionLostException;
import dev.sluice.flow.Origin;
import dev.sluice.flow.SluiceException;
import dev.sluice.flow.spi.Ack;
import dev.sluice.flow.spi.Checkpoint;
import dev.sluice.flow.spi.Failures;
import dev.sluice.flow.spi.PositionStore;
import dev.sluice.flow.spi.Reader;
import dev.sluice.flow.spi.RetryTransactionException;
import dev.sluice.flow.spi.RowRefusedException;
import dev.sluice.flow.spi.Transaction;
import dev.sluice.flow.spi.WriteContext;
import dev.sluice.kafka.TransactionFencedException;
import dev.sluice.kafka.TransactionTimeoutException;

/**
 * Sends records in transactions. A run's writers on one cluster share it. A record that
 * the broker refuses ends the transaction, so the engine is asked to redo it without that
 * record.
 */
final class KafkaTransaction extends RecordSender implements Transaction {

	private static final Logger logger = LoggerFactory.getLogger(KafkaTransaction.class);

	private final KafkaProducer<byte[], byte[]> producer;

	/**
	 * Is {@code null} if the source has no group id, or is a topic on another cluster.
	 */
	private final @Nullable TransactionPositions positions;

	/** Generates the ids, or is {@code null} if the user has set one. */
	private final @Nullable TransactionalIds ids;

	private final long timeoutMillis;

	private final boolean toleratesBadRecords;

	/**
	 * Source records whose rows were in a refused batch, and are sent alone from now on.
	 */
	private final Set<Origin> suspects;

	private final AtomicBoolean refused = new AtomicBoolean();

	/** Whether another instance may be at work, which must not be fenced yet. */
	private final boolean standsBy;

	private boolean initialized;

	private long batchSize = Long.MAX_VALUE;

	private volatile boolean open;

	private volatile boolean aborted;

	private volatile long begun;

	KafkaTransaction(KafkaProducer<byte[], byte[]> producer, ClusterConnection cluster, WriteContext context,
			@Nullable TransactionalIds ids, BackgroundThread lookups) {
		super(cluster, cluster.settings(), context);
		this.producer = producer;
		GroupMember member = GroupMember.of(context);
		String groupId = context.groupId();
		if (member != null) {
			this.positions = member.clusterId().equals(cluster.clusterId())
					? new TransactionOffsets(producer, cluster, member, lookups, context.bounded()) : null;
		}
		else {
			this.positions = (groupId != null) ? new TopicPositionStore(producer, cluster, groupId, ids == null) : null;
		}
		this.toleratesBadRecords = context.toleratesBadRecords();
		this.suspects = context.<Set<Origin>>runState(KafkaTransaction.class, ConcurrentHashMap::newKeySet);
		this.ids = ids;
		this.timeoutMillis = ClientSettings.number(cluster.settings(), ProducerConfig.TRANSACTION_TIMEOUT_CONFIG,
				60_000);
		Reader<?, ?> reader = context.reader();
		this.standsBy = reader != null && reader.standsBy();
		if (!this.standsBy) {
			initialize();
		}
	}

	/** Fences the earlier producer with this id, and aborts its transaction. */
	private void initialize() {
		this.producer.initTransactions();
		this.initialized = true;
	}

	/** Finds the transaction that an earlier writer of the run has on a cluster. */
	static Optional<KafkaTransaction> find(WriteContext context, Predicate<ClusterConnection> suits) {
		return context.transactions()
			.stream()
			.filter(KafkaTransaction.class::isInstance)
			.map(KafkaTransaction.class::cast)
			.filter((transaction) -> suits.test(transaction.cluster))
			.findFirst();
	}

	@Override
	KafkaProducer<byte[], byte[]> producer() {
		return this.producer;
	}

	void limitBatchSize(long most) {
		this.batchSize = Math.min(this.batchSize, most);
	}

	@Override
	public long batchSize() {
		return this.batchSize;
	}

	@Override
	public @Nullable PositionStore positions() {
		return this.positions;
	}

	@Override
	public void recover() {
		if (!this.initialized) {
			try {
				initialize();
			}
			catch (KafkaException ex) {
				throw explain("take over the transactions", ex);
			}
		}
		if (this.ids != null) {
			this.ids.abortThoseOfDeadMembers(this.cluster);
		}
	}

	@Override
	void send(OutgoingRecord record, Ack ack) {
		this.lock.lock();
		try {
			boolean alone = record.mayBeRefused()
					|| (!this.suspects.isEmpty() && record.origin() != null && this.suspects.contains(record.origin()));
			Attempt attempt = new Attempt(record, ack, alone);
			try {
				if (!this.open) {
					begin();
				}
				if (alone) {
					drain();
				}
			}
			catch (RuntimeException ex) {
				attempt.failed(null, ex);
				return;
			}
			transmit(attempt);
			if (alone) {
				awaitAnswer();
			}
		}
		finally {
			this.lock.unlock();
		}
	}

	private synchronized void begin() {
		if (this.aborted) {
			throw new IllegalStateException("The transaction was aborted");
		}
		if (!this.open) {
			this.begun = System.nanoTime();
			this.producer.beginTransaction();
			this.open = true;
		}
	}

	@Override
	public void commit(Checkpoint checkpoint) {
		try {
			if (this.positions != null) {
				this.positions.send(this.open, this::begin);
			}
			if (this.open) {
				this.producer.commitTransaction();
				this.open = false;
			}
			if (this.positions != null) {
				this.positions.committed();
			}
		}
		catch (KafkaException | IllegalStateException ex) {
			throw explain("commit the transaction", ex);
		}
	}

	@Override
	public synchronized void abort() {
		this.aborted = true;
		if (this.open && !this.cluster.isLost()) {
			this.open = false;
			try {
				this.producer.abortTransaction();
			}
			catch (KafkaException | IllegalStateException ex) {
				logger.debug("The transaction is left for the next run or the broker to abort", ex);
			}
		}
	}

	@Override
	SluiceException explain(String action, Exception failure) {
		boolean ended = Stream
			.of(ProducerFencedException.class, InvalidProducerEpochException.class, InvalidTxnStateException.class,
					InvalidPidMappingException.class, TransactionAbortableException.class)
			.anyMatch((type) -> Failures.isCausedBy(failure, type));
		if (ended && this.standsBy) {
			return new ConnectionLostException("Cannot " + action + ": another instance has taken over, or the "
					+ "transaction timed out. Nothing of it is visible.", failure);
		}
		if (ended && TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - this.begun) >= this.timeoutMillis) {
			return new TransactionTimeoutException("Cannot " + action + ": the transaction timed out after "
					+ this.timeoutMillis + " ms, and nothing of it is visible. Set a batch size or a limit, or raise "
					+ "the timeout with transaction.timeout.ms.", failure);
		}
		if (ended && this.ids == null) {
			return new TransactionFencedException("Cannot " + action + ": this run was fenced by another producer with "
					+ "transactional.id " + this.cluster.settings().get(ProducerConfig.TRANSACTIONAL_ID_CONFIG)
					+ ", and nothing of its transaction is visible. Leave the id unset, and each run gets its own.",
					failure);
		}
		// Two streams that reconnected after this would fence each other for ever.
		if (this.positions instanceof TopicPositionStore && (Failures.isCausedBy(failure, ProducerFencedException.class)
				|| Failures.isCausedBy(failure, InvalidProducerEpochException.class))) {
			return new TransactionFencedException("Cannot " + action + ": a newer run of this source and group has "
					+ "taken over, and nothing of this run's open transaction is visible. Run one instance of this "
					+ "source at a time.", failure);
		}
		if (ended) {
			return new ConnectionLostException("Cannot " + action + ": this run was fenced, and nothing of its "
					+ "transaction is visible. That happens when its group has taken it for dead.", failure);
		}
		return super.explain(action, failure);
	}

	private final class Attempt extends Receipt {

		Attempt(OutgoingRecord record, Ack ack, boolean alone) {
			super(record, ack, alone);
		}

		@Override
		void failed(@Nullable RecordMetadata metadata, Exception failure) {
			KafkaTransaction transaction = KafkaTransaction.this;
			if (transaction.aborted) {
				this.ack.abandoned();
			}
			else if (isRefusal(failure) && transaction.refused.compareAndSet(false, true)) {
				refusedFirst(failure);
			}
			else if (transaction.refused.get() || isInRefusedBatch(failure)
					|| Failures.causes(failure).stream().anyMatch(RecordSender::isRefusal)) {
				// Once one record is refused, every other write fails too.
				this.ack.abandoned();
			}
			else {
				this.ack.failed(explainWrite(this.record.record().topic(), metadata, failure));
			}
		}

		private void refusedFirst(Exception failure) {
			boolean atFault = this.record.refused(failure) || this.alone;
			Origin origin = this.record.origin();
			RowRefusedException refusal = refusal(this.record.record().topic(), failure);
			if (origin == null || (atFault && !KafkaTransaction.this.toleratesBadRecords)) {
				this.ack.rejected(refusal);
				return;
			}
			if (!atFault) {
				KafkaTransaction.this.suspects.add(origin);
			}
			this.ack.failed(new RetryTransactionException(Failures.describe(refusal),
					atFault ? Map.of(origin, refusal) : Map.of()));
		}

	}

}
