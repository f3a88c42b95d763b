package dev.sluice.client.internal;

import java.time.Duration;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;

import dev.sluice.serde.ClusterIdResolver;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.DescribeClusterOptions;
import org.apache.kafka.common.KafkaException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Resolves the cluster id of one client from its metadata updates.
 */
final class ClusterIdTracker implements ClusterIdResolver {

	private static final Logger logger = LoggerFactory.getLogger(ClusterIdTracker.class);

	// The common pool is not used, because all its threads may be waiting for this id.
	private static final Executor OWN_THREAD = (task) -> {
		Thread thread = new Thread(task, "sluice-cluster-id");
		thread.setDaemon(true);
		thread.start();
	};

	private final long timeoutMs;

	private final @Nullable Map<String, ?> probeSettings;

	private @Nullable String id;

	private @Nullable Resolution resolution;

	private boolean closed;

	/**
	 * @param timeoutMs how long one resolution may take
	 * @param probeSettings the settings of an admin client that asks a broker, needed if
	 * the client does not connect while it is idle
	 */
	ClusterIdTracker(long timeoutMs, @Nullable Map<String, ?> probeSettings) {
		this.timeoutMs = timeoutMs;
		this.probeSettings = probeSettings;
	}

	static IllegalStateException closedClient() {
		return new IllegalStateException("Cannot resolve the cluster id: the Kafka client is closed");
	}

	@Override
	public synchronized CompletableFuture<@Nullable String> resolve() {
		if (this.closed) {
			throw closedClient();
		}
		if (this.id != null) {
			return CompletableFuture.completedFuture(this.id);
		}
		if (this.resolution == null || this.resolution.outcome().isDone()) {
			this.resolution = start();
		}
		// A copy, so that a caller who cancels it affects nobody else.
		return this.resolution.published().copy();
	}

	private Resolution start() {
		CompletableFuture<@Nullable String> outcome = new CompletableFuture<>();
		// The id arrives under Kafka's metadata lock, where no caller's code may run.
		CompletableFuture<@Nullable String> published = outcome.whenCompleteAsync((found, failure) -> {
		}, OWN_THREAD);
		Map<String, ?> settings = this.probeSettings;
		if (settings != null) {
			OWN_THREAD.execute(() -> probe(settings, outcome));
		}
		return new Resolution(outcome.completeOnTimeout(null, this.timeoutMs, TimeUnit.MILLISECONDS), published);
	}

	private void probe(Map<String, ?> clientSettings, CompletableFuture<@Nullable String> outcome) {
		try {
			Admin admin = ClientFactory.adminLike(clientSettings);
			try {
				int timeout = (int) Math.min(this.timeoutMs, Integer.MAX_VALUE);
				admin.describeCluster(new DescribeClusterOptions().timeoutMs(timeout))
					.clusterId()
					.toCompletionStage()
					.thenAccept(this::setClusterId);
				outcome.join();
			}
			finally {
				admin.close(Duration.ZERO);
			}
		}
		catch (KafkaException | CompletionException ex) {
			logger.debug("Gave up asking for the cluster id", ex);
		}
	}

	synchronized void setClusterId(@Nullable String clusterId) {
		if (clusterId != null) {
			this.id = clusterId;
			if (this.resolution != null) {
				this.resolution.outcome().complete(clusterId);
			}
		}
	}

	synchronized void close() {
		this.closed = true;
		if (this.resolution != null) {
			this.resolution.outcome().completeExceptionally(closedClient());
		}
	}

	private record Resolution(CompletableFuture<@Nullable String> outcome,
			CompletableFuture<@Nullable String> published) {
	}

}
