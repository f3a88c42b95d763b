package dev.sluice.flow.internal;

import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.WeakHashMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;

import dev.sluice.flow.Source;

/**
 * What one run of a source leaves for the next run of it in this JVM.
 */
final class SourceHistory {

	private static final Map<Source<?>, SourceHistory> ALL = Collections.synchronizedMap(new WeakHashMap<>());

	/** Closed sessions in which a step or a sink is still at work. */
	private final List<SessionThreads> lingering = new CopyOnWriteArrayList<>();

	/**
	 * The bad records since the last success, by run name and site. Without them, runs of
	 * a few records each could skip a whole topic during an outage.
	 */
	private final Map<String, Map<String, Integer>> streaks = new ConcurrentHashMap<>();

	static SourceHistory of(Source<?> source) {
		return ALL.computeIfAbsent(source, (key) -> new SourceHistory());
	}

	void linger(SessionThreads threads) {
		this.lingering.add(threads);
	}

	boolean hasLingeringWork() {
		this.lingering.removeIf(SessionThreads::haveEnded);
		return !this.lingering.isEmpty();
	}

	Map<String, Integer> streaks(String runName) {
		return this.streaks.getOrDefault(runName, Map.of());
	}

	void keepStreaks(String runName, Map<String, Integer> lengths) {
		this.streaks.compute(runName, (name, old) -> lengths.isEmpty() ? null : lengths);
	}

}
