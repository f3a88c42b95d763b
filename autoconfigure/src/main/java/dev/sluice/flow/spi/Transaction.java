package dev.sluice.flow.spi;

import java.util.Map;
import java.util.Set;

/**
 * A destination's transactions, one after the other. Each begins with its first write.
 * The polling thread calls these methods, and commits only when every write has been
 * acknowledged.
 */
public interface Transaction {

	Offsets offsets();

	/**
	 * Bounds a transaction.
	 * @return the most source records in one, or {@link Long#MAX_VALUE}
	 */
	long batchSize();

	/**
	 * Clears the way for partitions that the reader has been given.
	 * @param partitions the partitions
	 * @return the offsets that are {@link Offsets#STORED stored} for them
	 */
	Map<Partition, Long> takeOver(Set<Partition> partitions);

	/**
	 * Commits what was written.
	 * @param offsets the source's offsets to commit with it, perhaps none
	 */
	void commit(Map<Partition, Long> offsets);

	/**
	 * Undoes what was written, and refuses all later writes.
	 */
	void abort();

	/**
	 * What a transaction can do with the source's offsets, from least to most.
	 */
	enum Offsets {

		NONE,

		/** Commits them for the source's group. */
		GROUP,

		/** Stores them with the rows. They then count over the group's. */
		STORED

	}

}
