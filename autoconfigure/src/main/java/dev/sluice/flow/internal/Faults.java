package dev.sluice.flow.internal;

import java.io.IOException;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletionException;

import dev.sluice.flow.Blame;
import dev.sluice.flow.InvalidRowException;
import dev.sluice.flow.OutageException;
import dev.sluice.flow.SluiceException;
import dev.sluice.flow.StepTimeoutException;
import dev.sluice.serde.JsonException;

/**
 * Decides whose fault an exception is, and words it without data.
 */
public final class Faults {

	// By name, because this package knows neither Kafka nor Spring. Subclasses count.
	private static final Set<String> OUTAGES = Set.of(OutageException.class.getName(), "java.net.SocketException",
			"java.io.InterruptedIOException", "java.nio.file.FileSystemException",
			"java.util.concurrent.TimeoutException", "java.util.concurrent.RejectedExecutionException",
			"java.util.concurrent.CancellationException",
			"org.springframework.web.reactive.function.client.WebClientResponseException$BadGateway",
			"org.springframework.web.reactive.function.client.WebClientResponseException$ServiceUnavailable",
			"org.springframework.web.reactive.function.client.WebClientResponseException$GatewayTimeout",
			"org.springframework.web.reactive.function.client.WebClientResponseException$TooManyRequests",
			"java.net.UnknownHostException", "java.net.http.HttpTimeoutException",
			"java.nio.channels.ClosedChannelException", "java.nio.channels.UnresolvedAddressException",
			"java.sql.SQLTransientException", "java.sql.SQLRecoverableException",
			"java.sql.SQLNonTransientConnectionException", "org.apache.kafka.common.errors.RetriableException",
			"org.springframework.dao.TransientDataAccessException",
			"org.springframework.dao.RecoverableDataAccessException",
			"org.springframework.dao.DataAccessResourceFailureException",
			"org.springframework.transaction.CannotCreateTransactionException",
			"org.springframework.web.client.ResourceAccessException",
			"org.springframework.web.client.HttpServerErrorException$BadGateway",
			"org.springframework.web.client.HttpServerErrorException$ServiceUnavailable",
			"org.springframework.web.client.HttpServerErrorException$GatewayTimeout",
			"org.springframework.web.client.HttpClientErrorException$TooManyRequests",
			"org.springframework.web.reactive.function.client.WebClientRequestException");

	private static final Set<String> FATAL = Set.of(SluiceException.class.getName(), "java.lang.InterruptedException",
			"java.lang.LinkageError", "java.lang.OutOfMemoryError", "java.lang.InternalError",
			"javax.net.ssl.SSLException", "org.springframework.beans.factory.BeanCreationException",
			"org.springframework.beans.factory.NoSuchBeanDefinitionException",
			"org.springframework.web.client.HttpClientErrorException$Unauthorized",
			"org.springframework.web.client.HttpClientErrorException$Forbidden",
			"org.springframework.web.reactive.function.client.WebClientResponseException$Unauthorized",
			"org.springframework.web.reactive.function.client.WebClientResponseException$Forbidden",
			"org.apache.kafka.common.errors.InterruptException",
			"org.apache.kafka.common.errors.AuthenticationException",
			"org.apache.kafka.common.errors.AuthorizationException",
			"org.apache.kafka.common.errors.InvalidConfigurationException",
			"org.apache.kafka.common.config.ConfigException",
			"org.springframework.dao.InvalidDataAccessResourceUsageException",
			"org.springframework.dao.PermissionDeniedDataAccessException");

	// Connection, rollback, resources and operator intervention, as SQL states class
	// them.
	private static final Set<String> SQL_OUTAGES = Set.of("08", "40", "53", "57", "58");

	// A login, a statement, a database or a schema that is wrong.
	private static final Set<String> SQL_MISTAKES = Set.of("28", "42", "3D", "3F");

	private static final int MAX_CAUSES = 20;

	private static final ClassValue<Blame> BY_CLASS = new ClassValue<>() {

		@Override
		protected Blame computeValue(Class<?> type) {
			if (OUTAGES.contains(type.getName())) {
				return Blame.OUTAGE;
			}
			if (FATAL.contains(type.getName())) {
				return Blame.RUN;
			}
			return (type.getSuperclass() != null) ? get(type.getSuperclass()) : Blame.RECORD;
		}

	};

	private Faults() {
	}

	public static Blame blame(Throwable thrown) {
		List<Throwable> causes = causes(thrown);
		// Pools and Spring report a refused login as a failure to connect.
		for (Throwable cause : causes) {
			if (isSqlMistake(cause)) {
				return Blame.RUN;
			}
		}
		for (Throwable cause : causes) {
			if (cause instanceof JsonException json && json.isTypeAtFault()) {
				return Blame.RUN;
			}
			if (hasSqlState(cause, SQL_OUTAGES)) {
				return Blame.OUTAGE;
			}
			// Parsers subclass IOException. The class itself is a full disk or a broken
			// pipe.
			Blame blame = (cause.getClass() == IOException.class) ? Blame.OUTAGE : BY_CLASS.get(cause.getClass());
			if (blame != Blame.RECORD) {
				return blame;
			}
		}
		return Blame.RECORD;
	}

	public static boolean isSqlMistake(Throwable thrown) {
		return hasSqlState(thrown, SQL_MISTAKES);
	}

	private static boolean hasSqlState(Throwable thrown, Set<String> classes) {
		return thrown instanceof SQLException sql && sql.getSQLState() != null
				&& classes.stream().anyMatch(sql.getSQLState()::startsWith);
	}

	/**
	 * Words an exception. Only Sluice's own messages are known to hold no data.
	 * @param thrown the exception
	 * @return its message, or else its class
	 */
	public static String describe(Throwable thrown) {
		StringBuilder text = new StringBuilder();
		for (Throwable cause : causes(thrown)) {
			if (cause instanceof InvalidRowException || cause instanceof JsonException
					|| cause instanceof SluiceException || cause instanceof StepTimeoutException) {
				String message = String.valueOf(cause.getMessage());
				if (text.indexOf(message) < 0) {
					text.append(text.isEmpty() ? "" : ": ").append(message);
				}
			}
		}
		return text.isEmpty() ? unwrap(thrown).getClass().getName() : text.toString();
	}

	public static SluiceException asFailure(Throwable thrown) {
		return (thrown instanceof SluiceException failure) ? failure
				: new SluiceException("The run failed: " + describe(thrown), thrown);
	}

	public static List<Throwable> causes(Throwable thrown) {
		List<Throwable> causes = new ArrayList<>(2);
		for (Throwable cause = thrown; cause != null && causes.size() < MAX_CAUSES; cause = cause.getCause()) {
			causes.add(cause);
		}
		return causes;
	}

	static Throwable unwrap(Throwable thrown) {
		return (thrown instanceof CompletionException && thrown.getCause() != null) ? thrown.getCause() : thrown;
	}

}
