package dev.sluice.kafka.internal;

import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;
import java.util.function.Supplier;

import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AdminClientConfig;
import org.apache.kafka.clients.admin.DescribeClusterOptions;
import org.apache.kafka.clients.consumer.CommitFailedException;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.KafkaFuture;
import org.apache.kafka.common.config.ConfigException;
import org.apache.kafka.common.errors.ApiException;
import org.apache.kafka.common.errors.AuthenticationException;
import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.common.errors.FencedInstanceIdException;
import org.apache.kafka.common.errors.FencedMemberEpochException;
import org.apache.kafka.common.errors.GroupIdNotFoundException;
import org.apache.kafka.common.errors.IllegalGenerationException;
import org.apache.kafka.common.errors.RetriableException;
import org.apache.kafka.common.errors.StaleMemberEpochException;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.errors.UnknownMemberIdException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import org.apache.kafka.common.errors.UnreleasedInstanceIdException;
import org.jspecify.annotations.Nullable;

import dev.sluice.client.KafkaAdminClientBuilder;
import dev.sluice.client.SharedSerdeException;
import dev.sluice.flow.ConnectionLostException;
import dev.sluice.flow.SluiceException;
import dev.sluice.flow.spi.Failures;
import dev.sluice.flow.spi.SessionClosingException;
import dev.sluice.internal.Interrupts;
import dev.sluice.kafka.AccessDeniedException;
import dev.sluice.kafka.BrokerLostException;
import dev.sluice.kafka.BrokerUnreachableException;
import dev.sluice.kafka.GroupTimeoutException;
import dev.sluice.kafka.LoginRefusedException;
import dev.sluice.kafka.MissingTopicException;
import dev.sluice.kafka.WrongClusterException;
import dev.sluice.serde.ClusterIdResolver;

/**
 * The cluster that one consumer or producer is connected to. It knows the cluster's id,
 * makes admin calls with the client's login, and translates the client's failures.
 */
final class ClusterConnection {

	private final ConnectionSettings connection;

	private final Map<String, Object> settings;

	private final Duration timeout;

	private @Nullable Admin admin;

	private volatile @Nullable String clusterId;

	private volatile boolean lost;

	private volatile boolean joined;

	private boolean closed;

	/**
	 * @param settings the client's final settings
	 * @param timeoutSetting the name of the setting that limits a blocking call
	 */
	ClusterConnection(ConnectionSettings connection, Map<String, Object> settings, String timeoutSetting) {
		this.connection = connection;
		this.settings = new HashMap<>(settings);
		this.timeout = Duration.ofMillis(ClientSettings.number(settings, timeoutSetting, 60_000));
	}

	ConnectionSettings connection() {
		return this.connection;
	}

	Map<String, Object> settings() {
		return this.settings;
	}

	Duration timeout() {
		return this.timeout;
	}

	/**
	 * Returns how long closing a client may take, which is no time if no broker answers.
	 */
	Duration closeTimeout() {
		return (this.lost || this.clusterId == null) ? Duration.ZERO : Duration.ofSeconds(3);
	}

	/** Learns the cluster's id, and compares it with the pinned one. */
	void identify(ClusterIdResolver resolver) {
		String id = resolver.resolve().join();
		if (id == null) {
			throw unreachable("ask for the cluster's id", null);
		}
		this.clusterId = id;
		String pinned = this.connection.pinnedClusterId();
		if (pinned != null && !pinned.equals(id)) {
			throw new WrongClusterException("The brokers at " + address() + " belong to cluster " + id
					+ ", but cluster-id is " + pinned + ". Nothing was read or written: correct one of the two.", null);
		}
	}

	/** Does what {@link #identify} does, for a client that has no topic to ask about. */
	void identifyByAdmin() {
		String id = ask("ask for the cluster's id", (admin) -> admin.describeCluster().clusterId());
		identify(() -> CompletableFuture.completedFuture(id));
	}

