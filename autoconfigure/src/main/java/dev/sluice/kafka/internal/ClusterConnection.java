package dev.sluice.kafka.internal;

import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.stream.Collectors;

import dev.sluice.client.KafkaAdminClientBuilder;
import dev.sluice.client.SharedSerdeException;
import dev.sluice.flow.ConnectionLostException;
import dev.sluice.flow.SluiceException;
import dev.sluice.flow.internal.Faults;
import dev.sluice.flow.internal.GivenUp;
import dev.sluice.flow.internal.Threads;
import dev.sluice.kafka.AccessDeniedException;
import dev.sluice.kafka.BrokerLostException;
import dev.sluice.kafka.BrokerUnreachableException;
import dev.sluice.kafka.LoginRefusedException;
import dev.sluice.kafka.MissingTopicException;
import dev.sluice.kafka.WrongClusterException;
import dev.sluice.serde.ClusterIdResolver;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.AdminClientConfig;
import org.apache.kafka.clients.admin.ListOffsetsOptions;
import org.apache.kafka.clients.admin.OffsetSpec;
import org.apache.kafka.clients.consumer.CommitFailedException;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.PartitionInfo;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.config.ConfigException;
import org.apache.kafka.common.errors.ApiException;
import org.apache.kafka.common.errors.AuthenticationException;
import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.common.errors.FencedMemberEpochException;
import org.apache.kafka.common.errors.GroupIdNotFoundException;
import org.apache.kafka.common.errors.IllegalGenerationException;
import org.apache.kafka.common.errors.RetriableException;
import org.apache.kafka.common.errors.StaleMemberEpochException;
import org.apache.kafka.common.errors.TimeoutException;
import org.apache.kafka.common.errors.UnknownMemberIdException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import org.jspecify.annotations.Nullable;

