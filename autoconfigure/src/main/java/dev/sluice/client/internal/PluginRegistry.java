package dev.sluice.client.internal;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;

/**
 * The plug-ins of one builder or client factory. It travels in the settings, where the
 * bridges that Kafka creates find it.
 */
public final class PluginRegistry implements AutoCloseable {

	static final String KEY = "sluice.plugins";

	// Kafka caches logins by their "sasl." settings. Under another name, a second client
	// would log in with the first one's handler.
	static final String SASL_KEY = "sasl." + KEY;

	private final Map<PluginType, List<Plugin<?>>> slots = new ConcurrentHashMap<>();

	private final Map<PluginType, Supplier<? extends List<? extends Plugin<?>>>> deferred = new ConcurrentHashMap<>();

	private final OwnedResources lifecycle = new OwnedResources();

	private final PluginStates states = new PluginStates();

	/** Adds to a list slot, or replaces what a single slot holds. */
	public void put(PluginType slot, Plugin<?> plugin) {
		if (plugin.ownership() == Plugin.Ownership.OWNED) {
			adopt(plugin.source().get());
		}
		List<Plugin<?>> all = new ArrayList<>(slot.list() ? this.slots.getOrDefault(slot, List.of()) : List.of());
		all.add(plugin);
		this.slots.put(slot, all);
	}

	/** Fills a slot with plug-ins that are looked up whenever a client is created. */
	public void defer(PluginType slot, Supplier<? extends List<? extends Plugin<?>>> lookup) {
		this.deferred.put(slot, lookup);
	}

	/** Tells whether settings already carry some factory's plug-ins. */
	public static boolean areIn(Map<String, ?> settings) {
		return settings.containsKey(KEY);
	}

	/** Empties the single slot of this name, because a later setting names a class. */
	public void yieldTo(String key) {
		this.slots.keySet().removeIf((slot) -> !slot.list() && slot.key().equals(key));
	}

	/** Takes on something to close with the rest. */
	public void adopt(Object resource) {
		this.lifecycle.adopt(resource);
	}

	/** Names the bridge of each of these slots that holds a plug-in. */
	public void install(Map<String, Object> settings, PluginType... wanted) {
		for (PluginType slot : wanted) {
			install(settings, slot, slot.key());
		}
	}

	/** Names a slot's bridge under the given key, if the slot holds a plug-in. */
	public void install(Map<String, Object> settings, PluginType slot, String key) {
		if (has(slot)) {
			slot.nameBridge(settings, key);
			settings.put(slot.key().startsWith("sasl.") ? SASL_KEY : KEY, this);
		}
	}

	public boolean has(PluginType slot) {
		return this.slots.containsKey(slot) || this.deferred.containsKey(slot);
	}

	List<Plugin<?>> in(PluginType slot) {
		List<Plugin<?>> all = new ArrayList<>(this.slots.getOrDefault(slot, List.of()));
		all.addAll(this.deferred.getOrDefault(slot, List::of).get());
		return all;
	}

	/**
	 * Takes a slot's class names out of the settings and holds them as plug-ins: ahead of
	 * a list's instances, or in a single slot that has no instance.
	 */
	void takeOverNamed(Map<String, Object> settings, PluginType slot) {
		List<Plugin<?>> all = new ArrayList<>();
		if (slot.list() || !has(slot)) {
			all.addAll(ConfiguredClasses.plugins(settings, slot, slot.key()));
		}
		settings.remove(slot.key());
		all.addAll(in(slot));
		if (!all.isEmpty()) {
			this.slots.put(slot, all);
		}
	}

	/** Gets one client's instances for a slot, each once, creating those it must. */
	<T> List<PluginInstance<T>> lease(PluginType slot) {
		List<PluginInstance<T>> leases = new ArrayList<>();
		for (Plugin<?> plugin : in(slot)) {
			@SuppressWarnings("unchecked") // the builders' signatures match types to
											// slots
			T instance = (T) Objects.requireNonNull(plugin.source().get(), "A plug-in's factory returned null");
			if (leases.stream().noneMatch((lease) -> lease.instance() == instance)) {
				if (plugin.ownership() == Plugin.Ownership.PER_CLIENT) {
					adopt(instance);
				}
				PluginStates known = (plugin.ownership() == Plugin.Ownership.SHARED) ? PluginStates.SHARED
						: this.states;
				leases.add(new PluginInstance<>(instance, plugin.ownership(), known.of(instance), this.lifecycle));
			}
		}
		return leases;
	}

	@Override
	public void close() {
		this.lifecycle.close();
	}

}
