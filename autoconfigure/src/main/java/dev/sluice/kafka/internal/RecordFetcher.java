package dev.sluice.kafka.internal;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.OptionalLong;
import java.util.Set;

import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.consumer.OffsetOutOfRangeException;
import org.apache.kafka.common.TopicPartition;

import dev.sluice.flow.spi.Batch;
import dev.sluice.flow.spi.ReadContext;
import dev.sluice.flow.spi.Reader;

/**
 * Polls exactly the records that belong to a run.
 */
final class RecordFetcher {

	/** The most that all cursors together keep of records that were polled too early. */
	private static final long LEFTOVER_BYTES = 8 << 20;

	private final KafkaConsumer<byte[], byte[]> consumer;

	private final SourceSettings<?> settings;

	private final ReadContext context;

	private final GroupMember group;

	private final StartOffsets starts;

	private final AssignedPartitions assignment;

	private final OtherMembers others;

	private final ConsumerPoller poller;

	private final long until;

	private final RecordSelection selection;

	private final SourceRunState run;

	private long limit;

	RecordFetcher(KafkaConsumer<byte[], byte[]> consumer, SourceSettings<?> settings, ReadContext context,
			GroupMember group, AssignedPartitions assignment, ConsumerPoller poller, SourceRunState run) {
		this.consumer = consumer;
		this.settings = settings;
		this.context = context;
		this.group = group;
		this.run = run;
		this.starts = new StartOffsets(context, group, group.resolver(), run, settings.repair());
		this.assignment = assignment;
		this.others = new OtherMembers(group, group.resolver(), settings.groupTimeout());
		this.poller = poller;
		this.selection = RecordSelection.of(settings, group.cluster(), context);
		this.limit = Math.min(settings.range().limit(), context.limit());
		Instant until = settings.range().until();
		this.until = (until != null) ? ReadRange.timestampOf(until) : Long.MAX_VALUE;
	}

	/** Returns where each partition starts, for a reader without a group. */
	Map<TopicPartition, Long> starts() {
		return this.starts.find(this.assignment.unpositioned()).orElseThrow();
	}

	List<Batch<byte[]>> poll() {
		this.group.offsets().keepAlive();
		if (this.assignment.hasChanged()) {
			return positionNewPartitions();
		}
		if (this.run.ends == null && System.currentTimeMillis() >= this.until) {
			return endStream();
		}
		Map<TopicPartition, Long> fixed = this.run.ends;
		if (fixed != null && state() != Reader.State.READING) {
			this.poller.awaitGroup();
			if (!this.assignment.hasChanged() && !this.poller.expectsPartitions()) {
				this.others.check(fixed, this.context.taken() > 0);
			}
			return List.of();
		}
		Set<TopicPartition> wanted = wanted();
		if (wanted.isEmpty() && fixed != null) {
			// Some offsets held no records, so the rest of the limit is shared out again.
			shareLimit();
			wanted = wanted();
		}
		List<Batch<byte[]>> leftovers = takeLeftovers();
		if (!leftovers.isEmpty()) {
			return leftovers;
		}
		this.assignment.fetchOnly(wanted);
		return fetch();
	}

	private List<Batch<byte[]>> takeLeftovers() {
		List<Batch<byte[]>> batches = new ArrayList<>();
		long left = left();
		for (PartitionCursor cursor : cursors()) {
			if (left > 0 && cursor.wantsRecords() && !cursor.leftover.isEmpty()) {
				Batch<byte[]> batch = take(cursor, cursor.leftover, cursor.polledUpTo, left);
				left -= batch.records().size();
				batches.add(batch);
			}
		}
		return batches;
	}

	/**
	 * Keeps what was polled too early for the cursor's next turn, which in a series is
	 * the next run. Seeking back would throw away the rest of the fetch as well.
	 */
	private Batch<byte[]> take(PartitionCursor cursor, List<ConsumerRecord<byte[], byte[]>> records, long next,
			long most) {
		Batch<byte[]> batch = cursor.take(records, next, most, this.until, this.selection);
		cursor.forgetLeftover();
		if (cursor.position < next && !cursor.keepLeftover(records, next, LEFTOVER_BYTES / cursors().size())) {
			this.consumer.seek(cursor.topicPartition, cursor.position);
		}
		return batch;
	}

