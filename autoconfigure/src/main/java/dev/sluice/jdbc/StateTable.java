package dev.sluice.jdbc;

import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Set;

import javax.sql.DataSource;

import dev.sluice.flow.spi.Partition;
import dev.sluice.flow.spi.Position;

/**
 * A table in which Sluice keeps positions.
 */
abstract class StateTable extends ManagedTable {

	StateTable(DataSource dataSource, String name, String ddl, String probedColumns) {
		super(dataSource, name, ddl, probedColumns);
	}

	/** Stores positions in the open transaction, and throws if this run is stale. */
	abstract void store(String group, Map<Partition, Position> positions);

	/** Orders rows, so that two instances that lock the same ones cannot deadlock. */
	static List<Partition> inLockOrder(Set<Partition> partitions) {
		return partitions.stream().sorted(Comparator.comparing(Partition::toString)).toList();
	}

}
