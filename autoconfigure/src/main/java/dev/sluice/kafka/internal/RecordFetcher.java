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
import java.util.function.Predicate;
import java.util.stream.Collectors;

import dev.sluice.flow.Message;
import dev.sluice.flow.RunCancelledException;
import dev.sluice.flow.spi.Batch;
import dev.sluice.flow.spi.Partition;
import dev.sluice.flow.spi.ReadContext;
import dev.sluice.flow.spi.Reader;
import dev.sluice.kafka.GroupTimeoutException;
import org.apache.kafka.clients.consumer.ConsumerRecords;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.LogTruncationException;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.clients.consumer.OffsetOutOfRangeException;
import org.apache.kafka.common.TopicPartition;
import org.jspecify.annotations.Nullable;

/**
 * Polls exactly the records that belong to a run.
 */
final class RecordFetcher {

	private static final Duration POLL = Duration.ofMillis(100);

	private static final Duration QUIET_POLL = Duration.ofMillis(500);

	private final long opened = System.nanoTime();

	private final KafkaConsumer<byte[], byte[]> consumer;

	private final SourceSettings<?> spec;

	private final ReadContext context;

	private final PollSizeLimit sizeLimit;

	private final GroupMember group;

	private final OffsetResolver resolver;

	private final List<TopicPartition> partitions;

	private final AssignedPartitions assignment;

	private final OtherMembers others;

	private final BrokerLivenessCheck liveness;

	private final long until;

	private final Predicate<Message<byte[]>> filter;

	/** Where the run ends; {@code null} for a stream. */
	private @Nullable Map<TopicPartition, Long> ends;

	RecordFetcher(KafkaConsumer<byte[], byte[]> consumer, SourceSettings<?> spec, ReadContext context,
			PollSizeLimit sizeLimit, GroupMember group, OffsetResolver resolver, List<TopicPartition> partitions) {
		this.consumer = consumer;
		this.spec = spec;
		this.context = context;
		this.sizeLimit = sizeLimit;
		this.group = group;
		this.resolver = resolver;
		this.partitions = partitions;
		this.assignment = new AssignedPartitions(consumer, context, group);
		this.others = new OtherMembers(group, resolver, spec.groupTimeout());
		this.liveness = new BrokerLivenessCheck(consumer, group.cluster(), partitions);
		this.filter = (spec.replayed() != null) ? new ReplayFilter(spec.replayed()) : (record) -> true;
		Instant until = spec.range().until();
		this.until = (until != null) ? ReadRange.timestampOf(until) : Long.MAX_VALUE;
	}

	/** Joins the group, and fixes a bounded run's end before it waits to be let in. */
	RecordFetcher join() {
		this.consumer.subscribe(this.partitions.stream().map(TopicPartition::topic).distinct().toList(),
				this.assignment);
		if (this.context.bounded() && this.ends == null) {
			// Only a poll begins the joining, which then goes on in the background.
			idle(Duration.ZERO);
			this.ends = this.resolver.ends(this.partitions);
		}
		long start = System.nanoTime();
		while (!this.assignment.hasJoined()) {
			long waited = System.nanoTime() - start;
			if (this.context.stopping()) {
				throw new RunCancelledException("The run was stopped before it had joined its group");
			}
			if (waited > this.spec.groupTimeout().toNanos()) {
				throw new GroupTimeoutException("Timed out after " + this.spec.groupTimeout().toMillis() + " ms: group "
						+ this.group.id() + " has not let the run join. A member may be stuck or newly dead: "
						+ "run again, or raise the source's group-timeout.", null);
			}
			idle(groupPoll());
		}
		return this;
	}

	List<Batch<byte[]>> poll() {
		if (this.assignment.hasChanged()) {
			return place();
		}
		if (this.ends == null && System.currentTimeMillis() >= this.until) {
			return endStream();
		}
		Map<TopicPartition, Long> fixed = this.ends;
		if (fixed != null && state() != Reader.State.READING) {
			idle(groupPoll());
			if (!this.assignment.hasChanged() && !expectsPartitions()) {
				this.others.check(fixed, this.context.taken() > 0);
			}
			return List.of();
		}
		Set<TopicPartition> wanted = wanted();
		if (wanted.isEmpty() && fixed != null) {
			// Offsets promised more records than there were, so the rest is shared anew.
			shareLimit();
			wanted = wanted();
		}
		this.assignment.fetchOnly(wanted);
		return fetch();
	}

