package dev.sluice.serde.internal;

import java.util.concurrent.atomic.AtomicReference;

import org.jspecify.annotations.Nullable;

/**
 * Lends each thread one array to work in. A new one for each record would be a fifth of
 * all that a run allocates.
 */
final class Scratch {

	private static final int SIZE = 4096;

	// A class of the JDK's, so that a pooled thread holds no class loader.
	private static final ThreadLocal<AtomicReference<byte @Nullable []>> spare = ThreadLocal
		.withInitial(AtomicReference::new);

	private final AtomicReference<byte @Nullable []> home = spare.get();

	/** At least as long as was asked for, and full of old bytes. */
	final byte[] bytes;

	Scratch(int size) {
		byte[] kept = this.home.getPlain();
		// A constructor or getter may use a codec itself, and must not get the same.
		this.home.setPlain(null);
		this.bytes = (kept != null && kept.length >= size) ? kept : new byte[Math.max(size, SIZE)];
	}

	void giveBack() {
		if (this.bytes.length <= 16 * SIZE) {
			this.home.setPlain(this.bytes);
		}
	}

}
