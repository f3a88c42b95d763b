package dev.sluice.kafka.internal;

import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.Set;

import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.LogTruncationException;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.consumer.OffsetOutOfRangeException;
import org.apache.kafka.common.TopicPartition;

import dev.sluice.flow.RunCancelledException;
import dev.sluice.flow.spi.Batch;
import dev.sluice.flow.spi.ReadContext;
import dev.sluice.flow.spi.Reader;
import dev.sluice.kafka.GroupTimeoutException;

/**
 * Polls exactly the records that belong to a run.
 */
final class RecordFetcher {

	private static final Duration POLL = Duration.ofMillis(100);

	private static final Duration QUIET_POLL = Duration.ofMillis(500);

	/** The most that all cursors together keep of records that were polled too early. */
	private static final long LEFTOVER_BYTES = 8 << 20;

	private long opened = System.nanoTime();

	private long lastPoll = this.opened;

	private final KafkaConsumer<byte[], byte[]> consumer;

	private final SourceSettings<?> settings;

	private final ReadContext context;

	private final RawDeserializer deserializer;

	private final GroupMember group;

	private final OffsetResolver resolver;

	private final StartOffsets starts;

	private final AssignedPartitions assignment;

	private final OtherMembers others;

	private final BrokerLivenessCheck liveness;

	private final long until;

	private final RecordSelection selection;

	private final SourceRunState run;

	private long limit;

	RecordFetcher(KafkaConsumer<byte[], byte[]> consumer, SourceSettings<?> settings, ReadContext context,
			RawDeserializer deserializer, GroupMember group, OffsetResolver resolver, SourceRunState run) {
		this.consumer = consumer;
		this.settings = settings;
		this.context = context;
		this.deserializer = deserializer;
		this.group = group;
		this.resolver = resolver;
		this.run = run;
		this.starts = new StartOffsets(context, group, resolver, run, settings.repair());
		this.assignment = new AssignedPartitions(consumer, context, group);
		this.others = new OtherMembers(group, resolver, settings.groupTimeout());
		this.liveness = new BrokerLivenessCheck(consumer, group.cluster(), group.partitions());
		this.selection = RecordSelection.of(settings, group.cluster(), context);
		this.limit = Math.min(settings.range().limit(), context.limit());
		Instant until = settings.range().until();
		this.until = (until != null) ? ReadRange.timestampOf(until) : Long.MAX_VALUE;
	}

	/**
	 * Joins the group, and fixes a bounded run's end offsets before it waits for an
	 * assignment.
	 */
	RecordFetcher join() {
		boolean rewinding = this.settings.repair() instanceof Repair.Rewind;
		if (rewinding) {
			this.group.requireNoOtherMembers();
		}
		subscribe();
		// Only a poll starts the join, which then goes on in the background.
		this.consumer.poll(Duration.ZERO);
		fixEnds();
		long start = System.nanoTime();
		while (!this.assignment.hasJoined()
				|| (rewinding && !this.assignment.unpositioned().containsAll(this.group.partitions()))) {
			if (rewinding && this.assignment.hasJoined()) {
				this.group.requireNoOtherMembers();
			}
			long waited = System.nanoTime() - start;
			if (this.context.stopping()) {
				throw stoppedWhileJoining();
			}
			if (waited > this.settings.groupTimeout().toNanos()) {
				throw new GroupTimeoutException(
						"Timed out after " + this.settings.groupTimeout().toMillis() + " ms: group " + this.group.id()
								+ " has not let the run join. A member may be stuck or newly dead: "
								+ "run again, or raise the source's group-timeout.",
						null);
			}
			idle(groupPoll());
		}
		return this;
	}

	void unsubscribe() {
		this.assignment.unsubscribe();
	}

	/** Begins the next run of a series that has left its group. */
	RecordFetcher rejoin() {
		this.opened = System.nanoTime();
		this.run.ends = null;
		return join();
	}

	/** Begins the next run of a series that has stayed in its group. */
	RecordFetcher moveEnds() {
		// Runs that are empty or served from leftovers do not poll, and so hear of no
		// rebalance.
		if (System.nanoTime() - this.lastPoll >= POLL.toNanos()) {
			idle(Duration.ZERO);
		}
		Map<TopicPartition, Long> fixed = this.resolver.ends(this.group.partitions());
		this.run.ends = fixed;
		cursors().forEach((cursor) -> cursor.end = fixed.getOrDefault(cursor.topicPartition, 0L));
		this.assignment.review();
		return this;
	}

