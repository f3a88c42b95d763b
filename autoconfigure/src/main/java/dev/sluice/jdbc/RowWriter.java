package dev.sluice.jdbc;

import java.sql.Connection;
import java.util.List;

/**
 * Writes one destination's rows into the open transaction. Each session has its own.
 *
 * @param <T> the type of the rows
 * @param <E> what is kept of a row until its batch is written
 */
interface RowWriter<T, E> {

	E encode(T row);

	/** Estimates the bytes that an encoded row holds, or returns 0 if that is unknown. */
	long size(E row);

	/** Whether encoding is thread-safe. */
	boolean concurrent();

	/**
	 * Writes rows on the transaction's thread.
	 * @return how many of them changed nothing
	 */
	int write(Connection connection, List<E> rows) throws Exception;

	/** Returns the SQL that is run, or an empty string if the user's code writes. */
	String sql();

}
