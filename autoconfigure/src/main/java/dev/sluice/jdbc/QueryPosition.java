package dev.sluice.jdbc;

import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

import org.jspecify.annotations.Nullable;

import dev.sluice.flow.SluiceException;
import dev.sluice.flow.spi.Position;

/**
 * How far a query has been read. The fields of its {@link Position} are a stored format.
 *
 * @param key the key after which to go on, or null at the beginning
 * @param rows how many rows came before, where the key is not their offset
 */
record QueryPosition(@Nullable List<String> key, long rows) {

	static final QueryPosition BEGINNING = new QueryPosition(null, 0);

	private static final String KIND = "query";

	private static final int VERSION = 1;

	static QueryPosition from(Position position, List<QueryColumn> order) {
		String storedOrder = position.require(KIND, VERSION).field("orderBy");
		if (!storedOrder.equals(QueryColumn.names(order))) {
			throw new SluiceException("The stored position is in the order of " + storedOrder + ", but orderBy is now "
					+ QueryColumn.names(order) + ". Change it back, or use a new group id to read all rows again.");
		}
		List<String> key = position.fields().containsKey("key0")
				? IntStream.range(0, order.size()).mapToObj((i) -> position.field("key" + i)).toList() : null;
		return new QueryPosition(key, Long.parseLong(position.field("rows")));
	}

	Position toPosition(List<QueryColumn> order) {
		Map<String, String> fields = new HashMap<>(
				Map.of("orderBy", QueryColumn.names(order), "rows", String.valueOf(this.rows)));
		for (int i = 0; this.key != null && i < this.key.size(); i++) {
			fields.put("key" + i, this.key.get(i));
		}
		return new Position(KIND, VERSION, fields);
	}

}
