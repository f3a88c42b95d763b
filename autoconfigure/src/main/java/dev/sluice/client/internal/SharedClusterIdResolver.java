package dev.sluice.client.internal;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;

import dev.sluice.client.SharedSerdeException;
import dev.sluice.serde.ClusterIdResolver;
import org.apache.kafka.clients.CommonClientConfigs;
import org.apache.kafka.common.config.ConfigDef;
import org.jspecify.annotations.Nullable;

/**
 * The resolver of a serde that several clients share. It asks the newest client that is
 * still open, so that closing one does not break the others.
 */
public final class SharedClusterIdResolver implements ClusterIdResolver {

	private final List<ClusterIdTracker> clients = new ArrayList<>();

	private final Set<String> brokers = new TreeSet<>();

	/**
	 * Binds the serde to one cluster permanently, since it may have cached the id.
	 * Clusters are compared by their addresses, because building never waits for a
	 * broker.
	 */
	public synchronized void bindToCluster(String serde, Map<String, ?> settings) {
		List<String> addresses = addresses(settings);
		if (!this.brokers.isEmpty() && Collections.disjoint(this.brokers, addresses)) {
			throw new SharedSerdeException(serde, this.brokers.toString(), addresses.toString());
		}
		this.brokers.addAll(addresses);
	}

	private static List<String> addresses(Map<String, ?> settings) {
		String key = CommonClientConfigs.BOOTSTRAP_SERVERS_CONFIG;
		List<?> entries = (List<?>) ConfigDef.parseType(key, settings.get(key), ConfigDef.Type.LIST);
		return (entries != null) ? entries.stream().map(String::valueOf).toList() : List.of();
	}

	synchronized void join(ClusterIdTracker client) {
		this.clients.add(client);
	}

	synchronized void leave(ClusterIdTracker client) {
		this.clients.remove(client);
	}

	@Override
	public synchronized CompletableFuture<@Nullable String> resolve() {
		if (this.clients.isEmpty()) {
			throw ClusterIdTracker.closedClient();
		}
		// A closing client is removed before its tracker fails, so the retry asks
		// another.
		return this.clients.get(this.clients.size() - 1).resolve().exceptionallyCompose((closed) -> resolve());
	}

}
