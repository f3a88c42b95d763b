package dev.sluice.json;

/**
 * The most that a chain may write for one record: its output, key and headers together.
 *
 * @param bytes the limit
 */
record OutputLimit(int bytes) {

	static final OutputLimit NONE = new OutputLimit(Integer.MAX_VALUE);

	private static final OutputLimit SMALLEST = new OutputLimit(8 << 20);

	private static final int LARGEST_BYTES = 2 * JsonChain.MAX_RECORD_BYTES;

	private static final int GROWTH_FACTOR = 4;

	static OutputLimit forInput(int inputBytes) {
		long grown = (long) GROWTH_FACTOR * inputBytes;
		return (grown <= SMALLEST.bytes) ? SMALLEST : new OutputLimit((int) Math.min(grown, LARGEST_BYTES));
	}

	void check(long size) {
		if (size > this.bytes) {
			throw new JsonRecordException("The output is larger than the limit of " + this);
		}
	}

	@Override
	public String toString() {
		return (this.bytes % (1 << 20) == 0) ? (this.bytes >> 20) + " MiB" : this.bytes + " bytes";
	}

}
