package dev.sluice.jdbc;

import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

import javax.sql.DataSource;

import org.jspecify.annotations.Nullable;
import org.springframework.dao.DuplicateKeyException;
import org.springframework.jdbc.core.RowCallbackHandler;

import dev.sluice.flow.ConnectionLostException;
import dev.sluice.flow.spi.Partition;
import dev.sluice.flow.spi.Position;
import dev.sluice.flow.spi.Reader;
import dev.sluice.internal.TopicOffset;

/**
 * The table of each group's offsets. Its columns are a stored format: later releases must
 * go on reading them.
 */
final class OffsetsTable extends StateTable {

	static final String DEFAULT_NAME = "sluice_offsets";

	/** The all-zero id, which a broker reports for a topic that has no id yet. */
	private static final String UNKNOWN_TOPIC_ID = "AAAAAAAAAAAAAAAAAAAAAA";

	private static final String DDL = """
			create table %s (
			    group_id     varchar(255) not null,
			    topic        varchar(249) not null,
			    partition_id integer      not null,
			    next_offset  bigint       not null,
			    cluster_id   varchar(64)  not null,
			    topic_id     varchar(64)  not null,
			    primary key (group_id, topic, partition_id)
			)""";

	/** What the table held when this run last read or wrote it. */
	private final Map<Partition, StoredRow> expected = new HashMap<>();

	OffsetsTable(DataSource dataSource, String name) {
		super(dataSource, name, DDL, "topic", "next_offset, cluster_id, topic_id");
	}

	static String checkedName(String name) {
		if (!name.matches("[A-Za-z_]\\w*(\\.[A-Za-z_]\\w*)?")) {
			throw new IllegalArgumentException(
					"The offsets table must be named like sluice_offsets or billing.offsets, but is \"" + name + "\"");
		}
		return name;
	}

	@Override
	Map<Partition, Position> read(String group, Reader<?, ?> source, Set<Partition> partitions) {
		Map<Partition, Position> beginnings = new HashMap<>();
		partitions.forEach((partition) -> beginnings.put(partition, source.beginningOf(partition)));
		return load(group, beginnings);
	}

	/**
	 * Loads offsets, and checks that they are for the logs whose beginnings are given.
	 */
	Map<Partition, Position> load(String group, Map<Partition, Position> beginnings) {
		Map<String, TopicOffset> byTopic = new HashMap<>();
		beginnings.forEach((partition, beginning) -> byTopic.put(partition.name(), TopicOffset.of(beginning::field)));
		Map<Partition, Position> positions = new HashMap<>();
		this.expected.keySet().removeAll(beginnings.keySet());
		// This LIKE pattern matches the group's alias for any topic.
		String aliases = alias(group, "").replaceFirst("#[^#]*$", "#%").replace('\\', '_');
		this.jdbc.query("select topic, partition_id, next_offset, cluster_id, topic_id, group_id from " + this.name
				+ " where group_id = ? or group_id like ?", (RowCallbackHandler) (row) -> {
					Partition partition = new Partition(row.getString(1), row.getInt(2));
					TopicOffset log = byTopic.get(partition.name());
					String rowGroup = row.getString(6);
					if (log == null || !(rowGroup.equals(group) || rowGroup.equals(alias(group, partition.name())))) {
						return;
					}
					check(group, partition.name(), "cluster", row.getString(4), log.clusterId());
					checkTopicId(group, partition.name(), row.getString(5), log.topicId());
					if (beginnings.containsKey(partition)) {
						positions.put(partition, new Position(TopicOffset.KIND, TopicOffset.VERSION,
								new TopicOffset(row.getLong(3), log.clusterId(), log.topicId()).fields()));
						this.expected.put(partition, new StoredRow(rowGroup, row.getLong(3)));
					}
				}, group, aliases);
		return positions;
	}

	private void checkTopicId(String group, String topic, String stored, String actual) {
		if (!UNKNOWN_TOPIC_ID.equals(stored) && !UNKNOWN_TOPIC_ID.equals(actual)) {
			check(group, topic, "topic", stored, actual);
		}
	}

	private void check(String group, String topic, String what, String stored, String actual) {
		if (!stored.equals(actual)) {
			throw new StoredOffsetsException("Table " + this.name + " holds offsets of group " + group + " and topic "
					+ topic + " for " + what + " id " + stored + ", but the source has reached " + what + " id "
					+ actual + ". Nothing was read. Check bootstrap.servers; to start on the new " + what
					+ ", delete those rows or use another group.", null);
		}
	}

	/** Stores offsets, unless another instance has changed them since they were read. */
	@Override
	void store(String group, Map<Partition, Position> positions) {
		Map<Partition, StoredRow> stored = new HashMap<>();
		for (Partition partition : inLockOrder(positions.keySet())) {
			TopicOffset next = TopicOffset.of(Objects.requireNonNull(positions.get(partition))::field);
			StoredRow old = this.expected.get(partition);
			String rowGroup = (old != null) ? old.group() : storedGroup(group, partition);
			if (!compareAndSet(rowGroup, partition, old, next)) {
				throw new ConnectionLostException("Another instance of group " + group + " has moved the offset of "
						+ partition + " in table " + this.name + ". This one is stale, and its rows were rolled back.",
						null);
			}
			stored.put(partition, new StoredRow(rowGroup, next.offset()));
		}
		this.expected.putAll(stored);
	}

	private boolean compareAndSet(String group, Partition partition, @Nullable StoredRow old, TopicOffset next) {
		long offset = next.offset();
		String topicId = next.topicId();
		if (old != null) {
			// A stored topic id that is unknown is filled in. A known one stays.
			return old.offset() == offset || this.jdbc.update(
					"update " + this.name
							+ " set next_offset = ?, topic_id = case when topic_id = ? then ? else topic_id end"
							+ " where group_id = ? and topic = ? and partition_id = ? and next_offset = ?",
					offset, UNKNOWN_TOPIC_ID, topicId, group, partition.name(), partition.number(), old.offset()) == 1;
		}
		try {
			return this.jdbc.update("insert into " + this.name
					+ " (group_id, topic, partition_id, next_offset, cluster_id, topic_id) values (?, ?, ?, ?, ?, ?)",
					group, partition.name(), partition.number(), offset, next.clusterId(), topicId) == 1;
		}
		catch (DuplicateKeyException ex) {
			return false;
		}
	}

	/** A row's group id, which may be an alias, and its offset. */
	private record StoredRow(String group, long offset) {
	}

}
