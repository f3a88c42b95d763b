package dev.sluice.client.internal;

import java.util.List;
import java.util.Map;

import org.apache.kafka.common.metrics.KafkaMetric;
import org.apache.kafka.common.metrics.MetricsReporter;

/**
 * The base of reporters that follow a client's life cycle and ignore its metrics.
 */
abstract class NoOpMetricsReporter implements MetricsReporter {

	@Override
	public void configure(Map<String, ?> settings) {
	}

	@Override
	public void init(List<KafkaMetric> metrics) {
	}

	@Override
	public void metricChange(KafkaMetric metric) {
	}

	@Override
	public void metricRemoval(KafkaMetric metric) {
	}

}