	/** Takes all partitions without a group, in place of {@link #join()}. */
	RecordFetcher assignAll() {
		this.consumer.assign(this.group.partitions());
		this.assignment.onPartitionsAssigned(this.group.partitions());
		fixEnds();
		return this;
	}

	private void fixEnds() {
		this.group.topicIds().verify();
		if (this.context.bounded() && this.run.ends == null) {
			this.run.ends = this.resolver.ends(this.group.partitions());
		}
	}

	/** Asks the group for the topics that the source has by now. */
	void subscribe() {
		this.consumer.subscribe(this.group.topicIds().topics(), this.assignment);
	}

	/** Returns where each partition starts, for a reader without a group. */
	Map<TopicPartition, Long> starts() {
		return this.starts.find(this.assignment.unpositioned()).orElseThrow();
	}

	static RunCancelledException stoppedWhileJoining() {
		return new RunCancelledException("The run was stopped before it had joined its group");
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
			idle(groupPoll());
			if (!this.assignment.hasChanged() && !expectsPartitions()) {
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
		this.liveness.check(cursors());
		ConsumerRecords<byte[], byte[]> records;
		try {
			records = pollConsumer(fetchPoll());
		}
		catch (OffsetOutOfRangeException ex) {
			return skipGaps(ex);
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
				this.liveness.gotRecords();
			}
		}
		return batches;
	}

	private ConsumerRecords<byte[], byte[]> pollConsumer(Duration wait) {
		this.lastPoll = System.nanoTime();
		this.deserializer.startPoll();
		try {
			return this.consumer.poll(wait);
		}
		finally {
			// A deleted topic also explains whatever the poll may have thrown.
			this.group.topicIds().verifyAfterMetadataUpdate();
		}
	}

	/**
	 * A poll does not return early for an assignment, so it is short while one is likely
	 * to come.
	 */
	private Duration groupPoll() {
		return Duration.ofMillis(isJoining() ? 1 : 20);
	}

	private Duration fetchPoll() {
		if (expectsPartitions()) {
			return groupPoll();
		}
		return this.liveness.isQuiet() ? QUIET_POLL : POLL;
	}

	private boolean expectsPartitions() {
		return cursors().isEmpty() && isJoining();
	}

	private boolean isJoining() {
		return System.nanoTime() - this.opened < 2 * POLL.toNanos();
	}

	/** Stays in the group and keeps its offsets alive, but reads nothing. */
	List<Batch<byte[]>> keepAlive() {
		this.group.offsets().keepAlive();
		return idle(Duration.ZERO);
	}

	private List<Batch<byte[]>> idle(Duration wait) {
		this.assignment.fetchOnly(Set.of());
		try {
			pollConsumer(wait);
		}
		catch (OffsetOutOfRangeException ex) {
			// This answers a fetch that was sent before the pause.
			skipGaps(ex);
		}
		this.liveness.check(cursors());
		return List.of();
	}

	/**
	 * Returns new partitions their cursors, and the engine their first offsets to commit.
	 */
	private List<Batch<byte[]>> positionNewPartitions() {
		Set<TopicPartition> unpositioned = this.assignment.unpositioned();
		Map<TopicPartition, Long> fixed = (this.run.ends != null) ? this.run.ends : Map.of();
		List<Batch<byte[]>> batches = new ArrayList<>();
		if (!unpositioned.isEmpty()) {
			Map<TopicPartition, Long> found = this.starts.find(unpositioned).orElse(null);
			if (found == null) {
				return idle(Duration.ZERO);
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
		Map<TopicPartition, Long> fixed = this.resolver.ends(this.group.partitions());
		this.run.ends = fixed;
		cursors().forEach((cursor) -> cursor.end = Math.min(cursor.end, fixed.getOrDefault(cursor.topicPartition, 0L)));
		return positionNewPartitions();
	}

	private List<Batch<byte[]>> skipGaps(OffsetOutOfRangeException gaps) {
		List<Batch<byte[]>> batches = new ArrayList<>();
		gaps.offsetOutOfRangePartitions().forEach((partition, offset) -> {
			PartitionCursor cursor = Objects.requireNonNull(this.assignment.cursors().get(partition));
			cursor.position = this.resolver.afterGap(partition, offset,
					(gaps instanceof LogTruncationException cut) ? cut.divergentOffsets().get(partition) : null);
			this.assignment.position(cursor);
			batches.add(new Batch<>(cursor.partition, List.of(), cursor.position));
		});
		return batches;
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
