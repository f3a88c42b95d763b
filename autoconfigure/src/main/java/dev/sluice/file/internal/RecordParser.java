package dev.sluice.file.internal;

import java.io.IOException;
import java.util.function.BiConsumer;

import dev.sluice.flow.Origin;

/**
 * Cuts one file into records, and numbers them from 1.
 */
interface RecordParser {

	/**
	 * Reads a piece of the file, which may hold no whole record.
	 * @return whether there may be more
	 */
	boolean read(BiConsumer<Origin, FileRecord> records) throws IOException;

	/** Gives the lowest number that a later record can have. */
	long nextOffset();

}
