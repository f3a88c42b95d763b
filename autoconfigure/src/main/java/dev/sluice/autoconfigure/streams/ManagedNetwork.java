package dev.sluice.autoconfigure.streams;

import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;

import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.scheduling.concurrent.ConcurrentTaskScheduler;
import org.springframework.scheduling.concurrent.CustomizableThreadFactory;
import org.springframework.scheduling.support.CronTrigger;
import org.springframework.util.function.SingletonSupplier;

import dev.sluice.flow.Network;
import dev.sluice.flow.Run;
import dev.sluice.flow.RunCancelledException;
import dev.sluice.flow.RunStatus.State;
import dev.sluice.flow.SluiceException;
import dev.sluice.flow.SluiceRuntime;

/**
 * A declared stream or a {@link Network} bean that Spring runs: continuously, once or on
 * a schedule.
 */
final class ManagedNetwork {

	private static final Logger logger = LoggerFactory.getLogger(ManagedNetwork.class);

	private final String name;

	private final Supplier<Network> network;

	private final RunOptions options;

	private final @Nullable String cron;

	private @Nullable ScheduledExecutorService scheduler;

	private @Nullable Runnable scheduledRun;

	private volatile @Nullable Run run;

	private volatile boolean lastScheduledRunFailed;

	ManagedNetwork(String name, Supplier<Network> network, RunOptions options, SluiceRuntime runtime) {
		this.name = name;
		this.network = SingletonSupplier
			.of(() -> options.applyTo(network.get()).named(name).runtime(runtime).waitForBrokers());
		this.options = options;
		this.cron = options.cron();
	}

	String name() {
		return this.name;
	}

	Network network() {
		return this.network.get();
	}

	boolean isScheduled() {
		return this.cron != null;
	}

	/** Returns the latest run that Spring started. */
	Optional<Run> run() {
		return Optional.ofNullable(this.run);
	}

	/** A failed schedule stays failed until one of its runs completes. */
	boolean hasFailed() {
		return this.lastScheduledRunFailed || latestRunIs(State.FAILED);
	}

	private boolean latestRunIs(State state) {
		return run().filter((latest) -> latest.status().state() == state).isPresent();
	}

	/** Starts it. A schedule begins no run once the context is closing. */
	synchronized void start(BooleanSupplier closing) {
		if (!this.options.autoStart()) {
			return;
		}
		if (this.cron != null) {
			// Its thread is no daemon, so it keeps the JVM alive between runs.
			ScheduledExecutorService executor = Executors
				.newSingleThreadScheduledExecutor(new CustomizableThreadFactory("sluice-schedule-" + this.name + "-"));
			this.scheduler = executor;
			this.scheduledRun = () -> runOnSchedule(() -> executor.isShutdown() || closing.getAsBoolean());
			// The trigger takes the next time after a run has ended, so runs never
			// overlap.
			Objects.requireNonNull(
					new ConcurrentTaskScheduler(executor).schedule(this.scheduledRun, new CronTrigger(this.cron)));
		}
		else if (!this.options.bounded()) {
			this.run = network().start();
		}
		else if (!latestRunIs(State.COMPLETED)) {
			// A context that is restarted does not repeat what it has finished.
			this.run = network().submit();
		}
	}

	/**
	 * Starts it again if its latest run has failed. A schedule gets one run now.
	 * @return whether it had failed
	 */
	synchronized boolean restart() {
		if (!latestRunIs(State.FAILED)) {
			return false;
		}
		if (this.scheduler == null) {
			start(() -> false);
			return true;
		}
		Run failed = this.run;
		Runnable next = Objects.requireNonNull(this.scheduledRun);
		// Several requests, or a request and the schedule, make up for one failure once.
		this.scheduler.execute(() -> run().filter((latest) -> latest.equals(failed)).ifPresent((same) -> next.run()));
		return true;
	}

	private void runOnSchedule(BooleanSupplier stopped) {
		try {
			Run next;
			synchronized (this) {
				if (stopped.getAsBoolean()) {
					return;
				}
				next = network().submit();
				this.run = next;
			}
			next.await();
			this.lastScheduledRunFailed = false;
		}
		catch (RunCancelledException ex) {
			logger.debug("The scheduled run of {} was cancelled", this.name);
		}
		catch (SluiceException ex) {
			this.lastScheduledRunFailed = true;
			logger.error("The scheduled run of {} has failed, and the next starts at its last commit: {}", this.name,
					ex.getMessage());
		}
	}

	/** Ends the schedule and asks the run to stop, without waiting. */
	synchronized void requestStop() {
		if (this.scheduler != null) {
			this.scheduler.shutdownNow();
			this.scheduler = null;
		}
		run().ifPresent(Run::stop);
	}

	void awaitStop() {
		try {
			run().ifPresent(Run::close);
		}
		catch (SluiceException ex) {
			logger.debug("{} had failed, which has been logged", this.name);
		}
	}

}
