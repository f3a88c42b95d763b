package dev.sluice.flow.internal;

import java.util.List;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;

import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

import dev.sluice.flow.Plan;
import dev.sluice.flow.Run;
import dev.sluice.flow.RunListener;
import dev.sluice.flow.RunStatus;

/**
 * Tells a run's listeners, and keeps their failures and delays away from its work.
 */
final class ListenerNotifier {

	private static final Logger logger = LoggerFactory.getLogger(ListenerNotifier.class);

	private final Run run;

	private final List<RunListener> listeners;

	private final ScheduledExecutorService timer;

	private boolean finished;

	ListenerNotifier(Run run, Plan plan) {
		this.run = run;
		this.listeners = plan.listeners();
		this.timer = Executors.newSingleThreadScheduledExecutor(SessionThreads.daemons(plan.name(), "progress"));
	}

	@SuppressWarnings("FutureReturnValueIgnored") // The task never throws.
	synchronized void started() {
		tell((listener) -> listener.started(this.run));
		if (!this.listeners.isEmpty()) {
			this.timer.scheduleWithFixedDelay(this::progress, 1, 1, TimeUnit.SECONDS);
		}
	}

	private synchronized void progress() {
		RunStatus status = this.run.status();
		if (!this.finished && !status.state().hasEnded()) {
			tell((listener) -> listener.progress(this.run, status));
		}
	}

	synchronized void finished(RunStatus status) {
		this.finished = true;
		this.timer.shutdown();
		tell((listener) -> listener.finished(this.run, status));
	}

	/** Says whether the caller is one of the listeners, which the run's end waits for. */
	boolean isCaller() {
		return Thread.holdsLock(this);
	}

	private void tell(Consumer<RunListener> event) {
		for (RunListener listener : this.listeners) {
			try {
				event.accept(listener);
			}
			catch (Throwable ex) {
				logger.warn("{}: listener {} threw", this.run.name(), listener.getClass().getName(), ex);
			}
		}
	}

}