	/** Notes that the consumer has joined, so that a missing group means an eviction. */
	void joined() {
		this.joined = true;
	}

	boolean isLost() {
		return this.lost;
	}

	String clusterId() {
		return Objects.requireNonNull(this.clusterId);
	}

	Object address() {
		return this.settings.getOrDefault(ConsumerConfig.BOOTSTRAP_SERVERS_CONFIG, "(no bootstrap.servers)");
	}

	/**
	 * Makes a consumer's call. Some calls fail at once when one broker goes away, though
	 * others would answer, and those are retried.
	 */
	<T> T call(String action, Supplier<T> call) {
		long start = System.nanoTime();
		while (true) {
			try {
				return call.get();
			}
			catch (KafkaException ex) {
				if (!(ex instanceof RetriableException) || ex instanceof TimeoutException || !awaitRetry(start)) {
					throw explain(action, ex);
				}
			}
		}
	}

	/** Does what {@link #call} does for a call without a result. */
	void run(String action, Runnable call) {
		call(action, () -> {
			call.run();
			return true;
		});
	}

	/**
	 * Waits before a retry.
	 * @param start the {@link System#nanoTime()} of the first attempt
	 * @return false if the timeout has passed
	 */
	boolean awaitRetry(long start) {
		LockSupport.parkNanos(Duration.ofMillis(50).toNanos());
		return System.nanoTime() - start < this.timeout.toNanos();
	}

	/** Says whether a broker answers within a second. */
	boolean answersSoon() {
		return succeeds("describe the cluster",
				(admin) -> admin.describeCluster(new DescribeClusterOptions().timeoutMs(1000)).clusterId());
	}

	/** Makes an admin call that may well fail, and says whether it has succeeded. */
	boolean succeeds(String action, Function<Admin, KafkaFuture<?>> question) {
		return ask(action,
				(admin) -> question.apply(admin)
					.toCompletionStage()
					.handle((result, failure) -> failure == null)
					.toCompletableFuture());
	}

	/** Makes an admin call, and waits for its result. */
	<T> T ask(String action, Function<Admin, Future<T>> question) {
		try {
			return question.apply(admin()).get();
		}
		catch (ExecutionException | KafkaException ex) {
			throw explain(action, ex);
		}
		catch (InterruptedException ex) {
			Thread.currentThread().interrupt();
			throw explain(action, ex);
		}
	}

	/** Creates the admin client in the background. Its first use reports a failure. */
	@SuppressWarnings("FutureReturnValueIgnored")
	void connectAdmin(ThreadFactory threads) {
		CompletableFuture.runAsync(this::admin, (work) -> threads.newThread(work).start());
	}

	/** Returns the admin client, which is created on first use. */
	synchronized Admin admin() {
		if (this.closed) {
			throw new SessionClosingException();
		}
		if (this.admin == null) {
			int millis = ClientSettings.millis(this.timeout);
			KafkaAdminClientBuilder builder = new KafkaAdminClientBuilder(ClientSettings.connectionOf(this.settings));
			this.connection.adminCustomizer().accept(builder);
			// A request to a frozen broker must leave time to ask another one.
			this.admin = builder.withProperty(AdminClientConfig.DEFAULT_API_TIMEOUT_MS_CONFIG, millis)
				.withProperty(AdminClientConfig.REQUEST_TIMEOUT_MS_CONFIG, Math.max(Math.min(millis, 5000), millis / 3))
				.build();
		}
		return this.admin;
	}

	/**
	 * Translates a client's failure into an exception that names its cause.
	 * @param action what was tried, to follow "Cannot"
	 */
	SluiceException explain(String action, Throwable thrown) {
		List<Throwable> causes = Failures.causes(thrown);
		for (Throwable cause : causes) {
			SluiceException explained = explain(action, cause, thrown);
			if (explained != null) {
				return explained;
			}
		}
		// Other exceptions may come from the user's plug-ins, and their messages hold
		// data.
		Throwable root = causes.get(causes.size() - 1);
		return new SluiceException(
				"Cannot " + action + ": " + (isThrownByKafka(root) ? root.getMessage() : root.getClass().getName()),
				thrown);
	}

