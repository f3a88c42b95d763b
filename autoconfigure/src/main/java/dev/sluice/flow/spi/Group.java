package dev.sluice.flow.spi;

import java.util.Map;

/**
 * A reader's membership of a consumer group. The polling thread alone calls it.
 */
public interface Group {

	String id();

	String clusterId();

	/**
	 * Asks for the id that tells a topic from an earlier one of its name.
	 * @param topic one of the reader's topics
	 * @return its id
	 */
	String topicId(String topic);

	/**
	 * Commits, and waits for the answer.
	 * @param offsets the next offset to read of each partition
	 * @return false if a rebalance is in the way, so that it must be tried again
	 */
	boolean commit(Map<Partition, Long> offsets);

	/**
	 * Commits without waiting. A failure is left for a later commit to mend.
	 * @param offsets the next offset to read of each partition
	 */
	void commitLater(Map<Partition, Long> offsets);

	/**
	 * Learns that a transaction has committed offsets for the group.
	 * @param offsets the next offset to read of each partition
	 */
	void committed(Map<Partition, Long> offsets);

	/**
	 * Asks what the whole group has still to read.
	 * @return the offsets between what is committed and the ends
	 */
	long remaining();

}
