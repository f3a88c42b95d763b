package dev.sluice.jdbc;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.Arrays;
import java.util.List;
import java.util.stream.Stream;

import javax.sql.DataSource;

import org.jspecify.annotations.Nullable;

import dev.sluice.flow.Header;
import dev.sluice.flow.Message;
import dev.sluice.flow.Origin;
import dev.sluice.flow.SluiceException;
import dev.sluice.serde.JsonCodec;
import dev.sluice.serde.JsonException;
import dev.sluice.serde.JsonMapping;

/**
 * The table of an outbox's records. Its columns are a stored format: later releases must
 * go on reading them.
 */
final class OutboxTable {

	/** Carries a record's topic to the destination, and into its dead letter. */
	static final String TOPIC_HEADER = "sluice_outbox_topic";

	static final int MAX_BATCH_ROWS = 10_000;

	private static final long MAX_BATCH_BYTES = 8 << 20;

	/**
	 * MariaDB turns a list of a thousand values into a join, which may scan the table.
	 */
	private static final int IDS_PER_MYSQL_DELETE = 500;

	private static final int VERSION = 1;

	private static final String COLUMNS = "format_version, created_millis, topic, record_key, record_value, headers";

	private static final String DDL = """
			create table %%s (
			    id             bigint %1$s primary key,
			    format_version integer      not null,
			    created_millis bigint       not null,
			    topic          varchar(249) not null,
			    record_key     %2$s,
			    record_value   %2$s,
			    headers        %2$s
			)""";

	private static final JsonCodec<Header[]> HEADERS = JsonMapping.standard().codec(Header[].class);

	final DataSource dataSource;

	/** The name as the user gave it. */
	final String name;

	final String quotedLeaseTable;

	private final String quoted;

	private final Dialect dialect;

	private OutboxTable(DataSource dataSource, String name, Connection connection) throws SQLException {
		this.dataSource = dataSource;
		this.name = name;
		this.dialect = Dialect.of(connection, "The outbox");
		this.quoted = this.dialect.quotePlain(connection, name);
		this.quotedLeaseTable = this.dialect.quotePlain(connection, name + "_relay");
	}

	/** Checks or creates both tables. */
	static OutboxTable open(DataSource dataSource, String name, InitializeSchema mode) {
		OutboxTable table = OwnConnection.call(dataSource, "open outbox " + name, (connection) -> {
			connection.requireCommittedReads();
			return new OutboxTable(dataSource, name, connection.jdbc());
		});
		ManagedTable.ensureAll(mode, new ManagedTable(dataSource, table.quoted, table.ddl(), "id, " + COLUMNS),
				RelayLease.table(table));
		return table;
	}

	private String ddl() {
		return switch (this.dialect) {
			case POSTGRESQL -> DDL.formatted("generated always as identity", "bytea");
			case H2 -> DDL.formatted("generated always as identity", "varbinary");
			case MYSQL, MARIADB -> DDL.formatted("auto_increment", "longblob") + " engine = InnoDB";
		};
	}

	void insert(Connection connection, String topic, byte @Nullable [] key, byte @Nullable [] value,
			List<Header> headers) {
		String sql = "insert into " + this.quoted + " (" + COLUMNS + ") values (" + VERSION + ", ?, ?, ?, ?, ?)";
		try (PreparedStatement insert = connection.prepareStatement(sql)) {
			insert.setLong(1, System.currentTimeMillis());
			insert.setString(2, topic);
			insert.setBytes(3, key);
			insert.setBytes(4, value);
			insert.setBytes(5, headers.isEmpty() ? null : HEADERS.write(headers.toArray(Header[]::new)));
			insert.executeUpdate();
		}
		catch (SQLException ex) {
			throw SqlErrors.failure("add a record to outbox " + this.name, SqlErrors.describe(ex, sql),
					RedactedException.of(ex, sql), false);
		}
	}

	/** Returns the highest id, or 0 if the table is empty. */
	long highestId() {
		return aggregate("max");
	}

	/** Returns the lowest id, or 0 if the table is empty. */
	long lowestId() {
		return aggregate("min");
	}

