package dev.sluice.file;

/**
 * How a file holds its rows.
 */
public enum FileFormat {

	/** A header, then one record for each row: {@code .csv} and {@code .tsv}. */
	CSV,

	/** One array of rows: {@code .json}. */
	JSON,

	/** One JSON value on each line: {@code .jsonl} and {@code .ndjson}. */
	JSON_LINES

}