	private List<Batch<byte[]>> fetch() {
		// Before the poll: once cursors have moved, nothing may throw and lose their
		// records.
		this.liveness.check(cursors());
		this.sizeLimit.renew();
		ConsumerRecords<byte[], byte[]> records;
		try {
			records = this.consumer.poll(fetchPoll());
		}
		catch (OffsetOutOfRangeException ex) {
			return passGaps(ex);
		}
		List<Batch<byte[]>> batches = new ArrayList<>();
		long left = left();
		for (Map.Entry<TopicPartition, OffsetAndMetadata> polled : records.nextOffsets().entrySet()) {
			PartitionCursor cursor = this.assignment.cursors().get(polled.getKey());
			if (cursor != null) {
				long next = polled.getValue().offset();
				Batch<byte[]> batch = cursor.take(records.records(polled.getKey()), next, left, this.until,
						this.filter);
				if (cursor.position < next && !cursor.hasEnded()) {
					this.consumer.seek(cursor.topicPartition, cursor.position);
				}
				left -= batch.records().size();
				batches.add(batch);
				this.liveness.gotRecords();
			}
		}
		return batches;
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

	/** Stays in the group, and reads nothing. */
	List<Batch<byte[]>> idle(Duration wait) {
		this.assignment.fetchOnly(Set.of());
		try {
			this.consumer.poll(wait);
		}
		catch (OffsetOutOfRangeException ex) {
			// The answer to a fetch from before the pause.
			passGaps(ex);
		}
		this.liveness.check(cursors());
		return List.of();
	}

	/**
	 * Gives new partitions their cursors, and the engine their first offsets to commit.
	 */
	private List<Batch<byte[]>> place() {
		Set<TopicPartition> unpositioned = this.assignment.unpositioned();
		Map<TopicPartition, Long> fixed = (this.ends != null) ? this.ends : Map.of();
		List<Batch<byte[]>> batches = new ArrayList<>();
		if (!unpositioned.isEmpty()) {
			// This comes first: a dead member's open transaction hides the group's
			// offsets.
			Map<Partition, Long> stored = this.context
				.takeOver(unpositioned.stream().map(PartitionCursor::partitionOf).collect(Collectors.toSet()));
			Map<TopicPartition, Long> committed = this.group.acquire(unpositioned).orElse(null);
			if (committed == null) {
				return idle(Duration.ZERO);
			}
			PartitionCursor.toKafka(stored).forEach((partition, offset) -> committed.put(partition, offset.offset()));
			Instant from = this.spec.range().from();
			long notBefore = (from != null && from.isAfter(Instant.now())) ? ReadRange.timestampOf(from)
					: Long.MIN_VALUE;
			this.resolver.starts(unpositioned, committed, fixed).forEach((partition, start) -> {
				PartitionCursor cursor = new PartitionCursor(partition, start,
						(this.ends != null) ? fixed.getOrDefault(partition, 0L) : Long.MAX_VALUE);
				this.assignment.place(cursor);
				cursor.notBefore = notBefore;
				// Even if it has not moved: an offset expires some days after its last
				// commit.
				batches.add(new Batch<>(cursor.partition, List.of(), start));
			});
		}
		this.assignment.acceptChange();
		this.others.reset(fixed.keySet(), this.assignment.cursors().keySet());
		shareLimit();
		return batches;
	}

	/** Turns a stream whose {@code until} has come into a run that ends. */
	private List<Batch<byte[]>> endStream() {
		Map<TopicPartition, Long> fixed = this.resolver.ends(this.partitions);
		this.ends = fixed;
		cursors().forEach((cursor) -> cursor.end = Math.min(cursor.end, fixed.getOrDefault(cursor.topicPartition, 0L)));
		return place();
	}

	private List<Batch<byte[]>> passGaps(OffsetOutOfRangeException gaps) {
		List<Batch<byte[]>> batches = new ArrayList<>();
		gaps.offsetOutOfRangePartitions().forEach((partition, offset) -> {
			PartitionCursor cursor = Objects.requireNonNull(this.assignment.cursors().get(partition));
			cursor.position = this.resolver.afterGap(partition, offset,
					(gaps instanceof LogTruncationException cut) ? cut.divergentOffsets().get(partition) : null);
			this.assignment.place(cursor);
			batches.add(new Batch<>(cursor.partition, List.of(), cursor.position));
		});
		return batches;
	}

	private void shareLimit() {
		if (this.ends != null && this.spec.range().isLimited()) {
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
		ReadRange range = this.spec.range();
		return range.isLimited() ? Math.max(0, range.limit() - this.context.taken()) : Long.MAX_VALUE;
	}

	Reader.State state() {
		if (left() == 0) {
			return Reader.State.ENDED;
		}
		if (this.ends == null || this.assignment.hasChanged()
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
