package dev.sluice.client.internal;

import java.util.AbstractMap;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;

import org.jspecify.annotations.Nullable;

/**
 * A client's settings as its plug-ins see them. The {@link PluginRegistry} is hidden, so
 * that a plug-in that creates its own client from them does not become a plug-in of that
 * client. It is a view and not a copy, because Kafka learns from {@code get} which
 * settings were used.
 */
final class PluginConfigView extends AbstractMap<String, Object> {

	private final Map<String, ?> settings;

	PluginConfigView(Map<String, ?> settings) {
		this.settings = settings;
	}

	@Override
	public @Nullable Object get(Object key) {
		Object value = this.settings.get(key);
		return hidden(key, value) ? null : value;
	}

	@Override
	public boolean containsKey(Object key) {
		return this.settings.containsKey(key) && !hidden(key, this.settings.get(key));
	}

	@Override
	public Set<Map.Entry<String, Object>> entrySet() {
		Map<String, Object> visible = new LinkedHashMap<>(this.settings);
		visible.entrySet().removeIf((entry) -> hidden(entry.getKey(), entry.getValue()));
		return Collections.unmodifiableMap(visible).entrySet();
	}

	// These forwarding classes fail without the registry, so they are hidden with it.
	// Interceptors and reporters may stay, because without it they do nothing.
	private static boolean hidden(Object key, @Nullable Object value) {
		return PluginRegistry.KEY.equals(key) || value == ForwardingPartitioner.class
				|| value == ForwardingSerializer.class || value == ForwardingDeserializer.class;
	}

}
