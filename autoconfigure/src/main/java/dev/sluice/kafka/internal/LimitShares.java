package dev.sluice.kafka.internal;

import java.util.stream.IntStream;

/**
 * Shares a run's limit among partitions: evenly, as far as each has records.
 */
final class LimitShares {

	private LimitShares() {
	}

	/**
	 * Returns each partition's share.
	 * @param available how many records each partition has
	 * @param turn which partition gets the first record of a remainder. It changes from
	 * run to run, so that a limit below the number of partitions starves none.
	 */
	static long[] share(long limit, long[] available, long turn) {
		long[] shares = new long[available.length];
		long left = limit;
		while (left > 0) {
			int[] wanting = IntStream.range(0, shares.length).filter((i) -> shares[i] < available[i]).toArray();
			if (wanting.length == 0) {
				break;
			}
			long each = Math.max(1, left / wanting.length);
			for (int k = 0; k < wanting.length && left > 0; k++) {
				int i = wanting[(int) Math.floorMod(turn + k, (long) wanting.length)];
				long given = Math.min(each, available[i] - shares[i]);
				shares[i] += given;
				left -= given;
			}
		}
		return shares;
	}

}
