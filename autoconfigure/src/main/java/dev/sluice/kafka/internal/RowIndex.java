package dev.sluice.kafka.internal;

import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.locks.StampedLock;

import org.jspecify.annotations.Nullable;

/**
 * Finds a {@link TableRow} by its key: a hash table with linear probing, which needs no
 * object for an entry. One thread writes, and any may read.
 */
final class RowIndex {

	/** What a row's slots take when the table is emptiest, just after it has grown. */
	static final int BYTES_PER_ROW = 22;

	private final StampedLock lock = new StampedLock();

	/** It is secret, so that no writer of the topic can make keys collide. */
	private final long seed = ThreadLocalRandom.current().nextLong();

	private Slots slots = new Slots(16);

	private int size;

	byte @Nullable [] get(byte[] key) {
		int hash = hashOf(key);
		long stamp = this.lock.tryOptimisticRead();
		Slots seen = this.slots;
		int slot = seen.findHash(hash, hash);
		byte[] row = seen.rows[slot];
		// A row's bytes are sure to be visible only after the validation.
		if (this.lock.validate(stamp) && (row == null || TableRow.hasKey(row, key))) {
			return row;
		}
		stamp = this.lock.readLock();
		try {
			return this.slots.rows[this.slots.find(key, hash)];
		}
		finally {
			this.lock.unlockRead(stamp);
		}
	}

	/**
	 * Sets or removes the row of a key.
	 * @param row the row, or {@code null} to remove it
	 */
	void set(byte[] key, byte @Nullable [] row) {
		int hash = hashOf(key);
		Slots target = (row != null && this.size >= this.slots.rows.length / 4 * 3) ? this.slots.doubled() : this.slots;
		int slot = target.find(key, hash);
		this.size += ((row != null) ? 1 : 0) - ((target.rows[slot] != null) ? 1 : 0);
		long stamp = this.lock.writeLock();
		try {
			this.slots = target;
			if (row != null) {
				target.hashes[slot] = hash;
				target.rows[slot] = row;
			}
			else if (target.rows[slot] != null) {
				target.clear(slot);
			}
		}
		finally {
			this.lock.unlockWrite(stamp);
		}
	}

	/** Gives a hash that is never 0, which marks a free slot. */
	private int hashOf(byte[] key) {
		long hash = this.seed;
		for (byte each : key) {
			hash = (hash ^ (each & 0xFF)) * 0x9E3779B97F4A7C15L;
			hash ^= hash >>> 32;
		}
		return (int) hash | Integer.MIN_VALUE;
	}

	private static final class Slots {

		final int[] hashes;

		final byte[] @Nullable [] rows;

		private final int mask;

		Slots(int capacity) {
			this.hashes = new int[capacity];
			this.rows = new byte[capacity][];
			this.mask = capacity - 1;
		}

		/** Gives the first slot, from the given one on, that has a hash or is free. */
		int findHash(int hash, int from) {
			int slot = from & this.mask;
			while (this.hashes[slot] != hash && this.hashes[slot] != 0) {
				slot = (slot + 1) & this.mask;
			}
			return slot;
		}

		/** Gives the slot of a key, or the free one where it belongs. */
		int find(byte[] key, int hash) {
			for (int slot = findHash(hash, hash);; slot = findHash(hash, slot + 1)) {
				byte[] row = (this.hashes[slot] != 0) ? this.rows[slot] : null;
				if (row == null || TableRow.hasKey(row, key)) {
					return slot;
				}
			}
		}

		/** Frees a slot, and moves back the rows that could not be found past it. */
		void clear(int slot) {
			int free = slot;
			for (int next = (slot + 1) & this.mask; this.hashes[next] != 0; next = (next + 1) & this.mask) {
				if (((next - this.hashes[next]) & this.mask) >= ((next - free) & this.mask)) {
					this.hashes[free] = this.hashes[next];
					this.rows[free] = this.rows[next];
					free = next;
				}
			}
			this.hashes[free] = 0;
			this.rows[free] = null;
		}

		Slots doubled() {
			Slots larger = new Slots(Math.multiplyExact(2, this.rows.length));
			for (int slot = 0; slot < this.rows.length; slot++) {
				if (this.hashes[slot] != 0) {
					int free = larger.findHash(0, this.hashes[slot]);
					larger.hashes[free] = this.hashes[slot];
					larger.rows[free] = this.rows[slot];
				}
			}
			return larger;
		}

	}

}
