package dev.sluice.serde.internal;

import java.util.concurrent.atomic.AtomicReference;

import org.jspecify.annotations.Nullable;

/**
 * Lends each thread one array to work in. A new one for each record would be a fifth of
 * all that a run allocates.
 */
public final class ScratchBuffer {

	private static final int SIZE = 4096;

	// The holder is a JDK class, so that a pooled thread keeps no class loader alive.
	private static final ThreadLocal<AtomicReference<byte @Nullable []>> spare = ThreadLocal
		.withInitial(AtomicReference::new);

	private final AtomicReference<byte @Nullable []> cache = spare.get();

	/** At least as long as was asked for, and full of old bytes. */
	public final byte[] bytes;

	public ScratchBuffer(int size) {
		byte[] kept = this.cache.getPlain();
		// A constructor may use a codec itself, and must not get the same array.
		this.cache.setPlain(null);
		this.bytes = (kept != null && kept.length >= size) ? kept : new byte[Math.max(size, SIZE)];
	}

	public void release() {
		if (this.bytes.length <= 16 * SIZE) {
			this.cache.setPlain(this.bytes);
		}
	}

}