	private List<Batch<byte[]>> fetch() {
		ConsumerRecords<byte[], byte[]> records;
		try {
			records = this.poller.fetch();
		}
		catch (OffsetOutOfRangeException ex) {
			return this.poller.skipGaps(ex);
		}
		// Nothing may throw from here on, or records would be lost whose cursors have
		// moved.
		List<Batch<byte[]>> batches = new ArrayList<>();
		long left = left();
		for (Map.Entry<TopicPartition, OffsetAndMetadata> polled : records.nextOffsets().entrySet()) {
			PartitionCursor cursor = this.assignment.cursors().get(polled.getKey());
			if (cursor != null) {
				Batch<byte[]> batch = take(cursor, records.records(polled.getKey()), polled.getValue().offset(), left);
				left -= batch.records().size();
				batches.add(batch);
			}
		}
		return batches;
	}

	/** Stays in the group and keeps its offsets alive, but reads nothing. */
	List<Batch<byte[]>> keepAlive() {
		this.group.offsets().keepAlive();
		return this.poller.idle(Duration.ZERO);
	}

	/**
	 * Gives new partitions their cursors, and the engine their first offsets to commit.
	 */
	private List<Batch<byte[]>> positionNewPartitions() {
		Set<TopicPartition> unpositioned = this.assignment.unpositioned();
		Map<TopicPartition, Long> fixed = (this.run.ends != null) ? this.run.ends : Map.of();
		List<Batch<byte[]>> batches = new ArrayList<>();
		if (!unpositioned.isEmpty()) {
			Map<TopicPartition, Long> found = this.starts.find(unpositioned).orElse(null);
			if (found == null) {
				return this.poller.idle(Duration.ZERO);
			}
			Instant from = this.settings.range().from();
			long notBefore = (from != null && from.isAfter(Instant.now())) ? ReadRange.timestampOf(from)
					: Long.MIN_VALUE;
			List<PartitionCursor> earlier = List.copyOf(cursors());
			List<PartitionCursor> added = new ArrayList<>();
			found.forEach((partition, start) -> {
				PartitionCursor cursor = new PartitionCursor(partition, start,
						(this.run.ends != null) ? fixed.getOrDefault(partition, 0L) : Long.MAX_VALUE);
				added.add(cursor);
				cursor.notBefore = notBefore;
				// The engine commits this even if it has not moved, which keeps it from
				// expiring.
				batches.add(new Batch<>(cursor.partition, List.of(), start));
			});
			this.selection.prepare(added, earlier, left());
			added.forEach(this.assignment::position);
			// A rewind is done with that.
			this.limit = (this.settings.repair() instanceof Repair.Rewind) ? 0 : this.limit;
		}
		this.assignment.acceptChange();
		this.others.reset(fixed.keySet(), this.assignment.cursors().keySet());
		shareLimit();
		return batches;
	}

	/** Turns a stream whose {@code until} has come into a run that ends. */
	private List<Batch<byte[]>> endStream() {
		Map<TopicPartition, Long> fixed = this.group.resolver().ends(this.group.partitions());
		this.run.ends = fixed;
		cursors().forEach((cursor) -> cursor.end = Math.min(cursor.end, fixed.getOrDefault(cursor.topicPartition, 0L)));
		return positionNewPartitions();
	}

	private void shareLimit() {
		if (this.run.ends != null && this.limit != Long.MAX_VALUE) {
			List<PartitionCursor> all = List.copyOf(cursors());
			long[] shares = LimitShares.share(left(), all.stream().mapToLong(PartitionCursor::unread).toArray(),
					all.stream().mapToLong((cursor) -> cursor.position).sum());
			for (int i = 0; i < shares.length; i++) {
				all.get(i).quota = shares[i];
			}
		}
	}

	private Set<TopicPartition> wanted() {
		Set<TopicPartition> wanted = new HashSet<>();
		for (PartitionCursor cursor : cursors()) {
			if (cursor.wantsRecords()) {
				wanted.add(cursor.topicPartition);
			}
		}
		return wanted;
	}

	private Collection<PartitionCursor> cursors() {
		return this.assignment.cursors().values();
	}

	private long left() {
		return (this.limit != Long.MAX_VALUE) ? Math.max(0, this.limit - this.context.taken()) : Long.MAX_VALUE;
	}

	Reader.State state() {
		if (left() == 0) {
			return Reader.State.ENDED;
		}
		if (this.run.ends == null || this.assignment.hasChanged()
				|| !cursors().stream().allMatch(PartitionCursor::hasEnded)) {
			return Reader.State.READING;
		}
		return this.others.areDone() ? Reader.State.ENDED : Reader.State.WAITING;
	}

	OptionalLong unread() {
		return this.assignment.hasChanged() ? OptionalLong.empty()
				: OptionalLong.of(Math.min(left(), cursors().stream().mapToLong(PartitionCursor::unread).sum()));
	}

	void leave() {
		this.assignment.leave();
	}

}
