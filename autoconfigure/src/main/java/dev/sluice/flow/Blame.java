package dev.sluice.flow;

/**
 * Whose fault a failure is.
 *
 * @see ErrorPolicy#blame(java.util.function.Function)
 */
public enum Blame {

	/** The record is bad, and the error policy applies to it. */
	RECORD,

	/** Something that the run needs is down. The record is tried again. */
	OUTAGE,

	/** The set-up is wrong, so neither waiting nor skipping helps. The run fails. */
	RUN

}
