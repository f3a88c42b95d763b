package dev.sluice.client.internal;

/**
 * One client's use of one plug-in.
 */
record Lease<T>(T instance, Plugin.Ownership ownership, InstanceStates.State state, Lifecycle lifecycle) {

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
