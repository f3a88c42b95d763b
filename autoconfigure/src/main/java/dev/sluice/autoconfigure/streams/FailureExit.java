package dev.sluice.autoconfigure.streams;

import java.util.List;
import java.util.Optional;
import java.util.concurrent.ExecutionException;

import dev.sluice.flow.Run;
import dev.sluice.flow.RunStatus;

/**
 * Makes a JVM that ends because its streams failed end with 1. Left alone it would end
 * with 0, and a supervisor would not restart it. It never ends a JVM that has other work.
 */
final class FailureExit {

	private static final String NAME = "sluice-streams";

	private final List<Run> runs;

	private final Thread thread = new Thread(this::watch, NAME);

	FailureExit(List<Run> runs) {
		this.runs = runs;
		if (!runs.isEmpty()) {
			this.thread.setDaemon(false);
			this.thread.start();
		}
	}

	void cancel() {
		this.thread.interrupt();
	}

	private void watch() {
		try {
			boolean failed = false;
			for (Run run : this.runs) {
				failed |= fails(run);
			}
			if (failed) {
				for (Optional<Thread> other = otherWork(); other.isPresent(); other = otherWork()) {
					other.get().join();
				}
				System.exit(1);
			}
		}
		catch (InterruptedException ex) {
			Thread.currentThread().interrupt();
		}
	}

	private static boolean fails(Run run) throws InterruptedException {
		try {
			run.completion().toCompletableFuture().get();
			return false;
		}
		catch (ExecutionException ex) {
			return run.status().state() == RunStatus.State.FAILED;
		}
	}

	// DestroyJavaVM is what the main thread becomes while it waits for the others.
	private static Optional<Thread> otherWork() {
		return Thread.getAllStackTraces()
			.keySet()
			.stream()
			.filter((thread) -> !thread.isDaemon() && !List.of(NAME, "DestroyJavaVM").contains(thread.getName()))
			.findAny();
	}

}
