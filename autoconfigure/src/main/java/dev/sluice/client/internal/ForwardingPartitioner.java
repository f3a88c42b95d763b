package dev.sluice.client.internal;

import java.util.Map;

import org.apache.kafka.clients.producer.Partitioner;
import org.apache.kafka.common.Cluster;
import org.jspecify.annotations.Nullable;

/**
 * Asks a producer's partitioner instance.
 */
public final class ForwardingPartitioner extends ForwardingPlugin<Partitioner> implements Partitioner {

	@Override
	public void configure(Map<String, ?> settings) {
		open(PluginType.PARTITIONER, settings);
	}

	@Override
	public int partition(String topic, @Nullable Object key, byte @Nullable [] keyBytes, @Nullable Object value,
			byte @Nullable [] valueBytes, Cluster cluster) {
		return only().partition(topic, key, keyBytes, value, valueBytes, cluster);
	}

}
