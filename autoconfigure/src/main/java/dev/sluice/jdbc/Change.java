package dev.sluice.jdbc;

import java.util.ArrayList;
import java.util.BitSet;
import java.util.Comparator;
import java.util.List;

import org.jspecify.annotations.Nullable;

/**
 * What one record does to a synced table.
 *
 * @param values a value for each column of the shape
 * @param key a Long or a String that is equal for any two changes of one row, or null if
 * only the database can tell which changes concern the same row
 * @param certain whether the columns are known to accept the values
 * @param size an estimate of the bytes that it holds
 * @param deleteFirst a delete that comes before this change, as when a row's key changes
 */
record Change(Shape shape, ChangeValues values, @Nullable Object key, boolean certain, long size,
		@Nullable Change deleteFirst) {

	/** The order in which rows are locked, so that two instances do not deadlock. */
	static final Comparator<Change> BY_KEY = (a, b) -> (a.key instanceof Long x && b.key instanceof Long y)
			? x.compareTo(y) : String.valueOf(a.key).compareTo(String.valueOf(b.key));

	Change after(@Nullable Change delete) {
		return new Change(this.shape, this.values, this.key, this.certain, this.size, delete);
	}

	/** Lists changes with each {@link #deleteFirst} as a change of its own. */
	static List<Change> flatten(List<Change> changes) {
		List<Change> all = new ArrayList<>(changes.size());
		for (Change change : changes) {
			if (change.deleteFirst != null) {
				all.add(change.deleteFirst);
			}
			all.add(change);
		}
		return all;
	}

	/**
	 * Changes of one shape are written by the same statements.
	 *
	 * @param columns the indexes of the columns that have a value; never changed
	 */
	record Shape(boolean delete, BitSet columns) {

		static Shape deleteIn(SyncedTable table) {
			BitSet key = new BitSet();
			table.key.forEach((column) -> key.set(column.index()));
			return new Shape(true, key);
		}
	}

}
