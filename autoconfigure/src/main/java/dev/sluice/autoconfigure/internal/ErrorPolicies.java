package dev.sluice.autoconfigure.internal;

import org.jspecify.annotations.Nullable;

import dev.sluice.flow.ErrorPolicy;
import dev.sluice.internal.Require;

/**
 * Turns {@code on-error} and {@code dead-letter-topic} into a policy.
 */
public final class ErrorPolicies {

	private ErrorPolicies() {
	}

	public static ErrorPolicy of(ErrorPolicy.Action action, String topicProperty, @Nullable String topic) {
		return switch (action) {
			case FAIL -> ErrorPolicy.fail();
			case SKIP -> ErrorPolicy.skip();
			case DEAD_LETTER ->
				OptionalProperty.map(topicProperty, topic, (name) -> ErrorPolicy.deadLetter(Require.topic(name)))
					.orElseGet(ErrorPolicy::deadLetter);
		};
	}

}
