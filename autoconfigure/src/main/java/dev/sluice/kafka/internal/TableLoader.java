package dev.sluice.kafka.internal;

import java.time.Duration;
import java.util.HashMap;
import java.util.Map;

import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.IsolationLevel;
import org.apache.kafka.common.TopicPartition;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

import dev.sluice.flow.FatalException;
import dev.sluice.flow.OutageException;

/**
 * Reads a lookup table's topic into its rows once, and then follows it. A table that must
 * be read anew gets a new loader. Only the table's thread calls it, except for the
 * lookups.
 *
 * @param <T> the type of the rows
 */
final class TableLoader<T> {

	private static final Logger logger = LoggerFactory.getLogger(TableLoader.class);

	private static final Duration POLL = Duration.ofMillis(50);

	/** How long the table waits, in all, for one open transaction to end. */
	private static final long OPEN_TRANSACTION = Duration.ofSeconds(5).toNanos();

	/**
	 * A commit returns before its markers are written, so each catch-up waits for them.
	 */
	private static final long MARKERS = Duration.ofMillis(250).toNanos();

	final TableRows rows;

	final TableCodec<T> codec;

	private final TableConsumer<T> consumer;

	private final String name;

	private final long maxBytes;

	/** Where each partition was last seen to stand still, and since when. */
	private final Map<TopicPartition, Standstill> standstills = new HashMap<>();

	private volatile boolean hasTextKeys;

	private volatile boolean hasOtherKeys;

	private boolean warnedOfKeys;

	TableLoader(TableConsumer<T> consumer, String name, long maxBytes) {
		this.consumer = consumer;
		this.codec = consumer.codec;
		this.name = name;
		this.maxBytes = maxBytes;
		this.rows = new TableRows(maxBytes);
	}

	/**
	 * Reads up to the topic's present end. That is the high watermark, because the stable
	 * offset lags behind a transaction that has just been committed.
	 */
	void catchUp() {
		// Every record that is older than these deletes lies before the ends.
		long deletes = this.rows.deletesRead();
		Map<TopicPartition, Long> ends = this.consumer.ends(IsolationLevel.READ_UNCOMMITTED);
		long lastProgress = System.nanoTime();
		long lastQuestion = lastProgress;
		while (!this.consumer.behind(ends).isEmpty()) {
			if (follow(POLL)) {
				lastProgress = System.nanoTime();
			}
			if (System.nanoTime() - lastQuestion >= MARKERS) {
				if (lowerEndsToOpenTransactions(ends)) {
					lastProgress = System.nanoTime();
				}
				else if (System.nanoTime() - lastProgress > this.consumer.cluster.timeout().toNanos()) {
					throw new OutageException("A partition's leader does not deliver its records.");
				}
				lastQuestion = System.nanoTime();
			}
		}
		this.rows.forgetDeletes(deletes);
	}

	/**
	 * Gives up on what lies behind a transaction that stays open.
	 * @return whether open transactions are all that is being waited for
	 */
	private boolean lowerEndsToOpenTransactions(Map<TopicPartition, Long> ends) {
		Map<TopicPartition, Long> stable = this.consumer.ends(IsolationLevel.READ_COMMITTED);
		Map<TopicPartition, Long> blocked = this.consumer.behind(ends);
		boolean delivering = blocked.keySet().removeAll(this.consumer.behind(stable).keySet());
		long now = System.nanoTime();
		blocked.forEach((partition, position) -> {
			Standstill standstill = this.standstills.merge(partition, new Standstill(position, now),
					(known, fresh) -> (known.position() == position) ? known : fresh);
			if (now - standstill.since() >= OPEN_TRANSACTION) {
				ends.put(partition, position);
			}
		});
		return !delivering;
	}

	/**
	 * Applies the records of one poll.
	 * @return whether any position has moved
	 */
	boolean follow(Duration wait) {
		boolean moved = this.consumer.poll(wait, this::apply);
		this.rows.publishSize();
		return moved;
	}

	private void apply(ConsumerRecord<byte[], byte[]> record) {
		byte[] key = this.codec.keyOf(record);
		if (!this.hasTextKeys) {
			this.hasTextKeys = key != null && TableCodec.isText(key);
			this.hasOtherKeys = true;
		}
		if (key == null) {
			warnOfKey(record);
		}
		else if (!this.rows.put(key, this.codec.rowOf(key, record))) {
			throw new TooLargeException("Lookup table " + this.name + " has outgrown its bound of " + this.maxBytes
					+ " bytes at " + this.rows.size().rows()
					+ " rows. Raise its max-memory (maxMemory on the builder) and the heap,"
					+ " or look the rows up in a database with mapBatch.");
		}
	}

	private void warnOfKey(ConsumerRecord<byte[], byte[]> record) {
		if (!this.warnedOfKeys) {
			this.warnedOfKeys = true;
			logger.warn(
					"Lookup table {} ignores records without a readable key, the first at topic {}, partition {}, offset {}",
					this.name, record.topic(), record.partition(), record.offset());
		}
	}

	/** Refuses to report a miss if no text could ever be found. */
	void requireTextKeys() {
		if (this.hasOtherKeys && !this.hasTextKeys) {
			throw new FatalException("No record of lookup table " + this.name
					+ " has a key that reads as text, so every lookup would miss. If the keys are binary,"
					+ " set its key-format, or key.deserializer in its properties, or look up their bytes.");
		}
	}

	private record Standstill(long position, long since) {
	}

	/** The one failure that the table does not try to recover from. */
	static final class TooLargeException extends FatalException {

		TooLargeException(String message) {
			super(message);
		}

	}

}
