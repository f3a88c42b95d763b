package dev.sluice.flow;

/**
 * Which records keep their order, and never overlap, under workers or an asynchronous
 * step.
 */
public enum Ordering {

	/** Records of one key; keyless records keep their partition's order. The default. */
	KEY,

	/** Records of one partition. */
	PARTITION,

	/** None: any record may overtake any other. */
	NONE

}
