package dev.sluice.client.internal;

import java.util.List;
import java.util.Map;

import org.apache.kafka.common.metrics.KafkaMetric;
import org.apache.kafka.common.metrics.MetricsContext;
import org.apache.kafka.common.metrics.MetricsReporter;

/**
 * Passes a client's metrics to its reporter instances.
 */
public final class ForwardingMetricsReporter extends ForwardingPlugin<MetricsReporter> implements MetricsReporter {

	@Override
	public void configure(Map<String, ?> settings) {
		open(PluginType.REPORTERS, settings);
	}

	@Override
	public void contextChange(MetricsContext context) {
		// A reporter that already serves another client may refuse, as JmxReporter does.
		callEach("contextChange", (reporter) -> reporter.contextChange(context));
	}

	@Override
	public void init(List<KafkaMetric> metrics) {
		delegates().forEach((reporter) -> reporter.init(metrics));
	}

	@Override
	public void metricChange(KafkaMetric metric) {
		callEach("metricChange", (reporter) -> reporter.metricChange(metric));
	}

	@Override
	public void metricRemoval(KafkaMetric metric) {
		callEach("metricRemoval", (reporter) -> reporter.metricRemoval(metric));
	}

}
