package dev.sluice.jdbc;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;

import javax.sql.DataSource;

import org.jspecify.annotations.Nullable;
import org.springframework.dao.DataAccessException;
import org.springframework.dao.DuplicateKeyException;
import org.springframework.jdbc.CannotGetJdbcConnectionException;
import org.springframework.jdbc.core.ConnectionCallback;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.core.RowCallbackHandler;

import dev.sluice.flow.ConnectionLostException;
import dev.sluice.flow.spi.Group;
import dev.sluice.flow.spi.Partition;

/**
 * The table of each group's offsets. Its columns are a stored format: later releases must
 * go on reading them.
 */
final class OffsetsTable {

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

	private final JdbcTemplate jdbc;

	private final String name;

	/** What the table held when this run last read or wrote it. */
	private final Map<Partition, Long> expected = new HashMap<>();

	private final Map<String, String> topicIds = new HashMap<>();

	OffsetsTable(DataSource dataSource, String name) {
		this.jdbc = new JdbcTemplate(dataSource);
		this.name = name;
	}

	static String checkedName(String name) {
		if (!name.matches("[A-Za-z_]\\w*(\\.[A-Za-z_]\\w*)?")) {
			throw new IllegalArgumentException(
					"The offsets table must be named like sluice_offsets or billing.offsets, but is \"" + name + "\"");
		}
		return name;
	}

	/**
	 * Checks that the table exists, and creates it if the mode allows. Call this outside
	 * a transaction, because a failed query would abort the transaction.
	 */
	void ensure(InitializeSchema mode) {
		RuntimeException problem;
		try {
			problem = findOrCreate(mode);
		}
		catch (RuntimeException ex) {
			throw SqlErrors.failure("check the offsets table", ex);
		}
		if (problem != null) {
			throw new StoredOffsetsException("Table " + this.name + " is missing or cannot be read. Set "
					+ "sluice.jdbc.initialize-schema=always, call initializeSchema(ALWAYS), or create it:\n"
					+ DDL.formatted(this.name), RedactedException.of(problem, DDL.formatted(this.name)));
		}
	}

	private @Nullable DataAccessException findOrCreate(InitializeSchema mode) {
		DataAccessException problem = probe();
		if (problem != null
				&& (mode == InitializeSchema.ALWAYS || (mode == InitializeSchema.EMBEDDED && isEmbedded()))) {
			problem = problemOf(() -> this.jdbc.execute((ConnectionCallback<Boolean>) this::create));
			// Another instance may have created the table in the meantime.
			return (problem != null && probe() != null) ? problem : null;
		}
		return problem;
	}

	private boolean create(Connection connection) throws SQLException {
		try (PreparedStatement statement = connection.prepareStatement(DDL.formatted(this.name))) {
			statement.execute();
		}
		if (!connection.getAutoCommit()) {
			connection.commit();
		}
		return true;
	}

	private @Nullable DataAccessException probe() {
		return problemOf(
				() -> this.jdbc.execute("select next_offset, cluster_id, topic_id from " + this.name + " where 1 = 0"));
	}

	/** Returns an error that concerns the table, and throws any that does not. */
	private static @Nullable DataAccessException problemOf(Runnable statement) {
		try {
			statement.run();
			return null;
		}
		catch (DataAccessException ex) {
			if (ex instanceof CannotGetJdbcConnectionException || SqlErrors.isOutage(ex)) {
				throw ex;
			}
			return ex;
		}
	}

	private boolean isEmbedded() {
		String url = this.jdbc.execute((ConnectionCallback<String>) (connection) -> connection.getMetaData().getURL());
		return String.valueOf(url).matches("jdbc:(h2|hsqldb|derby):(?!tcp:|ssl:|hsqls?:|https?:|//).*");
	}

	/** Fetches the topics' ids. Call this on the thread that owns the consumer. */
	void fetchTopicIds(Group group, Set<Partition> partitions) {
		partitions.forEach((partition) -> this.topicIds.computeIfAbsent(partition.topic(), group::topicId));
	}

	Map<Partition, Long> load(Group group, Set<Partition> partitions) {
		Map<Partition, Long> offsets = new HashMap<>();
		this.jdbc.query("select topic, partition_id, next_offset, cluster_id, topic_id from " + this.name
				+ " where group_id = ?", (RowCallbackHandler) (row) -> {
					Partition partition = new Partition(row.getString(1), row.getInt(2));
					if (this.topicIds.containsKey(partition.topic())) {
						check(group, partition.topic(), "cluster", row.getString(4), group.clusterId());
						checkTopicId(group, partition.topic(), row.getString(5));
					}
					if (partitions.contains(partition)) {
						offsets.put(partition, row.getLong(3));
					}
				}, group.id());
		this.expected.keySet().removeAll(partitions);
		this.expected.putAll(offsets);
		return offsets;
	}

	private void checkTopicId(Group group, String topic, String stored) {
		String actual = this.topicIds.get(topic);
		if (!UNKNOWN_TOPIC_ID.equals(stored) && !UNKNOWN_TOPIC_ID.equals(actual)) {
			check(group, topic, "topic", stored, actual);
		}
	}

	private void check(Group group, String topic, String what, String stored, @Nullable String actual) {
		if (!stored.equals(actual)) {
			throw new StoredOffsetsException("Table " + this.name + " holds offsets of group " + group.id()
					+ " and topic " + topic + " for " + what + " id " + stored + ", but the source has reached " + what
					+ " id " + actual + ". Nothing was read. Check bootstrap.servers; to start on the new " + what
					+ ", delete those rows or use another group.", null);
		}
	}

	/** Stores offsets, unless another instance has changed them since they were read. */
	void store(Group group, Map<Partition, Long> offsets) {
		// The rows are always locked in the same order, so that two instances cannot
		// deadlock.
		offsets.entrySet()
			.stream()
			.sorted(Map.Entry.comparingByKey(Comparator.comparing(Partition::toString)))
			.forEach((offset) -> {
				if (!compareAndSet(group, offset.getKey(), offset.getValue())) {
					throw new ConnectionLostException(
							"Another instance of group " + group.id() + " has moved the offset of " + offset.getKey()
									+ " in table " + this.name + ". This one is stale, and its rows were rolled back.",
							null);
				}
			});
		this.expected.putAll(offsets);
	}

	private boolean compareAndSet(Group group, Partition partition, long offset) {
		Long old = this.expected.get(partition);
		String topicId = this.topicIds.get(partition.topic());
		if (old != null) {
			// A stored topic id that is unknown is filled in. A known one stays.
			return old == offset || this.jdbc.update(
					"update " + this.name
							+ " set next_offset = ?, topic_id = case when topic_id = ? then ? else topic_id end"
							+ " where group_id = ? and topic = ? and partition_id = ? and next_offset = ?",
					offset, UNKNOWN_TOPIC_ID, topicId, group.id(), partition.topic(), partition.number(), old) == 1;
		}
		try {
			return this.jdbc.update("insert into " + this.name
					+ " (group_id, topic, partition_id, next_offset, cluster_id, topic_id) values (?, ?, ?, ?, ?, ?)",
					group.id(), partition.topic(), partition.number(), offset, group.clusterId(), topicId) == 1;
		}
		catch (DuplicateKeyException ex) {
			return false;
		}
	}

}
