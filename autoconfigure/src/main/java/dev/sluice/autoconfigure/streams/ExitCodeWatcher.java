package dev.sluice.autoconfigure.streams;

import java.util.List;
import java.util.Optional;
import java.util.concurrent.ExecutionException;

import dev.sluice.flow.Run;
import dev.sluice.flow.RunStatus;

import org.springframework.boot.SpringApplication;
import org.springframework.context.ApplicationContext;

/**
 * Exits through {@link SpringApplication#exit} when a stream has failed and the JVM has
 * no other work left. Without it the JVM would end with 0, and a supervisor would not
 * restart it.
 */
final class ExitCodeWatcher {

	private static final String NAME = "sluice-streams";

	private final List<Run> runs;

	private final ApplicationContext context;

	private final Thread thread = new Thread(this::watch, NAME);

	ExitCodeWatcher(List<Run> runs, ApplicationContext context) {
		this.context = context;
		this.runs = runs;
		if (!runs.isEmpty()) {
			this.thread.setDaemon(false);
			this.thread.start();
		}
	}

	void cancel() {
		// The watcher closes the context itself, and must not interrupt that.
		if (!this.thread.equals(Thread.currentThread())) {
			this.thread.interrupt();
		}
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
				System.exit(SpringApplication.exit(this.context));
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
