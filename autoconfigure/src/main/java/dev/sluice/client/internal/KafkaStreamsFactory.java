package dev.sluice.client.internal;

import java.util.Map;
import java.util.Properties;

import org.apache.kafka.common.metrics.MetricsContext;
import org.apache.kafka.common.utils.Time;
import org.apache.kafka.streams.KafkaClientSupplier;
import org.apache.kafka.streams.KafkaStreams;
import org.apache.kafka.streams.StreamsConfig;
import org.apache.kafka.streams.Topology;
import org.jspecify.annotations.Nullable;

/**
 * Creates a {@link KafkaStreams} whose plug-ins close when it does.
 */
public final class KafkaStreamsFactory {

	private KafkaStreamsFactory() {
	}

	public static KafkaStreams create(Topology topology, Map<String, Object> given, PluginRegistry plugins,
			@Nullable KafkaClientSupplier supplier, Time time) {
		plugins.put(PluginType.REPORTERS, Plugin.factory(() -> new ClosingReporter(plugins)));
		Properties settings = StreamsPluginConfig.install(given, plugins);
		// A subclass can call the protected constructor that does not log the settings.
		try (ClosingClientSupplier clients = new ClosingClientSupplier(
				(supplier != null) ? supplier : new StreamsConfig(settings, false) {
				}.getKafkaClientSupplier())) {
			KafkaStreams streams = new KafkaStreams(topology, settings, clients, time);
			clients.handOver();
			return streams;
		}
	}

	/**
	 * Closes the plug-ins when Kafka Streams closes its own metrics, which it does after
	 * its threads and clients have ended. Its only state listener is left to the user.
	 */
	private static final class ClosingReporter extends NoOpMetricsReporter {

		private final PluginRegistry plugins;

		private volatile boolean ofStreamsItself;

		ClosingReporter(PluginRegistry plugins) {
			this.plugins = plugins;
		}

		// Each of the application's clients gets a reporter too, in another namespace.
		@Override
		public void contextChange(MetricsContext context) {
			this.ofStreamsItself = "kafka.streams".equals(context.contextLabels().get(MetricsContext.NAMESPACE));
		}

		@Override
		public void close() {
			if (this.ofStreamsItself) {
				this.plugins.close();
			}
		}

	}

}
