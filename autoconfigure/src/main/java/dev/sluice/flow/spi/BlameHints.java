package dev.sluice.flow.spi;

import java.io.IOException;
import java.sql.SQLException;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;

import dev.sluice.flow.Blame;
import dev.sluice.flow.OutageException;
import dev.sluice.flow.SluiceException;
import dev.sluice.serde.JsonException;

/**
 * Says what an exception's class, HTTP status or SQL state suggests. That is only a hint:
 * the engine checks it against what happens to other records.
 */
public final class BlameHints {

	// Classes go by name, because this package depends on none of these libraries.
	// Subclasses count.
	private static final Set<String> OUTAGES = Set.of(OutageException.class.getName(), "java.net.SocketException",
			"java.io.InterruptedIOException", "java.nio.file.FileSystemException",
			"java.util.concurrent.TimeoutException", "java.util.concurrent.RejectedExecutionException",
			"java.util.concurrent.CancellationException", "java.net.UnknownHostException",
			"java.net.http.HttpTimeoutException", "java.nio.channels.ClosedChannelException",
			"java.nio.channels.UnresolvedAddressException", "java.sql.SQLTransientException",
			"java.sql.SQLRecoverableException", "java.sql.SQLNonTransientConnectionException",
			"org.apache.kafka.common.errors.RetriableException", "org.springframework.dao.TransientDataAccessException",
			"org.springframework.dao.RecoverableDataAccessException",
			"org.springframework.dao.DataAccessResourceFailureException",
			"org.springframework.transaction.CannotCreateTransactionException",
			"org.springframework.transaction.TransactionTimedOutException",
			"org.springframework.web.client.ResourceAccessException",
			"org.springframework.web.reactive.function.client.WebClientRequestException", "feign.RetryableException",
			"jakarta.ws.rs.ServerErrorException", "jakarta.persistence.QueryTimeoutException",
			"jakarta.persistence.LockTimeoutException", "io.netty.handler.timeout.TimeoutException");

	/** What circuit breakers, bulkheads and rate limiters call their refusals. */
	private static final Pattern SHED_LOAD = Pattern
		.compile("Circuit(Breaker|Open)|OpenCircuit|(Call|Request)NotPermitted|Bulkhead|RateLimit|Throttl");

	private static final Set<String> SET_UP_MISTAKES = Set.of(SluiceException.class.getName(),
			"java.lang.InterruptedException", "java.lang.LinkageError", "java.lang.OutOfMemoryError",
			"java.lang.InternalError", "javax.net.ssl.SSLException",
			"org.springframework.beans.factory.BeanCreationException",
			"org.springframework.beans.factory.NoSuchBeanDefinitionException",
			"org.apache.kafka.common.errors.InterruptException",
			"org.apache.kafka.common.errors.AuthenticationException",
			"org.apache.kafka.common.errors.AuthorizationException",
			"org.apache.kafka.common.errors.InvalidConfigurationException",
			"org.apache.kafka.common.config.ConfigException",
			"org.springframework.dao.InvalidDataAccessResourceUsageException",
			"org.springframework.dao.PermissionDeniedDataAccessException");

	/**
	 * A lost connection, a read-only or idle transaction, a rollback, a lack of
	 * resources, a lock, an operator's action, a system error, an old snapshot and a
	 * timeout.
	 */
	private static final List<String> SQL_OUTAGES = List.of("08", "25006", "25P03", "25P04", "40", "53", "55", "57",
			"58", "72000", "HYT", "XX");

	/** A login, a statement, a database or a schema that is wrong. */
	private static final List<String> SQL_MISTAKES = List.of("28", "42", "3D", "3F");

	private static final ClassValue<Blame> BY_CLASS = new ClassValue<>() {

		@Override
		protected Blame computeValue(Class<?> type) {
			if (OUTAGES.contains(type.getName()) || SHED_LOAD.matcher(type.getSimpleName()).find()) {
				return Blame.OUTAGE;
			}
			if (SET_UP_MISTAKES.contains(type.getName())) {
				return Blame.RUN;
			}
			return (type.getSuperclass() != null) ? get(type.getSuperclass()) : Blame.RECORD;
		}

	};

	private BlameHints() {
	}

	/**
	 * Looks through an exception and its causes.
	 * @param thrown the exception
	 * @return {@link Blame#RECORD} if nothing points elsewhere
	 */
	public static Blame of(Throwable thrown) {
		List<Throwable> causes = Failures.causes(thrown);
		// Pools and Spring report a refused login as a failure to connect.
		if (causes.stream().anyMatch(BlameHints::isSqlMistake)) {
			return Blame.RUN;
		}
		return causes.stream()
			.map(BlameHints::ofOne)
			.filter((blame) -> blame != Blame.RECORD)
			.findFirst()
			.orElse(Blame.RECORD);
	}

	private static Blame ofOne(Throwable thrown) {
		if (thrown instanceof JsonException json && json.isTypeAtFault()) {
			return Blame.RUN;
		}
		int status = HttpStatuses.of(thrown);
		// Parsers subclass IOException. The class itself is a full disk or a broken pipe.
		if (hasSqlState(thrown, SQL_OUTAGES) || thrown.getClass() == IOException.class || status >= 500 || status == 408
				|| status == 429) {
			return Blame.OUTAGE;
		}
		return (status == 401 || status == 403 || status == 407) ? Blame.RUN : BY_CLASS.get(thrown.getClass());
	}

	/**
	 * Tells an SQL error about the login or the statement from one about a row.
	 * @param thrown an exception, whose causes are not looked at
	 * @return whether its SQL state says so
	 */
	public static boolean isSqlMistake(Throwable thrown) {
		return hasSqlState(thrown, SQL_MISTAKES);
	}

	private static boolean hasSqlState(Throwable thrown, List<String> prefixes) {
		return thrown instanceof SQLException sql && sql.getSQLState() != null
				&& prefixes.stream().anyMatch(sql.getSQLState()::startsWith);
	}

}
