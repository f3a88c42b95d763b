package dev.sluice.internal;

/**
 * Code asked a tombstone for its row.
 */
public final class TombstoneException extends IllegalStateException {

	public TombstoneException() {
		super("A tombstone has no row. Ask isTombstone() first.");
	}

}
