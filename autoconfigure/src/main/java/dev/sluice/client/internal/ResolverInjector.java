package dev.sluice.client.internal;

import java.lang.ref.Reference;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.Supplier;

import org.jspecify.annotations.Nullable;

/**
 * Gives cluster id resolvers to the serdes of clients that spring-kafka's factories
 * create. Such a factory gets the key and value serdes from its suppliers. Then, on the
 * same thread, the client creates its reporters, and last any serde that is named by
 * class. Thread-locals use that order to match each serde with its client.
 */
public final class ResolverInjector {

	// The references are weak because nothing signals that the constructor has ended.
	private static final ThreadLocal<List<WeakReference<Object>>> SUPPLIED = ThreadLocal.withInitial(ArrayList::new);

	private static final ThreadLocal<WeakReference<ClientLifecycleReporter>> CLIENT = new ThreadLocal<>();

	private ResolverInjector() {
	}

	/** Adds a life cycle reporter to each client that is created with these plug-ins. */
	public static void watchClients(PluginRegistry plugins, boolean consumer) {
		plugins.put(PluginType.REPORTERS,
				Plugin.factory(() -> new ClientLifecycleReporter(consumer, (client, settings) -> {
					CLIENT.set(new WeakReference<>(client));
					List<WeakReference<Object>> supplied = SUPPLIED.get();
					SUPPLIED.remove();
					// A supplier may give every client the same instance.
					supplied.stream()
						.map(Reference::get)
						.filter(Objects::nonNull)
						.forEach((serde) -> client.giveResolver(serde, true));
				}, () -> {
				})));
	}

	/**
	 * Wraps a factory's supplier, so that its serde gets the resolver of the next client.
	 */
	public static <S> Supplier<@Nullable S> watched(@Nullable Supplier<@Nullable S> supplier, boolean isKey) {
		return () -> {
			if (isKey) {
				SUPPLIED.remove();
			}
			S serde = (supplier != null) ? supplier.get() : null;
			SUPPLIED.get().add(new WeakReference<>(serde));
			return serde;
		};
	}

	/** Replaces the serde class in a setting with a forwarding serde around it. */
	public static void wrapClass(Map<String, Object> settings, PluginRegistry plugins, PluginType pluginType,
			String key) {
		ConfiguredClasses.plugins(settings, pluginType, key).forEach((named) -> plugins.put(pluginType, named));
		plugins.install(settings, pluginType, key);
	}

	static @Nullable ClientLifecycleReporter currentClient() {
		WeakReference<ClientLifecycleReporter> client = CLIENT.get();
		return (client != null) ? client.get() : null;
	}

}
