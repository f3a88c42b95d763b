package dev.sluice.jdbc;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;

import javax.sql.DataSource;

import org.jspecify.annotations.Nullable;
import org.springframework.dao.DataAccessException;
import org.springframework.dao.DuplicateKeyException;
import org.springframework.jdbc.CannotGetJdbcConnectionException;
import org.springframework.jdbc.core.ConnectionCallback;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.core.RowCallbackHandler;

import dev.sluice.flow.ConnectionLostException;
import dev.sluice.flow.spi.Partition;
import dev.sluice.flow.spi.Position;

/**
 * The table of each group's offsets. Its columns are a stored format: later releases must
 * go on reading them.
 */
final class OffsetsTable {

	static final String DEFAULT_NAME = "sluice_offsets";

	// The fields of a Kafka source's position, which are this table's columns.
	private static final String OFFSET = "offset";

	private static final String CLUSTER_ID = "cluster-id";

	private static final String TOPIC_ID = "topic-id";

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

	/** Loads offsets, and checks that they are for the logs whose beginnings are given. */
	Map<Partition, Position> load(String group, Map<Partition, Position> beginnings) {
		Map<String, Position> byTopic = new HashMap<>();
		beginnings.forEach((partition, beginning) -> byTopic.put(partition.name(), beginning));
		Map<Partition, Position> positions = new HashMap<>();
		this.expected.keySet().removeAll(beginnings.keySet());
		this.jdbc.query("select topic, partition_id, next_offset, cluster_id, topic_id from " + this.name
				+ " where group_id = ?", (RowCallbackHandler) (row) -> {
					Partition partition = new Partition(row.getString(1), row.getInt(2));
					Position log = byTopic.get(partition.name());
					if (log == null) {
						return;
					}
					check(group, partition.name(), "cluster", row.getString(4), log.field(CLUSTER_ID));
					checkTopicId(group, partition.name(), row.getString(5), log.field(TOPIC_ID));
					if (beginnings.containsKey(partition)) {
						Map<String, String> fields = new HashMap<>(log.fields());
						fields.put(OFFSET, String.valueOf(row.getLong(3)));
						positions.put(partition, new Position(log.kind(), log.version(), fields));
						this.expected.put(partition, row.getLong(3));
					}
				}, group);
		return positions;
	}

	private void checkTopicId(String group, String topic, String stored, String actual) {
		if (!UNKNOWN_TOPIC_ID.equals(stored) && !UNKNOWN_TOPIC_ID.equals(actual)) {
			check(group, topic, "topic", stored, actual);
		}
	}

	private void check(String group, String topic, String what, String stored, String actual) {
		if (!stored.equals(actual)) {
			throw new StoredOffsetsException("Table " + this.name + " holds offsets of group " + group
					+ " and topic " + topic + " for " + what + " id " + stored + ", but the source has reached " + what
					+ " id " + actual + ". Nothing was read. Check bootstrap.servers; to start on the new " + what
					+ ", delete those rows or use another group.", null);
		}
	}

	/** Stores offsets, unless another instance has changed them since they were read. */
	void store(String group, Map<Partition, Position> offsets) {
		// The rows are always locked in the same order, so that two instances cannot
		// deadlock.
		offsets.entrySet()
			.stream()
			.sorted(Map.Entry.comparingByKey(Comparator.comparing(Partition::toString)))
			.forEach((offset) -> {
				if (!compareAndSet(group, offset.getKey(), offset.getValue())) {
					throw new ConnectionLostException(
							"Another instance of group " + group + " has moved the offset of " + offset.getKey()
									+ " in table " + this.name + ". This one is stale, and its rows were rolled back.",
							null);
				}
			});
		offsets.forEach((partition, position) -> this.expected.put(partition, Long.valueOf(position.field(OFFSET))));
	}

	private boolean compareAndSet(String group, Partition partition, Position position) {
		long offset = Long.parseLong(position.field(OFFSET));
		Long old = this.expected.get(partition);
		String topicId = position.field(TOPIC_ID);
		if (old != null) {
			// A stored topic id that is unknown is filled in. A known one stays.
			return old == offset || this.jdbc.update(
					"update " + this.name
							+ " set next_offset = ?, topic_id = case when topic_id = ? then ? else topic_id end"
							+ " where group_id = ? and topic = ? and partition_id = ? and next_offset = ?",
					offset, UNKNOWN_TOPIC_ID, topicId, group, partition.name(), partition.number(), old) == 1;
		}
		try {
			return this.jdbc.update("insert into " + this.name
					+ " (group_id, topic, partition_id, next_offset, cluster_id, topic_id) values (?, ?, ?, ?, ?, ?)",
					group, partition.name(), partition.number(), offset, position.field(CLUSTER_ID), topicId) == 1;
		}
		catch (DuplicateKeyException ex) {
			return false;
		}
	}

}
