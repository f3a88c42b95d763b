package dev.sluice.client.internal;

import java.util.HashMap;
import java.util.Map;

import org.jspecify.annotations.Nullable;

/**
 * Forwards to a serde, and keeps the client from closing one that it does not own.
 *
 * @param <T> a serializer or a deserializer
 */
public abstract class ForwardingSerde<T> extends ForwardingPlugin<T> {

	private static final String SPRING_JSON = "spring.json.";

	ForwardingSerde() {
	}

	abstract void configureSerde(T serde, Map<String, ?> settings, boolean isKey);

	/** Called by Kafka only where this class replaces a class name in a factory. */
	final void openInFactory(PluginType pluginType, Map<String, ?> settings, boolean isKey) {
		connect(settings.get(PluginRegistry.KEY), pluginType);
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
				// used. The setters win, so the properties are left out.
				Map<String, Object> without = new HashMap<>(visible);
				if (!without.keySet().removeIf((key) -> key.startsWith(SPRING_JSON))) {
					throw ex;
				}
				configureSerde(serde, without, isKey);
			}
		});
		if (client != null) {
			instances().forEach((used) -> client.giveResolver(used.instance(), used.shared()));
		}
	}

	final @Nullable T serde() {
		return delegates().isEmpty() ? null : only();
	}

}
