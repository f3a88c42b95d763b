package dev.sluice.flow.spi;

import java.time.Duration;
import java.util.HashMap;
import java.util.Map;

/**
 * Tells which offsets need committing: those that have moved, and now and then all,
 * because a broker forgets an offset some days after its last commit.
 */
public final class RecentCommits {

	private static final long REFRESH = Duration.ofMinutes(10).toNanos();

	private final Map<Partition, Long> committed = new HashMap<>();

	private long since = System.nanoTime();

	public Map<Partition, Long> due(Map<Partition, Long> offsets) {
		if (System.nanoTime() - this.since >= REFRESH) {
			forgetAll();
		}
		Map<Partition, Long> due = new HashMap<>(offsets);
		due.entrySet().removeAll(this.committed.entrySet());
		return due;
	}

	public void note(Map<Partition, Long> offsets) {
		this.committed.putAll(offsets);
	}

	public void forgetAll() {
		this.committed.clear();
		this.since = System.nanoTime();
	}

}
