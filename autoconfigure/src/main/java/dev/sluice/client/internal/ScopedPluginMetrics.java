package dev.sluice.client.internal;

import java.util.LinkedHashMap;
import java.util.List;

import org.apache.kafka.common.MetricName;
import org.apache.kafka.common.metrics.MetricValueProvider;
import org.apache.kafka.common.metrics.Monitorable;
import org.apache.kafka.common.metrics.PluginMetrics;
import org.apache.kafka.common.metrics.Sensor;

/**
 * Gives each instance behind a {@link ForwardingPlugin} its own metric names. Kafka has
 * one namespace for all of them, and throws if a name is registered twice.
 */
record ScopedPluginMetrics(PluginMetrics metrics, String plugin) implements PluginMetrics {

	static void offer(PluginMetrics metrics, List<?> plugins) {
		for (int i = 0; i < plugins.size(); i++) {
			if (plugins.get(i) instanceof Monitorable plugin) {
				plugin.withPluginMetrics(new ScopedPluginMetrics(metrics, plugin.getClass().getSimpleName() + "-" + i));
			}
		}
	}

	@Override
	@SuppressWarnings("NonApiType") // Kafka's signature
	public MetricName metricName(String name, String description, LinkedHashMap<String, String> tags) {
		LinkedHashMap<String, String> scoped = new LinkedHashMap<>(tags);
		scoped.merge("plugin", this.plugin, (inner, outer) -> outer + "." + inner);
		return this.metrics.metricName(name, description, scoped);
	}

	@Override
	public void addMetric(MetricName name, MetricValueProvider<?> provider) {
		this.metrics.addMetric(name, provider);
	}

	@Override
	public void removeMetric(MetricName name) {
		this.metrics.removeMetric(name);
	}

	@Override
	public Sensor addSensor(String name) {
		return this.metrics.addSensor(this.plugin + "." + name);
	}

	@Override
	public void removeSensor(String name) {
		this.metrics.removeSensor(this.plugin + "." + name);
	}

}
