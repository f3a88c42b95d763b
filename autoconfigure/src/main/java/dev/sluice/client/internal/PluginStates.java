package dev.sluice.client.internal;

import java.lang.ref.Reference;
import java.lang.ref.ReferenceQueue;
import java.lang.ref.WeakReference;
import java.util.HashSet;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

import org.jspecify.annotations.Nullable;

/**
 * Remembers for each plug-in instance whether it has been configured, and its shared
 * cluster id resolver. Instances are weak keys that are compared by identity.
 */
final class PluginStates {

	/** For shared plug-ins, which any builder in the JVM may be given. */
	static final PluginStates SHARED = new PluginStates();

	private final Map<Key, State> states = new ConcurrentHashMap<>();

	private final ReferenceQueue<Object> collected = new ReferenceQueue<>();

	State of(Object instance) {
		for (Reference<?> gone = this.collected.poll(); gone != null; gone = this.collected.poll()) {
			this.states.remove((Key) gone);
		}
		return this.states.computeIfAbsent(new Key(instance, this.collected), (key) -> new State());
	}

	static final class State {

		private final Set<String> configuredAs = new HashSet<>();

		private final SharedClusterIdResolver clusterId = new SharedClusterIdResolver();

		/** A second client waits here, so it never uses a half-configured plug-in. */
		synchronized void configureOnce(String role, Runnable configure) {
			if (!this.configuredAs.contains(role)) {
				configure.run();
				this.configuredAs.add(role);
			}
		}

		SharedClusterIdResolver clusterId() {
			return this.clusterId;
		}

	}

	private static final class Key extends WeakReference<Object> {

		private final int hash;

		Key(Object instance, ReferenceQueue<Object> queue) {
			super(instance, queue);
			this.hash = System.identityHashCode(instance);
		}

		@Override
		public boolean equals(@Nullable Object other) {
			Object instance = get();
			return this == other || (instance != null && other instanceof Key key && key.refersTo(instance));
		}

		@Override
		public int hashCode() {
			return this.hash;
		}

	}

}
