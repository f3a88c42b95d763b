package dev.sluice.file.internal;

import dev.sluice.flow.InvalidRowException;
import dev.sluice.serde.JsonException;

/**
 * One record as it was cut out of a file. Workers may call it.
 */
interface FileRecord {

	/**
	 * Gives the row as JSON.
	 * @throws InvalidRowException if the record makes no row
	 */
	byte[] json();

	/** Gives what a dead letter holds. */
	default byte[] bytes() {
		return json();
	}

	/** Estimates the heap that it takes. */
	long size();

	/** Adds where in the record the mapper has failed, if the record knows better. */
	default RuntimeException locate(JsonException failure) {
		return failure;
	}

}
