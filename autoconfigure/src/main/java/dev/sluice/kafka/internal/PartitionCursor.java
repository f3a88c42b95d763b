package dev.sluice.kafka.internal;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.function.Predicate;

import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.TopicPartition;

import dev.sluice.flow.Message;
import dev.sluice.flow.Origin;
import dev.sluice.flow.spi.Batch;
import dev.sluice.flow.spi.Partition;

/**
 * How far one partition has been polled.
 */
final class PartitionCursor {

	static final Comparator<TopicPartition> ORDER = Comparator.comparing(TopicPartition::topic)
		.thenComparingInt(TopicPartition::partition);

	/** What a polled record's objects take beside its bytes. */
	private static final int RECORD_OVERHEAD = 200;

	final TopicPartition topicPartition;

	final Partition partition;

	/** The next offset to hand to the engine. */
	long position;

	/** The offset at which the run ends, or {@link Long#MAX_VALUE}. */
	long end;

	/** The last known end offset of the log. */
	long logEnd;

	/** Earlier records are skipped until the first one with at least this timestamp. */
	long notBefore = Long.MIN_VALUE;

	/** What is left of this partition's share of the run's limit. */
	long quota = Long.MAX_VALUE;

	/** The records from the position on that the consumer has handed out already. */
	List<ConsumerRecord<byte[], byte[]>> leftover = List.of();

	/** The consumer's own position after the leftover. */
	long polledUpTo;

	PartitionCursor(TopicPartition topicPartition, long position, long end) {
		this.topicPartition = topicPartition;
		this.partition = partitionOf(topicPartition);
		this.position = position;
		this.end = end;
	}

	static Partition partitionOf(TopicPartition partition) {
		return new Partition(partition.topic(), partition.partition());
	}

	boolean hasEnded() {
		return this.position >= this.end;
	}

	boolean wantsRecords() {
		return !hasEnded() && this.quota > 0;
	}

	long unread() {
		return Math.max(0, ((this.end != Long.MAX_VALUE) ? this.end : this.logEnd) - this.position);
	}

	/**
	 * Takes polled records up to the first that the run must not have, and moves on.
	 * @param polledUpTo the consumer's own position after these records
	 * @param most what is left of the run's limit
	 * @param until the first timestamp that ends the partition
	 * @param wanted which records are for this run at all
	 */
	Batch<byte[]> take(List<ConsumerRecord<byte[], byte[]>> records, long polledUpTo, long most, long until,
			Predicate<Message<byte[]>> wanted) {
		List<Message<byte[]>> taken = new ArrayList<>(records.size());
		long room = Math.min(most, this.quota);
		long next = polledUpTo;
		for (ConsumerRecord<byte[], byte[]> record : records) {
			if (record.timestamp() >= until) {
				this.end = Math.min(this.end, record.offset());
			}
			if (record.offset() >= this.end || taken.size() == room || RawDeserializer.wasDropped(record)) {
				next = record.offset();
				break;
			}
			if (record.timestamp() < this.notBefore) {
				continue;
			}
			this.notBefore = Long.MIN_VALUE;
			Message<byte[]> message = new Message<>(
					new Origin(this.partition.name(), this.partition.number(), record.offset()), record.timestamp(),
					record.key(), record.value(), HeaderLists.fromKafka(record.headers()));
			if (wanted.test(message)) {
				taken.add(message);
			}
		}
		this.quota -= taken.size();
		this.position = Math.max(this.position, Math.min(next, this.end));
		return new Batch<>(this.partition, taken, this.position);
	}

	/**
	 * Keeps the polled records that were not taken.
	 * @return false if there are none, or they are incomplete or too large
	 */
	boolean keepLeftover(List<ConsumerRecord<byte[], byte[]>> records, long next, long mostBytes) {
		int first = records.size();
		long bytes = 0;
		for (; first > 0 && records.get(first - 1).offset() >= this.position; first--) {
			ConsumerRecord<byte[], byte[]> record = records.get(first - 1);
			bytes += RECORD_OVERHEAD + record.serializedKeySize() + record.serializedValueSize();
			for (org.apache.kafka.common.header.Header header : record.headers()) {
				bytes += HeaderLists.sizeOf(header.key(), header.value());
			}
			if (bytes > mostBytes || RawDeserializer.wasDropped(record)) {
				return false;
			}
		}
		this.leftover = List.copyOf(records.subList(first, records.size()));
		this.polledUpTo = next;
		return !this.leftover.isEmpty();
	}

	void forgetLeftover() {
		this.leftover = List.of();
	}

}
