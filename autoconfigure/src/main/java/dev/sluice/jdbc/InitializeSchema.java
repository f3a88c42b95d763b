package dev.sluice.jdbc;

/**
 * Where Sluice creates its own tables when they are missing: those of offsets, of
 * positions and of the outbox.
 */
public enum InitializeSchema {

	/** In an H2, HSQLDB or Derby database inside this JVM. */
	EMBEDDED,

	/** In any database. */
	ALWAYS,

	/** Nowhere. */
	NEVER

}
