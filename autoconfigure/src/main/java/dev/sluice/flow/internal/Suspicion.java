package dev.sluice.flow.internal;

/**
 * What one failure says about its cause, before it is compared with other records.
 */
enum Suspicion {

	/** The record is bad, whatever happens to others. */
	BAD_RECORD,

	/** Nothing is known. The record is bad unless many others fail as well. */
	UNKNOWN,

	/** It looks like an outage. The record is bad only if others pass meanwhile. */
	LIKELY_OUTAGE,

	/** A call was never answered. That is a likely outage which has had its wait. */
	UNANSWERED,

	/** It looks like a wrong set-up. The record is bad only if others pass. */
	LIKELY_SET_UP,

	/** It is an outage, whatever happens to others. */
	OUTAGE,

	/** The run cannot go on. */
	FATAL;

	/** Says whether the record can be called bad only after another one has passed. */
	boolean needsProof() {
		return this == LIKELY_OUTAGE || this == UNANSWERED || this == LIKELY_SET_UP;
	}

	/** Says whether the record is retried for the outage timeout before all else. */
	boolean isWaitedOut() {
		return this == LIKELY_OUTAGE || this == OUTAGE;
	}

}
