package dev.sluice.kafka.internal;

import java.time.Duration;

/**
 * Decides when the consumer of a series leaves its group between two runs. While it holds
 * partitions nobody else can read them, and the group cannot be rewound.
 */
final class IdleMember {

	private static final Duration CHECK_INTERVAL = Duration.ofSeconds(1);

	/** Joining again costs next to nothing beside a pause of this length. */
	private static final Duration LONGEST_STAY = Duration.ofMinutes(1);

	private final GroupMember group;

	private long lastCheck = System.nanoTime();

	IdleMember(GroupMember group) {
		this.group = group;
	}

	boolean shouldLeave(Duration idleFor) {
		if (idleFor.compareTo(CHECK_INTERVAL) < 0 || System.nanoTime() - this.lastCheck < CHECK_INTERVAL.toNanos()) {
			return false;
		}
		this.lastCheck = System.nanoTime();
		return idleFor.compareTo(LONGEST_STAY) >= 0 || this.group.memberIds().size() > 1;
	}

}