	private static boolean isThrownByKafka(Throwable thrown) {
		StackTraceElement[] frames = thrown.getStackTrace();
		return thrown.getClass() == KafkaException.class && frames.length > 0
				&& frames[0].getClassName().startsWith("org.apache.kafka.clients.");
	}

	private @Nullable SluiceException explain(String action, Throwable cause, Throwable thrown) {
		if (cause instanceof SluiceException own) {
			return own;
		}
		if (cause instanceof AuthenticationException) {
			return new LoginRefusedException("Cannot " + action + ": the broker at " + address()
					+ " refused the login (" + cause.getMessage() + "). Check the sasl.* and ssl.* settings.", thrown);
		}
		if (cause instanceof AuthorizationException) {
			return new AccessDeniedException(
					"Cannot " + action + ": access is denied (" + cause.getMessage() + "). Check the ACLs.", thrown);
		}
		if (cause instanceof UnknownMemberIdException || cause instanceof StaleMemberEpochException
				|| cause instanceof FencedMemberEpochException || cause instanceof IllegalGenerationException
				|| cause instanceof CommitFailedException
				|| (cause instanceof GroupIdNotFoundException && this.joined)) {
			return evicted(action, thrown);
		}
		if (cause instanceof UnreleasedInstanceIdException) {
			return new GroupTimeoutException("Cannot " + action
					+ ": another member of the group still has this group.instance.id. "
					+ "Give each instance its own id, or raise the source's group-timeout above the session timeout.",
					thrown);
		}
		if (cause instanceof FencedInstanceIdException) {
			return new SluiceException(
					"Cannot " + action + ": another consumer has joined the group with this group.instance.id. "
							+ "Give each instance its own id.",
					thrown);
		}
		if (cause instanceof UnknownTopicOrPartitionException) {
			return new MissingTopicException("Cannot " + action + ": the topic does not exist on the cluster at "
					+ address() + ". Check its name, or create it.", thrown);
		}
		if (cause instanceof RetriableException
				|| (cause instanceof ConfigException && String.valueOf(cause.getMessage()).contains("No resolvable"))) {
			return unreachable(action, thrown);
		}
		if (cause instanceof ConfigException || cause instanceof ApiException
				|| cause instanceof SharedSerdeException) {
			return new SluiceException("Cannot " + action + ": " + cause.getMessage(), thrown);
		}
		return null;
	}

	SluiceException unreachable(String action, @Nullable Throwable cause) {
		this.lost = true;
		if (this.clusterId != null) {
			return new BrokerLostException("Cannot " + action + ": the brokers at " + address()
					+ " stopped answering during the run. What was not committed will be read again.", cause);
		}
		return new BrokerUnreachableException("Cannot " + action + ": no broker is reachable at " + address()
				+ " within " + this.timeout.toMillis() + " ms. Check bootstrap.servers and security.protocol.", cause);
	}

	static ConnectionLostException evicted(String action, @Nullable Throwable cause) {
		return new ConnectionLostException("Cannot " + action
				+ ": the group has dropped this member, which was out of touch for too long. Its uncommitted records go to the next member.",
				cause);
	}

	MissingTopicException missing(String topic, @Nullable Throwable cause) {
		return new MissingTopicException(
				"Topic " + topic + " does not exist on the cluster at " + address() + ". Check its name, or create it.",
				cause);
	}

	/** Closes the admin client, and then the client whose SASL handlers it may share. */
	void closeWith(Runnable client) {
		Admin made;
		synchronized (this) {
			this.closed = true;
			made = this.admin;
		}
		try {
			if (made != null) {
				Interrupts.despiteInterrupt(() -> made.close(Duration.ZERO));
			}
		}
		finally {
			Interrupts.despiteInterrupt(client);
		}
	}

}
