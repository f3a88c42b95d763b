package dev.sluice.schema;

import dev.sluice.serde.JsonException;
import dev.sluice.serde.SafeToQuote;
import org.apache.kafka.common.errors.AuthenticationException;
import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.common.errors.InvalidConfigurationException;
import org.apache.kafka.common.errors.SerializationException;
import org.jspecify.annotations.Nullable;

/**
 * Kafka's exceptions, whose types tell whose fault a problem is, with messages that a run
 * may repeat.
 */
final class Problems {

	private Problems() {
	}

	static final class BadRecord extends SerializationException implements SafeToQuote {

		BadRecord(String message) {
			super(message);
		}

		BadRecord(JsonException cause) {
			super(cause.getMessage(), cause);
		}

	}

	/** The settings or the registry's content must change. */
	static final class Misconfigured extends InvalidConfigurationException implements SafeToQuote {

		Misconfigured(String message) {
			super(message);
		}

		Misconfigured(String message, Throwable cause) {
			super(message, cause);
		}

	}

	static final class NotAuthenticated extends AuthenticationException implements SafeToQuote {

		NotAuthenticated(String message, @Nullable Throwable cause) {
			super(message, cause);
		}

	}

	static final class NotAuthorized extends AuthorizationException implements SafeToQuote {

		NotAuthorized(String message) {
			super(message);
		}

	}

}
