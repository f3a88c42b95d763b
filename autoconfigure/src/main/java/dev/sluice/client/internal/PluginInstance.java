package dev.sluice.client.internal;

/**
 * A plug-in instance as one client uses it.
 */
record PluginInstance<T>(T instance, Plugin.Ownership ownership, PluginStates.State state, OwnedResources resources) {

	boolean shared() {
		return this.ownership == Plugin.Ownership.SHARED;
	}

	/** Closes an instance that was made for this client alone. */
	void closeIfPerClient() {
		if (this.ownership == Plugin.Ownership.PER_CLIENT) {
			this.resources.release(this.instance);
		}
	}

}