/**
 * One client's cluster: who it is, how to ask it things, and how to word its failures.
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
	 * @param timeoutSetting the one of them that bounds a blocking call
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

	/** How long closing a client may take: nothing is worth waiting for after a loss. */
	Duration closeTimeout() {
		return (this.lost || this.clusterId == null) ? Duration.ZERO : Duration.ofSeconds(3);
	}

	/** Learns the cluster's id, and checks it against the pin. */
	void identify(ClusterIdResolver resolver) {
		String id = resolver.resolve().join();
		if (id == null) {
			throw silent("ask for the cluster's id", null);
		}
		this.clusterId = id;
		String pinned = this.connection.pinnedClusterId();
		if (pinned != null && !pinned.equals(id)) {
			throw new WrongClusterException("The brokers at " + address() + " belong to cluster " + id
					+ ", but cluster-id is " + pinned + ". Nothing was read or written: correct one of the two.", null);
		}
	}

	/** From now on, a group that is not found has forgotten this member. */
	void joined() {
		this.joined = true;
	}

	boolean isLost() {
		return this.lost;
	}

	private boolean wasReached() {
		return this.clusterId != null;
	}

	String clusterId() {
		return Objects.requireNonNull(this.clusterId);
	}

	Object address() {
		return this.settings.getOrDefault(ConsumerConfig.BOOTSTRAP_SERVERS_CONFIG, "(no bootstrap.servers)");
	}

	/**
	 * Makes a consumer's call. Some fail at once when one broker goes away, though others
	 * would answer, and those are made again.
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

	/**
	 * Waits a moment, unless the timeout has passed since a {@link System#nanoTime()}.
	 */
	boolean awaitRetry(long start) {
		LockSupport.parkNanos(Duration.ofMillis(50).toNanos());
		return System.nanoTime() - start < this.timeout.toNanos();
	}

	/** Asks through an admin client, which is made on first use. */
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

	/**
	 * Waits a moment for the leaders of a topic that may be new. One that refuses a
	 * producer's first batch and then takes its second would refuse the first for ever,
	 * as out of order.
	 */
	void awaitLeaders(Supplier<List<PartitionInfo>> partitions) {
		// Made first, so that it connects while the partitions are found.
		admin();
		Map<TopicPartition, OffsetSpec> ends = partitions.get()
			.stream()
			.collect(Collectors.toMap((each) -> new TopicPartition(each.topic(), each.partition()),
					(each) -> OffsetSpec.latest()));
		// A partition that stays without a leader is the producer's to report.
		ask("wait for the leaders of a topic",
				(admin) -> admin.listOffsets(ends, new ListOffsetsOptions().timeoutMs(5000))
					.all()
					.toCompletionStage()
					.handle((all, failure) -> failure == null)
					.toCompletableFuture());
	}

	private synchronized Admin admin() {
		if (this.closed) {
			throw new GivenUp();
		}
		if (this.admin == null) {
			int millis = ClientSettings.millis(this.timeout);
			KafkaAdminClientBuilder builder = new KafkaAdminClientBuilder(ClientSettings.connectionOf(this.settings));
			this.connection.adminCustomizer().accept(builder);
			this.admin = builder.withProperty(AdminClientConfig.DEFAULT_API_TIMEOUT_MS_CONFIG, millis)
				.withProperty(AdminClientConfig.REQUEST_TIMEOUT_MS_CONFIG, millis)
				.build();
		}
		return this.admin;
	}

	/**
	 * Words a client's failure.
	 * @param action what was tried, to follow "Cannot"
	 */
	SluiceException explain(String action, Throwable thrown) {
		for (Throwable cause : Faults.causes(thrown)) {
			if (cause instanceof SluiceException own) {
				return own;
			}
			if (cause instanceof AuthenticationException) {
				return new LoginRefusedException("Cannot " + action + ": the broker at " + address()
						+ " refused the login (" + cause.getMessage() + "). Check the sasl.* and ssl.* settings.",
						thrown);
			}
			if (cause instanceof AuthorizationException) {
				return new AccessDeniedException(
						"Cannot " + action + ": access is denied (" + cause.getMessage() + "). Check the ACLs.",
						thrown);
			}
			if (cause instanceof UnknownMemberIdException || cause instanceof StaleMemberEpochException
					|| cause instanceof FencedMemberEpochException || cause instanceof IllegalGenerationException
					|| cause instanceof CommitFailedException
					|| (cause instanceof GroupIdNotFoundException && this.joined)) {
				return evicted(action, thrown);
			}
			if (cause instanceof UnknownTopicOrPartitionException) {
				return new MissingTopicException("Cannot " + action + ": the topic does not exist on the cluster at "
						+ address() + ". Check its name, or create it.", thrown);
			}
			if (cause instanceof RetriableException || (cause instanceof ConfigException
					&& String.valueOf(cause.getMessage()).contains("No resolvable"))) {
				return silent(action, thrown);
			}
			if (cause instanceof ConfigException || cause instanceof ApiException
					|| cause instanceof SharedSerdeException) {
				return new SluiceException("Cannot " + action + ": " + cause.getMessage(), thrown);
			}
		}
		List<Throwable> causes = Faults.causes(thrown);
		return new SluiceException("Cannot " + action + ": " + causes.get(causes.size() - 1).getClass().getName(),
				thrown);
	}

	SluiceException silent(String action, @Nullable Throwable cause) {
		this.lost = true;
		if (wasReached()) {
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

	static boolean isCausedBy(Throwable thrown, Class<? extends Throwable> type) {
		return Faults.causes(thrown).stream().anyMatch(type::isInstance);
	}

	/**
	 * Closes the admin client, if there is one, and then the client whose login it may
	 * share.
	 */
	synchronized void closeWith(Runnable client) {
		this.closed = true;
		Admin made = this.admin;
		try {
			if (made != null) {
				Threads.despiteInterrupt(() -> made.close(Duration.ZERO));
			}
		}
		finally {
			Threads.despiteInterrupt(client);
		}
	}

}
