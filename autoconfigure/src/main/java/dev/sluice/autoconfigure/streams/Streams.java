package dev.sluice.autoconfigure.streams;

import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

import dev.sluice.flow.Network;
import dev.sluice.flow.Run;
import dev.sluice.flow.RunStatus;
import dev.sluice.flow.SluiceException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

import org.springframework.boot.ExitCodeGenerator;
import org.springframework.context.SmartLifecycle;

/**
 * An application's streams. They start with it, and when it stops they finish and commit
 * what they have begun. A stream that fails stays stopped while the others go on, and the
 * application's exit code is then 1. Thread-safe.
 */
public final class Streams implements SmartLifecycle, ExitCodeGenerator {

	private static final Logger logger = LoggerFactory.getLogger(Streams.class);

	private final List<DeclaredStream> declared;

	private final Map<String, Network> networks = new LinkedHashMap<>();

	private final Map<String, Run> runs = new ConcurrentHashMap<>();

	private volatile @Nullable FailureExit exit;

	Streams(List<DeclaredStream> declared, StreamNetworks networks) {
		this.declared = declared;
		declared.forEach((stream) -> this.networks.put(stream.name(), networks.network(stream)));
	}

	public Set<String> names() {
		return Collections.unmodifiableSet(this.networks.keySet());
	}

	/**
	 * Gives a stream with all of its settings, to execute, start or replay yourself.
	 * @param name the stream's name
	 * @return its network
	 * @throws IllegalArgumentException if there is no such stream
	 */
	public Network network(String name) {
		Network network = this.networks.get(name);
		if (network == null) {
			throw new IllegalArgumentException("There is no stream '" + name + "'. The streams are " + names());
		}
		return network;
	}

	/**
	 * Gives the run that started with the application, which may have ended.
	 * @param name the stream's name
	 * @return the run, or empty if there was none
	 */
	public Optional<Run> run(String name) {
		return Optional.ofNullable(this.runs.get(name));
	}

	@Override
	public synchronized void start() {
		if (isRunning()) {
			return;
		}
		for (DeclaredStream stream : this.declared) {
			if (stream.autoStart()) {
				Network network = network(stream.name());
				this.runs.put(stream.name(), stream.once() ? network.submit() : network.start());
			}
		}
		this.exit = new FailureExit(List.copyOf(this.runs.values()));
	}

	/** Waits for the streams that drain their topic once, and throws a failure of one. */
	void awaitDrained() {
		List<Run> bounded = this.runs.values().stream().filter(Run::isBounded).toList();
		// One failure ends the application, and must not cut the other streams short.
		bounded.forEach((run) -> run.completion().handle((result, failure) -> run).toCompletableFuture().join());
		bounded.forEach(Run::await);
	}

	@Override
	public synchronized void stop() {
		Optional.ofNullable(this.exit).ifPresent(FailureExit::cancel);
		this.runs.values().forEach(Run::stop);
		for (Run run : this.runs.values()) {
			try {
				run.close();
			}
			catch (SluiceException ex) {
				logger.debug("Stream {} had failed, as its run has logged", run.name(), ex);
			}
		}
		this.exit = null;
	}

	@Override
	public boolean isRunning() {
		return this.exit != null;
	}

	/** Starts with spring-kafka's listeners: after most else, and stops before it. */
	@Override
	public int getPhase() {
		return DEFAULT_PHASE - 100;
	}

	@Override
	public int getExitCode() {
		return this.runs.values().stream().anyMatch((run) -> run.status().state() == RunStatus.State.FAILED) ? 1 : 0;
	}

}