	private long aggregate(String function) {
		return OwnConnection.call(this.dataSource, "read outbox " + this.name,
				(connection) -> connection
					.query("select " + function + "(id) from " + this.quoted, (row, number) -> row.getLong(1))
					.get(0));
	}

	/**
	 * Reads the oldest records in one snapshot. There is no cursor, so a record that
	 * commits late is simply in a later batch, still before those that follow its commit.
	 */
	Rows readOldest(long highestId, int limit) {
		return OwnConnection.call(this.dataSource, "read outbox " + this.name, (connection) -> {
			String oldest = " from " + this.quoted + " where id <= ? order by id limit ?";
			List<RowSize> sizes = connection.query(
					"select id, coalesce(octet_length(record_key), 0) + coalesce(octet_length(record_value), 0)"
							+ " + coalesce(octet_length(headers), 0)" + oldest,
					(row, number) -> new RowSize(row.getLong(1), row.getLong(2)), highestId, limit);
			int count = 0;
			for (long bytes = 0; count < sizes.size() && bytes < MAX_BATCH_BYTES; count++) {
				bytes += sizes.get(count).bytes();
			}
			List<Message<byte[]>> records = (count == 0) ? List.of()
					: connection.query("select id, " + COLUMNS + oldest, (row, number) -> toMessage(row),
							sizes.get(count - 1).id(), count);
			return new Rows(records, count == limit || count < sizes.size());
		});
	}

	private Message<byte[]> toMessage(ResultSet row) throws SQLException {
		Origin origin = Origin.ofRow(this.name, row.getLong(1));
		if (row.getInt(2) > VERSION) {
			throw new SluiceException("The record in " + origin + " has version " + row.getInt(2)
					+ ", which only a later release of Sluice can read.");
		}
		Header topic = Header.of(TOPIC_HEADER, row.getString(4));
		byte[] headers = row.getBytes(7);
		return new Message<>(origin, row.getLong(3), row.getBytes(5), row.getBytes(6), (headers == null)
				? List.of(topic) : Stream.concat(parseHeaders(headers, origin), Stream.of(topic)).toList());
	}

	private static Stream<Header> parseHeaders(byte[] json, Origin origin) {
		String problem = "The headers in " + origin + " were not written by Sluice. Repair or delete that row.";
		try {
			Header[] headers = HEADERS.read(json);
			if (headers == null || Stream.of(headers).anyMatch((header) -> header == null || header.name() == null)) {
				throw new SluiceException(problem);
			}
			return Stream.of(headers);
		}
		catch (JsonException ex) {
			throw new SluiceException(problem, ex);
		}
	}

	/** Removes records that are in Kafka. Doing so twice does no harm. */
	void delete(PublishedRows published) {
		Long[] ids = published.ids().toArray(Long[]::new);
		String condition = " where created_millis <= ? and id ";
		OwnConnection.call(this.dataSource, "remove the published records from outbox " + this.name, (connection) -> {
			if (!this.dialect.isMySqlFamily()) {
				return connection.update("delete from " + this.quoted + condition + "= any(?)",
						published.newestMillis(), connection.jdbc().createArrayOf("bigint", ids));
			}
			// A scan or a range would wait for the rows of open transactions.
			int deleted = 0;
			for (int from = 0; from < ids.length; from += IDS_PER_MYSQL_DELETE) {
				Long[] some = Arrays.copyOfRange(ids, from, Math.min(ids.length, from + IDS_PER_MYSQL_DELETE));
				deleted += connection.update(
						"delete " + this.quoted + " from " + this.quoted + " force index (primary)" + condition
								+ "in (?" + ", ?".repeat(some.length - 1) + ")",
						Stream.concat(Stream.of(published.newestMillis()), Stream.of(some)).toArray());
			}
			return deleted;
		});
	}

	/**
	 * The records of one batch.
	 *
	 * @param records the records by id, with the time of their creation
	 * @param full whether more may be waiting
	 */
	record Rows(List<Message<byte[]>> records, boolean full) {
	}

	private record RowSize(long id, long bytes) {
	}

}
