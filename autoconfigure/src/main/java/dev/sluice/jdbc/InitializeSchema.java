package dev.sluice.jdbc;

/**
 * Where the table of offsets or positions is created when it is missing.
 */
public enum InitializeSchema {

	/** In an H2, HSQLDB or Derby database inside this JVM. */
	EMBEDDED,

	/** In any database. */
	ALWAYS,

	/** Nowhere. */
	NEVER

}
