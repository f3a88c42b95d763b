package dev.sluice.client.internal;

import java.util.HashMap;
import java.util.Map;

import org.jspecify.annotations.Nullable;

/**
 * Stands between a client and a serde, so that the serde's owner decides when it closes.
 *
 * @param <T> a serializer or a deserializer
 */
public abstract class ForwardingSerde<T> extends ForwardingPlugin<T> {

	private static final String SPRING_JSON = "spring.json.";

	ForwardingSerde() {
	}

	abstract void configureSerde(T serde, Map<String, ?> settings, boolean isKey);

	/** Only a bridge that stands for a class name in a factory is configured by Kafka. */
	final void openInFactory(PluginType slot, Map<String, ?> settings, boolean isKey) {
		connect(settings.get(PluginRegistry.KEY), slot);
		configureSerdes(settings, isKey, ResolverInjector.currentClient());
	}

	final void configureSerdes(Map<String, ?> settings, boolean isKey, @Nullable ClientLifecycleReporter client) {
		configureEach(isKey ? "key" : "value", (serde) -> {
			Map<String, Object> visible = new PluginConfigView(settings);
			try {
				configureSerde(serde, visible, isKey);
			}
			catch (IllegalStateException ex) {
				// spring-kafka's JSON serdes refuse their properties once a setter was
				// used. The instance is the more specific of the two, so it wins.
				Map<String, Object> without = new HashMap<>(visible);
				if (!without.keySet().removeIf((key) -> key.startsWith(SPRING_JSON))) {
					throw ex;
				}
				configureSerde(serde, without, isKey);
			}
		});
		if (client != null) {
			leases().forEach((lease) -> client.serve(lease.instance(), lease.shared()));
		}
	}

	final @Nullable T serde() {
		return delegates().isEmpty() ? null : only();
	}

}
