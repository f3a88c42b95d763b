package dev.sluice.client.internal;

import java.time.Duration;
import java.util.Map;
import java.util.Properties;

import org.apache.kafka.common.utils.Time;
import org.apache.kafka.streams.KafkaClientSupplier;
import org.apache.kafka.streams.KafkaStreams;
import org.apache.kafka.streams.StreamsConfig;
import org.apache.kafka.streams.Topology;
import org.jspecify.annotations.Nullable;

/**
 * A {@link KafkaStreams} that closes its plug-ins after itself. Its clients come and go,
 * so their closing says nothing, and its one state listener is the user's.
 */
public final class OwningKafkaStreams extends KafkaStreams {

	private final Plugins plugins;

	private OwningKafkaStreams(Topology topology, Properties settings, KafkaClientSupplier clients, Time time,
			Plugins plugins) {
		super(topology, settings, clients, time);
		this.plugins = plugins;
	}

	public static KafkaStreams create(Topology topology, Map<String, Object> given, Plugins plugins,
			@Nullable KafkaClientSupplier supplier, Time time) {
		Properties settings = StreamsSettings.install(given, plugins);
		// The subclass reaches the constructor that does not log every setting again.
		try (TrackedClients clients = new TrackedClients(
				(supplier != null) ? supplier : new StreamsConfig(settings, false) {
				}.getKafkaClientSupplier())) {
			KafkaStreams streams = new OwningKafkaStreams(topology, settings, clients, time, plugins);
			clients.handOver();
			return streams;
		}
	}

	@Override
	public void close() {
		super.close();
		this.plugins.close();
	}

	@Override
	public synchronized boolean close(Duration timeout) {
		return closePlugins(super.close(timeout));
	}

	@Override
	public synchronized boolean close(org.apache.kafka.streams.CloseOptions options) {
		return closePlugins(super.close(options));
	}

	private boolean closePlugins(boolean stopped) {
		if (stopped) {
			this.plugins.close();
		}
		else {
			// Threads that are still stopping may yet call a plug-in.
			Thread waiter = new Thread(this::close, "sluice-streams-close");
			waiter.setDaemon(true);
			waiter.start();
		}
		return stopped;
	}

}
