package dev.sluice.jdbc;

import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;

import org.jspecify.annotations.Nullable;

import dev.sluice.flow.Origin;
import dev.sluice.flow.SluiceException;

/**
 * Numbers a query's rows for the engine, and turns those numbers back into keys. If a
 * transaction is done again, the engine knows its bad rows by their origin, so no other
 * row may get that origin even if the table has changed.
 */
sealed interface RowOffsets {

	static RowOffsets of(KeysetQuery query, String name, QueryPosition start) {
		return (query.order.size() == 1 && query.order.get(0).isInteger()) ? new ById(query, name)
				: new Counted(query, name, start);
	}

	/**
	 * Numbers the next row.
	 * @throws SluiceException if it has the key of the row before
	 */
	Origin add(ResultSet row) throws SQLException;

	/** Returns the position from which the row at an offset is the first to be read. */
	QueryPosition before(long offset);

	/** Learns that no earlier offset will be asked for. */
	default void forgetBefore(long offset) {
	}

	/** The offset is the key itself. */
	final class ById implements RowOffsets {

		private final KeysetQuery query;

		private final String name;

		private long last = Long.MIN_VALUE;

		ById(KeysetQuery query, String name) {
			this.query = query;
			this.name = name;
		}

		@Override
		public Origin add(ResultSet row) throws SQLException {
			QueryColumn column = this.query.order.get(0);
			long id = row.getLong(column.index());
			if (row.wasNull()) {
				throw KeysetQuery.nullKey(column);
			}
			if (id == Long.MIN_VALUE || id == Long.MAX_VALUE) {
				throw new SluiceException("Column " + column.field() + " of orderBy holds the lowest or highest "
						+ "64-bit number, which has no position before or after it. Leave that row out of the query.");
			}
			if (id == this.last) {
				throw this.query.duplicateKey();
			}
			this.last = id;
			return Origin.ofRow(this.name, id);
		}

		@Override
		public QueryPosition before(long offset) {
			return new QueryPosition(List.of(String.valueOf(offset - 1)), 0);
		}

	}

	/** The offset counts the rows, and the keys of those in flight are kept. */
	final class Counted implements RowOffsets {

		private final KeysetQuery query;

		private final String name;

		/** The key before each offset from the first on. */
		private final List<@Nullable List<String>> keys = new ArrayList<>();

		private long first;

		Counted(KeysetQuery query, String name, QueryPosition start) {
			this.query = query;
			this.name = name;
			this.keys.add(start.key());
			this.first = start.rows() + 1;
		}

		@Override
		public Origin add(ResultSet row) throws SQLException {
			List<String> key = this.query.keyOf(row);
			if (key.equals(this.keys.get(this.keys.size() - 1))) {
				throw this.query.duplicateKey();
			}
			this.keys.add(key);
			// A query has no partitions, so that number is free to tell rows apart.
			return new Origin(this.name, key.hashCode() & Integer.MAX_VALUE, this.first + this.keys.size() - 2,
					Origin.Unit.ROW);
		}

		@Override
		public QueryPosition before(long offset) {
			return new QueryPosition(this.keys.get((int) (offset - this.first)), offset - 1);
		}

		@Override
		public void forgetBefore(long offset) {
			if (offset > this.first) {
				this.keys.subList(0, (int) (offset - this.first)).clear();
				this.first = offset;
			}
		}

	}

}
