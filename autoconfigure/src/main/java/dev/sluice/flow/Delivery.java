package dev.sluice.flow;

/**
 * What a crash of a run can cause.
 */
public enum Delivery {

	/** Rows may be written again. */
	AT_LEAST_ONCE,

	/** A transaction's rows appear together or not at all, but may be written again. */
	ATOMIC_WRITES,

	/** Nothing: rows and the source's offsets are committed together. */
	EXACTLY_ONCE

}
