package dev.sluice.jdbc;

/**
 * Stands for an entry that a map or a JSON object lacks, as opposed to one that is null.
 */
enum Absent {

	VALUE

}
