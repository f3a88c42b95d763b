package dev.sluice.client.internal;

import java.util.Objects;
import java.util.function.Consumer;
import java.util.function.Supplier;

/**
 * The supplier of one plug-in, and who closes what it supplies.
 *
 * @param <T> the plug-in's type
 * @param source gives the instance
 * @param ownership who closes it
 */
public record Plugin<T>(Supplier<? extends T> source, Ownership ownership) {

	public static <T> Plugin<T> owned(T instance) {
		Objects.requireNonNull(instance, "A plug-in must not be null");
		return new Plugin<>(() -> instance, Ownership.OWNED);
	}

	public static <T> Plugin<T> shared(T instance) {
		Objects.requireNonNull(instance, "A plug-in must not be null");
		return new Plugin<>(() -> instance, Ownership.SHARED);
	}

	public static <T> Plugin<T> factory(Supplier<? extends T> factory) {
		return new Plugin<>(Objects.requireNonNull(factory, "A plug-in's factory must not be null"),
				Ownership.PER_CLIENT);
	}

	/** Passes a shared or per-client plug-in to the builder's method for its kind. */
	public void giveTo(Consumer<T> shared, Consumer<Supplier<? extends T>> perClient) {
		if (this.ownership == Ownership.PER_CLIENT) {
			perClient.accept(this.source);
		}
		else {
			shared.accept(this.source.get());
		}
	}

	/**
	 * Who closes a plug-in.
	 */
	public enum Ownership {

		/** One instance, closed with what its builder built. */
		OWNED,

		/** One instance that outlives every client, and that none closes. */
		SHARED,

		/** A new instance for each client, closed with it. */
		PER_CLIENT

	}

}
