package dev.sluice.autoconfigure.operations;

import java.time.Instant;
import java.util.Map;

import org.jspecify.annotations.Nullable;

/**
 * What the endpoint says about a stream's pending dead letters. It holds no key, value or
 * message of a letter.
 *
 * @param pending how many letters were counted; unknown if there is a problem
 * @param complete false if there may be more than that
 * @param reasons the letters of each reason, the commonest first
 * @param countedAt when the count began
 * @param problem why there is no count
 */
public record DeadLetterReport(@Nullable Long pending, boolean complete, Map<String, Long> reasons,
		@Nullable Instant countedAt, @Nullable String problem) {

	static DeadLetterReport unknown(String problem) {
		return new DeadLetterReport(null, false, Map.of(), null, problem);
	}

}
