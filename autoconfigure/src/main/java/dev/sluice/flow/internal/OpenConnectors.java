package dev.sluice.flow.internal;

import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

import dev.sluice.flow.Plan;
import dev.sluice.flow.spi.Failures;
import dev.sluice.flow.spi.Partition;
import dev.sluice.flow.spi.Position;
import dev.sluice.flow.spi.Reader;
import dev.sluice.flow.spi.ReusableReader;
import dev.sluice.flow.spi.SourceConnector;
import dev.sluice.flow.spi.Writer;

/**
 * A session's reader and writers, from opening to closing. A series hands them from one
 * run to the next.
 */
final class OpenConnectors {

	private static final Logger logger = LoggerFactory.getLogger(OpenConnectors.class);

	/** How long closing waits for threads that have been told to end. */
	private static final Duration THREADS_END = Duration.ofSeconds(2);

	final Participants participants;

	final SessionThreads threads;

	final SessionContext context;

	/** What the position store has been given since the partitions were last restored. */
	final Map<Partition, Position> stored = new HashMap<>();

	final Set<Partition> restored = new HashSet<>();

	private final Plan plan;

	private final SourceHistory history;

	private @Nullable Opened opened;

	OpenConnectors(RunScope run, StopSignal stop) {
		this.plan = run.plan;
		this.history = run.history;
		this.participants = new Participants(run.plan);
		this.threads = new SessionThreads(run.plan.name(), this::threadDied);
		this.context = new SessionContext(run, stop, this.participants, this.threads);
	}

	private void threadDied(Throwable cause) {
		this.context.stopSignal().fail(cause);
	}

	/** Opens the source and the destinations, unless an earlier run has. */
	@SuppressWarnings("unchecked") // The engine passes values on without looking at them.
	Opened open(SourceConnector<?> source) {
		if (this.opened == null) {
			OpenDestinations destinations = new OpenDestinations(this.plan, this.context);
			Reader<Object, Object> reader = this.participants
				.addReader((Reader<Object, Object>) source.open(this.context));
			this.context.opened(reader);
			this.opened = new Opened(reader, destinations, destinations.open(this.participants));
		}
		return this.opened;
	}

	private @Nullable ReusableReader<?, ?> reusableReader() {
		return (this.opened != null && this.opened.reader() instanceof ReusableReader<?, ?> reader) ? reader : null;
	}

	/**
	 * Ends a run that has committed everything, and keeps its reader and writers open.
	 * @return false if they cannot serve another run
	 */
	boolean suspend(RunScope run) {
		if (reusableReader() == null || !this.threads.forgetCalls()) {
			return false;
		}
		this.participants.closeSteps();
		this.context.serve(run, new StopSignal(run.clock));
		return true;
	}

	/** Says whether they are still worth keeping. */
	boolean idle(Duration idleFor) {
		try {
			return Objects.requireNonNull(reusableReader()).idle(idleFor) && isIntact();
		}
		catch (RuntimeException ex) {
			logger.debug("{}: the series connects anew for its next run: {}", this.plan.name(), Failures.describe(ex));
			return false;
		}
	}

	/** Says whether they can serve the given run, which they then belong to. */
	boolean resume(RunScope run, StopSignal stop) {
		if (!isIntact()) {
			return false;
		}
		// A failure that a new reader would get over must not end the run.
		this.context.serve(run, new StopSignal(run.clock));
		if (!Objects.requireNonNull(reusableReader()).startNextRun() || !isIntact()) {
			return false;
		}
		this.context.serve(run, stop);
		return true;
	}

	private boolean isIntact() {
		return this.context.stopSignal().failure() == null;
	}

	void close() {
		this.context.stopSignal().close();
		this.participants.close();
		this.threads.join(THREADS_END);
		if (!this.threads.haveEnded()) {
			logger.warn("{}: a step or a destination has not yet returned. Its source is not read again until it has.",
					this.plan.name());
			this.history.linger(this.threads);
		}
	}

	/**
	 * What has been opened.
	 *
	 * @param letters the writer of dead letters, if the policy has one
	 */
	record Opened(Reader<Object, Object> reader, OpenDestinations destinations, @Nullable Writer<Object> letters) {

	}

}
