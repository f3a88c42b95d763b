package dev.sluice.kafka.internal;

import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;

import dev.sluice.kafka.GroupTimeoutException;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.TimeoutException;

/**
 * Watches the partitions of a bounded run that other members hold. The run is over only
 * when they are read too: the holder may be dead, and then they come to this member.
 */
final class OtherMembers {

	private static final long CHECK_INTERVAL = Duration.ofMillis(100).toNanos();

	private final GroupMember group;

	private final OffsetResolver resolver;

	private final Duration timeout;

	private final Set<TopicPartition> unread = new HashSet<>();

	private Map<TopicPartition, Long> seen = Map.of();

	private long lastCheck = System.nanoTime() - CHECK_INTERVAL;

	private long lastMove;

	private boolean waiting;

	private boolean holdsNothing;

	private long lastRebalance;

	OtherMembers(GroupMember group, OffsetResolver resolver, Duration timeout) {
		this.group = group;
		this.resolver = resolver;
		this.timeout = timeout;
	}

	/** Starts again after a rebalance. */
	void reset(Set<TopicPartition> all, Set<TopicPartition> own) {
		this.unread.clear();
		this.unread.addAll(all);
		this.unread.removeAll(own);
		this.waiting = false;
		this.holdsNothing = own.isEmpty();
		this.lastRebalance = System.nanoTime();
	}

	boolean areDone() {
		return this.unread.isEmpty();
	}

	/**
	 * Checks how far the other members have committed.
	 * @param hasRead whether this run has read anything itself
	 */
	void check(Map<TopicPartition, Long> ends, boolean hasRead) {
		long now = System.nanoTime();
		if (this.unread.isEmpty() || now - this.lastCheck < CHECK_INTERVAL) {
			return;
		}
		this.lastCheck = now;
		// Partitions that nobody holds are on their way here, and their offsets must be
		// checked and committed even if there is nothing to read.
		if (this.holdsNothing && now - this.lastRebalance < this.timeout.toNanos()
				&& !this.group.heldByOthers().containsAll(this.unread)) {
			return;
		}
		if (!this.waiting) {
			this.waiting = true;
			this.lastMove = now;
			dropRead(this.resolver.earliest(this.unread), ends);
		}
		Map<TopicPartition, Long> offsets = committed();
		if (!offsets.equals(this.seen)) {
			this.seen = offsets;
			this.lastMove = now;
		}
		dropRead(offsets, ends);
		if (this.unread.isEmpty() || now - this.lastMove < this.timeout.toNanos()) {
			return;
		}
		if (!hasRead || this.timeout.compareTo(this.group.longestSession()) <= 0) {
			throw new GroupTimeoutException("Timed out after " + this.timeout.toMillis()
					+ " ms: other members of group " + this.group.id() + " hold " + this.unread
					+ " and have committed nothing. They may be dead, with a session.timeout.ms that has not passed yet. "
					+ "Run again, stop them, or raise the source's group-timeout.", null);
		}
		// They have outlasted any session, so they are alive, perhaps in a long
		// transaction.
		this.unread.clear();
	}

	private Map<TopicPartition, Long> committed() {
		try {
			Map<TopicPartition, Long> offsets = new HashMap<>();
			if (!this.unread.isEmpty()) {
				this.group.offsets()
					.fetch(Set.copyOf(this.unread), Duration.ofSeconds(1))
					.forEach((partition, offset) -> offsets.put(partition, offset.offset()));
			}
			return offsets;
		}
		catch (TimeoutException ex) {
			// Offsets in an open transaction cannot be read until it ends.
			return this.seen;
		}
	}

	private void dropRead(Map<TopicPartition, Long> offsets, Map<TopicPartition, Long> ends) {
		this.unread.removeIf((partition) -> offsets.getOrDefault(partition, -1L) >= ends.getOrDefault(partition, 0L));
	}

}
