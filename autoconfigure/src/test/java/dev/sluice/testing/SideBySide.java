package dev.sluice.testing;

import java.util.LinkedHashMap;
import java.util.Map;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.stream.Stream;

import org.junit.jupiter.api.DynamicTest;

import static org.assertj.core.api.Assertions.assertThat;

/**
 * Tests that mostly wait. They all run at once, on threads of their own, so that together
 * they take as long as the longest. Their factory should run in {@code SAME_THREAD} mode,
 * or each would hold one of JUnit's few threads.
 */
public final class SideBySide {

	private final Map<String, Future<?>> started = new LinkedHashMap<>();

	public void start(String name, Runnable test) {
		FutureTask<?> task = new FutureTask<>(test, null);
		Thread thread = new Thread(task, name);
		thread.setDaemon(true);
		thread.start();
		this.started.put(name, task);
	}

	public Stream<DynamicTest> tests() {
		return this.started.entrySet()
			.stream()
			.map((test) -> DynamicTest.dynamicTest(test.getKey(),
					() -> assertThat(test.getValue()).succeedsWithin(Waits.PATIENCE)));
	}

}
