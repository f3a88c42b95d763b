package dev.sluice.client.internal;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;

/**
 * The plug-ins of one builder or client factory. It is put into the client's settings,
 * where each {@link ForwardingPlugin} that Kafka creates finds it.
 */
public final class PluginRegistry implements AutoCloseable {

	static final String KEY = "sluice.plugins";

	// Kafka caches logins by their "sasl." settings. Under another name, a second client
	// would log in with the first one's handler.
	static final String SASL_KEY = "sasl." + KEY;

	private final Map<PluginType, List<Plugin<?>>> byType = new ConcurrentHashMap<>();

	private final Map<PluginType, Supplier<? extends List<? extends Plugin<?>>>> deferred = new ConcurrentHashMap<>();

	private final OwnedResources resources = new OwnedResources();

	private final PluginStates states = new PluginStates();

	/** Adds a plug-in. If the setting takes only one, it replaces the previous one. */
	public void put(PluginType pluginType, Plugin<?> plugin) {
		if (plugin.ownership() == Plugin.Ownership.OWNED) {
			adopt(plugin.source().get());
		}
		List<Plugin<?>> all = new ArrayList<>(
				pluginType.list() ? this.byType.getOrDefault(pluginType, List.of()) : List.of());
		all.add(plugin);
		this.byType.put(pluginType, all);
	}

	/** Adds plug-ins that are looked up whenever a client is created. */
	public void defer(PluginType pluginType, Supplier<? extends List<? extends Plugin<?>>> lookup) {
		this.deferred.put(pluginType, lookup);
	}

	/** Tells whether the settings already contain a registry. */
	public static boolean isIn(Map<String, ?> settings) {
		return settings.containsKey(KEY);
	}

	/** Removes the instance for a single-class setting, which now names a class. */
	public void removeInstance(String key) {
		this.byType.keySet().removeIf((pluginType) -> !pluginType.list() && pluginType.key().equals(key));
	}

	/** Adds a resource to close with the plug-ins. */
	public void adopt(Object resource) {
		this.resources.adopt(resource);
	}

	/** Puts the forwarding class of each type that has a plug-in into the settings. */
	public void install(Map<String, Object> settings, PluginType... wanted) {
		for (PluginType pluginType : wanted) {
			install(settings, pluginType, pluginType.key());
		}
	}

	/** Does the same for one type, under the given key. */
	public void install(Map<String, Object> settings, PluginType pluginType, String key) {
		if (has(pluginType)) {
			pluginType.addForwarder(settings, key);
			settings.put(pluginType.key().startsWith("sasl.") ? SASL_KEY : KEY, this);
		}
	}

	public boolean has(PluginType pluginType) {
		return this.byType.containsKey(pluginType) || this.deferred.containsKey(pluginType);
	}

	List<Plugin<?>> in(PluginType pluginType) {
		List<Plugin<?>> all = new ArrayList<>(this.byType.getOrDefault(pluginType, List.of()));
		all.addAll(this.deferred.getOrDefault(pluginType, List::of).get());
		return all;
	}

	/**
	 * Moves the classes that a setting names into this registry. In a list they come
	 * before the instances. For a single-class setting, an instance wins.
	 */
	void moveConfiguredClasses(Map<String, Object> settings, PluginType pluginType) {
		List<Plugin<?>> all = new ArrayList<>();
		if (pluginType.list() || !has(pluginType)) {
			all.addAll(ConfiguredClasses.plugins(settings, pluginType, pluginType.key()));
		}
		settings.remove(pluginType.key());
		all.addAll(in(pluginType));
		if (!all.isEmpty()) {
			this.byType.put(pluginType, all);
		}
	}

	/** Returns one client's instances of a type without duplicates, calling factories. */
	<T> List<PluginInstance<T>> instancesForClient(PluginType pluginType) {
		List<PluginInstance<T>> instances = new ArrayList<>();
		for (Plugin<?> plugin : in(pluginType)) {
			@SuppressWarnings("unchecked") // the builders have checked the type
			T instance = (T) Objects.requireNonNull(plugin.source().get(), "A plug-in's factory returned null");
			if (instances.stream().noneMatch((used) -> used.instance() == instance)) {
				if (plugin.ownership() == Plugin.Ownership.PER_CLIENT) {
					adopt(instance);
				}
				PluginStates known = (plugin.ownership() == Plugin.Ownership.SHARED) ? PluginStates.SHARED
						: this.states;
				instances.add(new PluginInstance<>(instance, plugin.ownership(), known.of(instance), this.resources));
			}
		}
		return instances;
	}

	@Override
	public void close() {
		this.resources.close();
	}

}
