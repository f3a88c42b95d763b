package dev.sluice.jdbc;

import java.nio.charset.StandardCharsets;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;

import javax.sql.DataSource;

import org.jspecify.annotations.Nullable;

import dev.sluice.flow.spi.Partition;
import dev.sluice.flow.spi.Position;
import dev.sluice.flow.spi.Reader;
import dev.sluice.internal.TopicOffset;

/**
 * A table in which Sluice keeps positions.
 */
abstract class StateTable extends ManagedTable {

	/** The column that names the topic or source. */
	private final String nameColumn;

	StateTable(DataSource dataSource, String name, String ddl, String nameColumn, String probedColumns) {
		super(dataSource, name, ddl, probedColumns);
		this.nameColumn = nameColumn;
	}

	/** Gives the table in which a destination keeps the positions of a source. */
	static StateTable of(JdbcSettings<?> settings, @Nullable Reader<?, ?> source) {
		return (source != null && TopicOffset.KIND.equals(source.positionKind()))
				? new OffsetsTable(settings.dataSource(), settings.offsetsTable())
				: new PositionsTable(settings.dataSource(), settings.offsetsTable());
	}

	/** Reads positions for a dry run, which neither creates the table nor claims rows. */
	final Map<Partition, Position> peek(Reader<?, ?> source, Set<Partition> partitions) {
		String group = Objects.requireNonNull(source.groupId());
		if (!exists()) {
			return Map.of();
		}
		try {
			return read(group, source, partitions);
		}
		catch (RuntimeException ex) {
			throw SqlErrors.failure("read the positions of group " + group + " in table " + this.name, ex);
		}
	}

	abstract Map<Partition, Position> read(String group, Reader<?, ?> source, Set<Partition> partitions);

	/** Stores positions in the open transaction, and throws if this run is stale. */
	abstract void store(String group, Map<Partition, Position> positions);

	/**
	 * Returns what a row holds as its group id if the table's collation cannot tell the
	 * row's real key from another's, as MySQL's cannot tell Billing from billing.
	 */
	static String alias(String group, String source) {
		String start = group.substring(0,
				group.offsetByCodePoints(0, Math.min(100, group.codePointCount(0, group.length()))));
		return start + "#" + UUID.nameUUIDFromBytes((group + "\0" + source).getBytes(StandardCharsets.UTF_8));
	}

	/** Returns the group id under which a partition's row is, or is to be inserted. */
	final String storedGroup(String group, Partition partition) {
		String alias = alias(group, partition.name());
		List<Boolean> exact = this.jdbc.query(
				"select group_id, " + this.nameColumn + " from " + this.name + " where group_id in (?, ?) and "
						+ this.nameColumn + " = ? and partition_id = ?",
				(row, number) -> group.equals(row.getString(1)) && partition.name().equals(row.getString(2)), group,
				alias, partition.name(), partition.number());
		return exact.contains(false) ? alias : group;
	}

	/** Orders rows, so that two instances that lock the same ones cannot deadlock. */
	static List<Partition> inLockOrder(Set<Partition> partitions) {
		return partitions.stream().sorted(Comparator.comparing(Partition::toString)).toList();
	}

}
