package dev.sluice.json;

import com.fasterxml.jackson.databind.JsonNode;

/**
 * Bounds what expressions and splits do for one record, all of its pieces included. It
 * counts work and not time, so a record has the same outcome on every machine.
 */
final class WorkLimit {

	private static final long BASE_STEPS = 2_000_000;

	private static final int STEPS_PER_BYTE = 16;

	private static final int CHARACTERS_PER_STEP = 4;

	/** What a new element of a list counts as, for the memory that it takes. */
	static final int ELEMENT_STEPS = 8;

	private static final int MAX_PIECES = 1_000_000;

	private static final long MAX_PIECE_BYTES = 256 << 20;

	private final long maxSteps;

	private long steps;

	private long pieces;

	private long pieceBytes;

	WorkLimit(int recordBytes) {
		this.maxSteps = BASE_STEPS + (long) STEPS_PER_BYTE * recordBytes;
	}

	void countSteps(long more) {
		this.steps += more;
		if (this.steps > this.maxSteps) {
			throw new JsonRecordException(
					"it takes more than the limit of " + this.maxSteps + " steps for this record");
		}
	}

	void countText(long characters) {
		countSteps(1 + characters / CHARACTERS_PER_STEP);
	}

	/** Counts a walk over a whole value, in which the same parts can come many times. */
	void countTree(JsonNode value) {
		if (value.isTextual()) {
			countText(value.textValue().length());
		}
		else if (value.isNumber()) {
			countText(value.decimalValue().precision());
		}
		else {
			countSteps(1);
			value.fieldNames().forEachRemaining((name) -> countText(name.length()));
			value.forEach(this::countTree);
		}
	}

	void countPieces(int count, long bytes) {
		this.pieces += count;
		this.pieceBytes += bytes;
		if (this.pieces > MAX_PIECES || this.pieceBytes > MAX_PIECE_BYTES) {
			throw new JsonRecordException("Splitting gives more than the limit of " + MAX_PIECES + " records or "
					+ (MAX_PIECE_BYTES >> 20) + " MiB for one record");
		}
	}

}
