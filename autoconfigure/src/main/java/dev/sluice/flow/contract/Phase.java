package dev.sluice.flow.contract;

/**
 * A moment of a run at which a test can step in.
 */
enum Phase {

	POLLED("after the first poll"),

	WRITTEN("after a write"),

	ACKNOWLEDGING("before an acknowledgement arrives"),

	FLUSHED("after a flush"),

	PREPARED("after all have prepared"),

	COMMITTING("before the destination commits"),

	COMMITTED("after the destination has committed"),

	TELLING_SOURCE("before the source hears of a commit"),

	TOLD_SOURCE("after the source has heard of a commit"),

	CLOSING("before closing");

	final String text;

	Phase(String text) {
		this.text = text;
	}

}
