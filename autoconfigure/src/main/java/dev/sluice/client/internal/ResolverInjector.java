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
 * Gives resolvers to the serdes of clients that a foreign factory creates. On one thread,
 * such a factory asks its suppliers for the key's serde and the value's; then the client
 * creates its reporters, and last any serde that is named by class. That order is all
 * that ties a serde to its client.
 */
public final class ResolverInjector {

	// Weak, since nothing tells the thread when the client is complete.
	private static final ThreadLocal<List<WeakReference<Object>>> SUPPLIED = ThreadLocal.withInitial(ArrayList::new);

	private static final ThreadLocal<WeakReference<ClientLifecycleReporter>> CLIENT = new ThreadLocal<>();

	private ResolverInjector() {
	}

	/** Follows each client that is created with these plug-ins. */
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
						.forEach((serde) -> client.serve(serde, true));
				}, () -> {
				})));
	}

	/** Wraps a factory's supplier, so that what it gives reaches the next client. */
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

	/** Puts a slot's bridge in the place of the class that a setting names. */
	public static void bridge(Map<String, Object> settings, PluginRegistry plugins, PluginType slot, String key) {
		ConfiguredClasses.plugins(settings, slot, key).forEach((named) -> plugins.put(slot, named));
		plugins.install(settings, slot, key);
	}

	static @Nullable ClientLifecycleReporter currentClient() {
		WeakReference<ClientLifecycleReporter> client = CLIENT.get();
		return (client != null) ? client.get() : null;
	}

}
