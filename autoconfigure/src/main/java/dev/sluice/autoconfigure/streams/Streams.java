package dev.sluice.autoconfigure.streams;

import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;

import org.jspecify.annotations.Nullable;
import org.springframework.boot.ExitCodeGenerator;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.SmartLifecycle;

import dev.sluice.autoconfigure.SluiceConfigurationException;
import dev.sluice.flow.Network;
import dev.sluice.flow.Run;

/**
 * The application's declared streams, and the {@link Network} beans under
 * {@code sluice.networks}. They start with the application. When it stops, they finish
 * and commit what they have begun. A stream that fails stays stopped until it is
 * {@link #restart restarted}, while the others go on, and the application's exit code is
 * then 1. Thread-safe.
 */
public final class Streams implements SmartLifecycle, ExitCodeGenerator {

	private final Map<String, ManagedNetwork> networks = new LinkedHashMap<>();

	private final ConfigurableApplicationContext context;

	private volatile @Nullable ExitCodeWatcher watcher;

	Streams(List<ManagedNetwork> networks, ConfigurableApplicationContext context) {
		this.context = context;
		for (ManagedNetwork network : networks) {
			if (this.networks.put(network.name(), network) != null) {
				throw new SluiceConfigurationException(
						"Two entries under sluice.streams and sluice.networks run under the name '" + network.name()
								+ "'.",
						"Rename or remove one of them.");
			}
		}
	}

	public Set<String> names() {
		return Collections.unmodifiableSet(this.networks.keySet());
	}

	/**
	 * Tells whether a stream runs on a schedule.
	 * @param name the stream's name
	 * @return false also if there is no such stream
	 */
	public boolean isScheduled(String name) {
		return Optional.ofNullable(this.networks.get(name)).filter(ManagedNetwork::isScheduled).isPresent();
	}

	/**
	 * Returns a stream with all of its settings, to execute, start or replay yourself.
	 * @param name the stream's name
	 * @return its network
	 * @throws IllegalArgumentException if there is no such stream
	 */
	public Network network(String name) {
		ManagedNetwork network = this.networks.get(name);
		if (network == null) {
			throw new IllegalArgumentException("There is no stream '" + name + "'. The streams are " + names());
		}
		return network.network();
	}

	/**
	 * Returns the run that started with the application, or the latest run of a schedule.
	 * It may have ended.
	 * @param name the stream's name
	 * @return the run, or empty if there was none
	 */
	public Optional<Run> run(String name) {
		return Optional.ofNullable(this.networks.get(name)).flatMap(ManagedNetwork::run);
	}

	@Override
	public synchronized void start() {
		if (isRunning()) {
			return;
		}
		// A wrong setting must stop the application before any stream has started.
		this.networks.values().forEach(ManagedNetwork::network);
		try {
			this.networks.values().forEach((network) -> network.start(this.context::isClosed));
		}
		catch (RuntimeException ex) {
			stop();
			throw ex;
		}
		this.watcher = new ExitCodeWatcher(unscheduledRuns(), this.context);
	}

	/**
	 * Starts a stream again that has failed, from its last commit. One with a schedule
	 * runs now.
	 * @param name the stream's name
	 * @return false if there is no such stream, its latest run has not failed, or the
	 * application is stopping
	 */
	public synchronized boolean restart(String name) {
		ManagedNetwork network = this.networks.get(name);
		ExitCodeWatcher earlier = this.watcher;
		if (network == null || earlier == null || !network.restart()) {
			return false;
		}
		earlier.cancel();
		this.watcher = new ExitCodeWatcher(unscheduledRuns(), this.context);
		return true;
	}

	private List<Run> unscheduledRuns() {
		return this.networks.values()
			.stream()
			.filter((network) -> !network.isScheduled())
			.flatMap((network) -> network.run().stream())
			.toList();
	}

	/** Waits for the streams with {@code mode: once}, and throws the failure of any. */
	void awaitDrained() {
		List<Run> bounded = unscheduledRuns().stream().filter(Run::isBounded).toList();
		// One failure ends the application, so the others are awaited before it is
		// thrown.
		bounded.forEach((run) -> run.completion().handle((result, failure) -> run).toCompletableFuture().join());
		bounded.forEach(Run::await);
	}

	@Override
	public synchronized void stop() {
		Optional.ofNullable(this.watcher).ifPresent(ExitCodeWatcher::cancel);
		this.networks.values().forEach(ManagedNetwork::requestStop);
		this.networks.values().forEach(ManagedNetwork::awaitStop);
		this.watcher = null;
	}

	@Override
	public boolean isRunning() {
		return this.watcher != null;
	}

	/** Uses the phase of spring-kafka's listeners, which start late and stop early. */
	@Override
	public int getPhase() {
		return DEFAULT_PHASE - 100;
	}

	@Override
	public int getExitCode() {
		return this.networks.values().stream().anyMatch(ManagedNetwork::hasFailed) ? 1 : 0;
	}

}
