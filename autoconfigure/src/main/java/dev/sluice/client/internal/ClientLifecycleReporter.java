package dev.sluice.client.internal;

import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.BiConsumer;

import dev.sluice.serde.ClusterIdAware;
import dev.sluice.serde.ClusterIdResolver;
import dev.sluice.serde.ClusterIds;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.apache.kafka.clients.producer.ProducerConfig;
import org.apache.kafka.common.ClusterResource;
import org.apache.kafka.common.ClusterResourceListener;
import org.apache.kafka.common.config.ConfigDef;

/**
 * Reports when one client is configured, learns its cluster id and closes. It is a
 * metrics reporter because that is the only plug-in that every client creates first,
 * informs of each metadata update, and closes after its network thread has ended.
 */
final class ClientLifecycleReporter extends NoOpMetricsReporter implements ClusterResourceListener {

	private static final long DEFAULT_TIMEOUT_MS = 60_000;

	private final boolean consumer;

	private final BiConsumer<ClientLifecycleReporter, Map<String, ?>> onConfigure;

	private final Runnable onClose;

	private final List<ClusterResourceListener> listeners = new CopyOnWriteArrayList<>();

	private final List<SharedClusterIdResolver> joined = new CopyOnWriteArrayList<>();

	private Map<String, ?> settings = Map.of();

	private volatile ClusterIdTracker tracker = new ClusterIdTracker(DEFAULT_TIMEOUT_MS, null);

	ClientLifecycleReporter(boolean consumer, BiConsumer<ClientLifecycleReporter, Map<String, ?>> onConfigure,
			Runnable onClose) {
		this.consumer = consumer;
		this.onConfigure = onConfigure;
		this.onClose = onClose;
	}

	@Override
	public void configure(Map<String, ?> settings) {
		this.settings = settings;
		String key = this.consumer ? ConsumerConfig.DEFAULT_API_TIMEOUT_MS_CONFIG : ProducerConfig.MAX_BLOCK_MS_CONFIG;
		Object timeout = settings.get(key);
		// Only a classic consumer stays unconnected until it is used.
		boolean lazy = this.consumer && !ClientFactory.usesConsumerProtocol(settings);
		this.tracker = new ClusterIdTracker(
				(timeout != null) ? (Long) ConfigDef.parseType(key, timeout, ConfigDef.Type.LONG) : DEFAULT_TIMEOUT_MS,
				lazy ? settings : null);
		this.onConfigure.accept(this, settings);
	}

	ClusterIdResolver resolver() {
		return this.tracker;
	}

	/** Gives this client's cluster id resolver to a serde that has been configured. */
	void giveResolver(Object serde, boolean shared) {
		for (ClusterIdAware aware : ClusterIds.awareIn(serde)) {
			if (shared) {
				SharedClusterIdResolver common = PluginStates.SHARED.of(aware).clusterId();
				common.bindToCluster(aware.getClass().getName(), this.settings);
				common.join(this.tracker);
				this.joined.add(common);
				aware.setClusterIdResolver(common);
			}
			else {
				aware.setClusterIdResolver(this.tracker);
			}
		}
	}

	/** Passes metadata updates on to a plug-in that Sluice calls itself. */
	void addListener(ClusterResourceListener listener) {
		this.listeners.add(listener);
	}

	@Override
	public void onUpdate(ClusterResource cluster) {
		this.tracker.setClusterId(cluster.clusterId());
		this.listeners.forEach((listener) -> listener.onUpdate(cluster));
	}

	@Override
	public void close() {
		this.joined.forEach((common) -> common.leave(this.tracker));
		this.tracker.close();
		this.onClose.run();
	}

}
