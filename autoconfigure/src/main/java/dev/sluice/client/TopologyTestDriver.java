package dev.sluice.client;

import java.time.Instant;

import dev.sluice.client.internal.ConfigMaps;
import org.apache.kafka.streams.StreamsConfig;
import org.apache.kafka.streams.Topology;

/**
 * Kafka's test driver, with constructors that take a {@link StreamsConfig}. The config's
 * values carry over; methods that a subclass of it overrides do not. It needs
 * {@code kafka-streams-test-utils}.
 */
public class TopologyTestDriver extends org.apache.kafka.streams.TopologyTestDriver {

	public TopologyTestDriver(Topology topology, StreamsConfig config) {
		super(topology, ConfigMaps.toProperties(config.originals()));
	}

	public TopologyTestDriver(Topology topology, StreamsConfig config, Instant initialWallClockTime) {
		super(topology, ConfigMaps.toProperties(config.originals()), initialWallClockTime);
	}

}
