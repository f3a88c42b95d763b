package dev.sluice.client;

import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;

import org.apache.kafka.common.errors.SerializationException;
import org.apache.kafka.common.serialization.Deserializer;
import org.apache.kafka.common.serialization.Serializer;

import dev.sluice.serde.ClusterIdAware;
import dev.sluice.serde.ClusterIdResolver;
import dev.sluice.testing.TestCluster;

/**
 * Appends "@" and the id of its client's cluster to each text that it writes or reads.
 */
public class ClusterTagSerde implements Serializer<String>, Deserializer<String>, ClusterIdAware {

	public final AtomicInteger configurations = new AtomicInteger();

	public final AtomicInteger closes = new AtomicInteger();

	public volatile ClusterIdResolver resolver;

	@Override
	public void setClusterIdResolver(ClusterIdResolver resolver) {
		this.resolver = resolver;
	}

	@Override
	public void configure(Map<String, ?> configs, boolean isKey) {
		this.configurations.incrementAndGet();
	}

	@Override
	public byte[] serialize(String topic, String data) {
		return TestCluster.bytes(tagged(data));
	}

	@Override
	public String deserialize(String topic, byte[] data) {
		if (TestCluster.text(data).equals("bad")) {
			throw new SerializationException("bad");
		}
		return tagged(TestCluster.text(data));
	}

	private String tagged(String text) {
		return text + "@" + this.resolver.resolve().join();
	}

	@Override
	public void close() {
		this.closes.incrementAndGet();
	}

}
