package dev.sluice.autoconfigure.operations;

import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

import dev.sluice.flow.Run;
import dev.sluice.flow.RunListener;
import dev.sluice.flow.RunStatus;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.slf4j.event.Level;

/**
 * Logs how far a long run is, and how each run ended.
 */
final class ProgressLog implements RunListener {

	private static final Logger logger = LoggerFactory.getLogger("dev.sluice.progress");

	private final Duration interval;

	private final Map<Run, Duration> lastLogged = new ConcurrentHashMap<>();

	ProgressLog(Duration interval) {
		this.interval = interval;
	}

	@Override
	public void progress(Run run, RunStatus status) {
		Duration elapsed = status.result().duration();
		if (run.isBounded()
				&& elapsed.minus(this.lastLogged.getOrDefault(run, Duration.ZERO)).compareTo(this.interval) >= 0) {
			this.lastLogged.put(run, elapsed);
			logger.info("{}: {}", run.name(), StatusFormatter.progress(status));
		}
	}

	@Override
	public void finished(Run run, RunStatus status) {
		this.lastLogged.remove(run);
		// A schedule that finds nothing to do would fill the log.
		boolean uneventful = status.state() == RunStatus.State.COMPLETED && status.result().read() == 0;
		logger.atLevel(uneventful ? Level.DEBUG : Level.INFO)
			.log("{}: {}", run.name(), StatusFormatter.summary(status));
	}

}
