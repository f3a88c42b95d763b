package dev.sluice.client.internal;

/**
 * One client's use of one plug-in.
 */
record PluginInstance<T>(T instance, Plugin.Ownership ownership, PluginStates.State state, OwnedResources lifecycle) {

	boolean shared() {
		return this.ownership == Plugin.Ownership.SHARED;
	}

	/** Closes an instance that was made for this client alone. */
	void end() {
		if (this.ownership == Plugin.Ownership.PER_CLIENT) {
			this.lifecycle.release(this.instance);
		}
	}

}
