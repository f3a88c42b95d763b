package dev.sluice.kafka.internal;

import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Predicate;
import java.util.stream.Stream;

import dev.sluice.flow.ConnectionLostException;
import dev.sluice.flow.SluiceException;
import dev.sluice.flow.internal.Faults;
import dev.sluice.flow.spi.Ack;
import dev.sluice.flow.spi.Partition;
import dev.sluice.flow.spi.Transaction;
import dev.sluice.flow.spi.WriteContext;
import dev.sluice.kafka.TransactionFencedException;
import dev.sluice.kafka.TransactionTimeoutException;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.InvalidPidMappingException;
import org.apache.kafka.common.errors.InvalidProducerEpochException;
import org.apache.kafka.common.errors.InvalidTxnStateException;
import org.apache.kafka.common.errors.ProducerFencedException;
import org.apache.kafka.common.errors.TransactionAbortableException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * An outlet that writes in transactions. Writers on one cluster share it.
 */
final class KafkaTransaction extends RecordSender implements Transaction {

	private static final Logger logger = LoggerFactory.getLogger(KafkaTransaction.class);

	private final @Nullable GroupMember group;

	/** How ids are made up, or {@code null} if the user has set one. */
	private final @Nullable TransactionalIds ids;

	private final long timeoutMillis;

	private final boolean tolerant;

	private final AtomicBoolean blamed = new AtomicBoolean();

	private long batchSize = Long.MAX_VALUE;

	private volatile boolean open;

	private volatile boolean aborted;

	private volatile long begun;

	KafkaTransaction(KafkaProducer<byte[], byte[]> producer, ClusterConnection cluster, WriteContext context,
			@Nullable TransactionalIds ids) {
		super(producer, cluster, context.runName());
		this.group = KafkaWriter.membership(context);
		this.tolerant = context.toleratesBadRecords();
		this.ids = ids;
		this.timeoutMillis = ClientSettings.number(cluster.settings(), ProducerConfig.TRANSACTION_TIMEOUT_CONFIG,
				60_000);
		producer.initTransactions();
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

	void bound(long most) {
		this.batchSize = Math.min(this.batchSize, most);
	}

	@Override
	public long batchSize() {
		return this.batchSize;
	}

	@Override
	public Offsets offsets() {
		return (this.group != null && this.group.clusterId().equals(this.cluster.clusterId())) ? Offsets.GROUP
				: Offsets.NONE;
	}

	@Override
	public Map<Partition, Long> takeOver(Set<Partition> partitions) {
		if (this.ids != null) {
			this.ids.abortThoseOfDeadMembers(this.cluster);
		}
		return Map.of();
	}

	@Override
	void beforeSend() {
		if (!this.open) {
			begin();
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
	public void commit(Map<Partition, Long> offsets) {
		try {
			if (this.group != null && !offsets.isEmpty()) {
				begin();
				this.producer.sendOffsetsToTransaction(PartitionCursor.toKafka(offsets), this.group.metadata());
			}
			if (this.open) {
				this.producer.commitTransaction();
				this.open = false;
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
	void refused(String topic, Exception failure, Ack ack) {
		// Once one record is refused, every other write fails with that record's
		// exception.
		boolean echo = Faults.causes(failure).stream().anyMatch(RecordSender::isRecordsFault)
				&& !(isRecordsFault(failure) && this.blamed.compareAndSet(false, true));
		if (this.aborted || echo) {
			ack.abandoned();
		}
		else if (isRecordsFault(failure) && this.tolerant) {
			ack.failed(new SluiceException("Topic " + topic
					+ " refused a row, which ends the whole transaction whatever the " + "error policy: "
					+ failure.getMessage() + " Raise the topic's limit, or filter the row out.", failure));
		}
		else {
			super.refused(topic, failure, ack);
		}
	}

	@Override
	SluiceException explain(String action, Exception failure) {
		boolean ended = Stream
			.of(ProducerFencedException.class, InvalidProducerEpochException.class, InvalidTxnStateException.class,
					InvalidPidMappingException.class, TransactionAbortableException.class)
			.anyMatch((type) -> ClusterConnection.isCausedBy(failure, type));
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
		if (ended) {
			return new ConnectionLostException("Cannot " + action + ": this run was fenced, and nothing of its "
					+ "transaction is visible. That happens when its group has taken it for dead.", failure);
		}

		return super.explain(action, failure);
	}

}
