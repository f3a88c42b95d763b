package dev.sluice.jdbc;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;

import org.jspecify.annotations.Nullable;

import dev.sluice.flow.Message;

/**
 * Writes one destination's rows into the open transaction. Each session has its own.
 *
 * @param <T> the type of the rows
 * @param <E> what is kept of a row until its batch is written
 */
interface RowWriter<T, E> {

	/** Returns null if the message has nothing to write. */
	@Nullable E encode(Message<T> message);

	/** Estimates the bytes that an encoded row holds, or returns 0 if that is unknown. */
	long size(E row);

	/** Whether encoding is thread-safe. */
	boolean concurrent();

	/**
	 * Writes rows on the transaction's thread.
	 * @return how many of them changed nothing
	 */
	int write(Connection connection, List<E> rows) throws Exception;

	/** Shows each value of a refused row with its column, as far as those are known. */
	default void examine(Connection connection, E row, SuspectColumns suspects) throws SQLException {
	}

	/** Whether it is worth calling {@link #hold}. */
	default boolean mayHold() {
		return false;
	}

	/**
	 * Takes rows that the database cannot refuse, to write them later in the transaction.
	 * @return false if it takes none of them
	 */
	default boolean hold(Connection connection, List<E> rows) throws SQLException {
		return false;
	}

	default void writeHeld(Connection connection) throws SQLException {
	}

	/** Forgets the held rows, because their transaction is rolled back. */
	default void dropHeld() {
	}

	/**
	 * Returns the SQL that is run or the names in it, or an empty string if the user's
	 * code writes.
	 */
	String sql();

}
