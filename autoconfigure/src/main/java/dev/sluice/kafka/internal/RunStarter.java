package dev.sluice.kafka.internal;

import java.time.Duration;
import java.util.Map;

import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;

import dev.sluice.flow.RunCancelledException;
import dev.sluice.flow.spi.ReadContext;
import dev.sluice.kafka.GroupTimeoutException;

/**
 * Gets a consumer its partitions when a run starts, and fixes where a bounded run ends.
 */
final class RunStarter {

	private final KafkaConsumer<?, ?> consumer;

	private final SourceSettings<?> settings;

	private final ReadContext context;

	private final GroupMember group;

	private final AssignedPartitions assignment;

	private final ConsumerPoller poller;

	private final SourceRunState run;

	RunStarter(KafkaConsumer<?, ?> consumer, SourceSettings<?> settings, ReadContext context, GroupMember group,
			AssignedPartitions assignment, ConsumerPoller poller, SourceRunState run) {
		this.consumer = consumer;
		this.settings = settings;
		this.context = context;
		this.group = group;
		this.assignment = assignment;
		this.poller = poller;
		this.run = run;
	}

	/**
	 * Joins the group, and fixes a bounded run's end offsets before it waits for an
	 * assignment.
	 */
	void join() {
		Repair repair = this.settings.repair();
		String alone = (repair != null) ? repair.needsGroupAloneTo() : null;
		if (alone != null) {
			this.group.requireNoOtherMembers(alone);
		}
		subscribe();
		// Only a poll starts the join, which then goes on in the background.
		this.consumer.poll(Duration.ZERO);
		fixEnds();
		long start = System.nanoTime();
		while (!this.assignment.hasJoined()
				|| (alone != null && !this.assignment.unpositioned().containsAll(this.group.partitions()))) {
			if (alone != null && this.assignment.hasJoined()) {
				this.group.requireNoOtherMembers(alone);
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
			this.poller.awaitGroup();
		}
	}

	void unsubscribe() {
		this.assignment.unsubscribe();
	}

	/** Begins the next run of a series that has left its group. */
	void rejoin() {
		this.poller.expectAssignment();
		this.run.ends = null;
		join();
	}

	/** Begins the next run of a series that has stayed in its group. */
	void moveEnds() {
		// Runs that are empty or served from leftovers do not poll, and so hear of no
		// rebalance.
		this.poller.idleIfDue();
		Map<TopicPartition, Long> fixed = this.group.resolver().ends(this.group.partitions());
		this.run.ends = fixed;
		this.assignment.cursors()
			.values()
			.forEach((cursor) -> cursor.end = fixed.getOrDefault(cursor.topicPartition, 0L));
		this.assignment.review();
	}

	/** Takes all partitions without a group, in place of {@link #join()}. */
	void assignAll() {
		this.consumer.assign(this.group.partitions());
		this.assignment.onPartitionsAssigned(this.group.partitions());
		fixEnds();
	}

	private void fixEnds() {
		this.group.topicIds().verify();
		if (this.context.bounded() && this.run.ends == null) {
			this.run.ends = this.group.resolver().ends(this.group.partitions());
		}
	}

	/** Asks the group for the topics that the source has by now. */
	void subscribe() {
		this.consumer.subscribe(this.group.topicIds().topics(), this.assignment);
	}

	static RunCancelledException stoppedWhileJoining() {
		return new RunCancelledException("The run was stopped before it had joined its group");
	}

}
