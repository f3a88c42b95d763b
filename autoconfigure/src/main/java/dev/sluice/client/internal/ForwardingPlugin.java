package dev.sluice.client.internal;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

import org.apache.kafka.common.ClusterResource;
import org.apache.kafka.common.ClusterResourceListener;
import org.apache.kafka.common.Configurable;
import org.apache.kafka.common.metrics.Monitorable;
import org.apache.kafka.common.metrics.PluginMetrics;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A plug-in class that Kafka creates by name, and that forwards each call to the
 * instances that the application gave for that setting.
 *
 * @param <T> the type of the instances
 */
public abstract class ForwardingPlugin<T> implements ClusterResourceListener, Monitorable, AutoCloseable {

	private static final Logger logger = LoggerFactory.getLogger(ForwardingPlugin.class);

	private List<PluginInstance<T>> instances = List.of();

	private List<T> delegates = List.of();

	ForwardingPlugin() {
	}

	/** Takes its instances from the registry. Without a registry it has none. */
	final void connect(@Nullable Object registry, PluginType pluginType) {
		if (registry instanceof PluginRegistry plugins) {
			this.instances = plugins.instancesForClient(pluginType);
			this.delegates = this.instances.stream().map(PluginInstance::instance).toList();
		}
	}

	/** Configures each instance that has not been configured in this role before. */
	final void configureEach(String role, Consumer<T> configure) {
		this.instances.forEach((used) -> used.state().configureOnce(role, () -> configure.accept(used.instance())));
	}

	/** Connects and configures, for plug-ins that are {@link Configurable}. */
	final void open(PluginType pluginType, Map<String, ?> settings) {
		connect(settings.get(PluginRegistry.KEY), pluginType);
		configurePlugins(settings);
	}

	final void configurePlugins(Map<String, ?> settings) {
		configureEach("plug-in", (delegate) -> ((Configurable) delegate).configure(new PluginConfigView(settings)));
	}

	final List<PluginInstance<T>> instances() {
		return this.instances;
	}

	final List<T> delegates() {
		return this.delegates;
	}

	final T only() {
		if (this.delegates.isEmpty()) {
			throw new IllegalStateException(getClass().getName() + " was named in settings that lack '"
					+ PluginRegistry.KEY + "'. Copy all of a client's settings, or leave this class out.");
		}
		return this.delegates.get(0);
	}

	/** Calls each instance. As in Kafka, one that throws does not stop the others. */
	final void callEach(String method, Consumer<T> call) {
		for (T delegate : this.delegates) {
			try {
				call.accept(delegate);
			}
			catch (Exception ex) {
				failed(delegate, method, ex);
			}
		}
	}

	static void failed(Object delegate, String method, Exception ex) {
		// The exception's own message may quote a record.
		logger.warn("{}.{} threw {} at {}", delegate.getClass().getName(), method, ex.getClass().getName(),
				Arrays.stream(ex.getStackTrace()).limit(3).toList());
	}

	@Override
	public void onUpdate(ClusterResource cluster) {
		callEach("onUpdate", (delegate) -> {
			if (delegate instanceof ClusterResourceListener listener) {
				listener.onUpdate(cluster);
			}
		});
	}

	@Override
	public void withPluginMetrics(PluginMetrics metrics) {
		ScopedPluginMetrics.offer(metrics, this.delegates);
	}

	@Override
	public void close() {
		this.instances.forEach(PluginInstance::closeIfPerClient);
	}

}
