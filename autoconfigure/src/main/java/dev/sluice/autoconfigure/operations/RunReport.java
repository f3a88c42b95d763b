package dev.sluice.autoconfigure.operations;

import java.util.List;

import dev.sluice.flow.RunResult;
import dev.sluice.flow.RunStatus;
import org.jspecify.annotations.Nullable;

import org.springframework.boot.actuate.endpoint.OperationResponseBody;

/**
 * What the endpoint says about a source, a destination, or the runs of one name.
 *
 * @param state {@code IDLE} before the first run, else the state of the newest
 * @param lag the offsets still to read, as last known; unknown before the first run
 * @param inFlight the records that were read and are not yet finished
 * @param current the counts of each run that is at work
 * @param lastResult the counts of the last run that ended
 * @param lastFailure why that one failed, if it did
 */
public record RunReport(String state, @Nullable Long lag, long inFlight, List<RunResult> current,
		@Nullable RunResult lastResult, @Nullable String lastFailure) implements OperationResponseBody {

	static RunReport of(TrackedRuns tracked) {
		RunStatus last = tracked.last();
		return new RunReport(tracked.state(), (last != null || !tracked.active().isEmpty()) ? tracked.lag() : null,
				tracked.inFlight(), tracked.active().stream().map((run) -> run.status().result()).toList(),
				(last != null) ? last.result() : null,
				(last != null && last.failure() != null) ? last.failure().getMessage() : null);
	}

}
