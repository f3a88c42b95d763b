package dev.sluice.jdbc;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;

import javax.sql.DataSource;

import org.springframework.dao.DataIntegrityViolationException;
import org.springframework.dao.DuplicateKeyException;
import org.springframework.jdbc.core.RowCallbackHandler;
import org.springframework.jdbc.datasource.DataSourceTransactionManager;
import org.springframework.transaction.TransactionDefinition;
import org.springframework.transaction.TransactionStatus;
import org.springframework.transaction.support.DefaultTransactionDefinition;

import dev.sluice.flow.spi.Partition;
import dev.sluice.flow.spi.Position;
import dev.sluice.flow.spi.PositionStore;
import dev.sluice.flow.spi.Reader;

/**
 * The table of positions for sources that are not Kafka. Its columns are a stored format:
 * later releases must go on reading them. A session writes its own id into a row when it
 * loads it, and stores a position only where that id still stands.
 */
final class PositionsTable extends StateTable {

	private static final int VERSION = 1;

	private static final String DDL = """
			create table %s (
			    group_id       varchar(255) not null,
			    source_name    varchar(500) not null,
			    partition_id   integer      not null,
			    owner_id       varchar(36)  not null,
			    format_version integer      not null,
			    next_position  varchar(4000),
			    primary key (group_id, source_name, partition_id)
			)""";

	private static final String KEY = " where group_id = ? and source_name = ? and partition_id = ?";

	/**
	 * Bounds the wait for a row that a frozen run has locked in the middle of its commit.
	 */
	private static final int TIMEOUT_SECONDS = 30;

	private final String owner = UUID.randomUUID().toString();

	/** The group id in each claimed row that has an alias for it. */
	private final Map<Partition, String> rowGroups = new ConcurrentHashMap<>();

	private final DataSourceTransactionManager transactions;

	PositionsTable(DataSource dataSource, String offsetsTable) {
		super(dataSource, nameBeside(offsetsTable), DDL, "source_name", "owner_id, format_version, next_position");
		this.transactions = new DataSourceTransactionManager(dataSource);
	}

	private static String nameBeside(String offsetsTable) {
		return offsetsTable.matches("(?i)(.*\\.)?" + OffsetsTable.DEFAULT_NAME)
				? offsetsTable.replaceFirst("(?i)offsets$", "positions") : offsetsTable + "_positions";
	}

	/**
	 * Takes partitions over and loads their positions. This commits at once.
	 */
	Map<Partition, Position> claim(String group, Set<Partition> partitions) {
		try {
			try {
				return claimAll(group, partitions);
			}
			catch (DuplicateKeyException ex) {
				// Another instance has inserted a row in the meantime.
				return claimAll(group, partitions);
			}
		}
		catch (RuntimeException ex) {
			throw SqlErrors.failure("take over the positions of group " + group + " in table " + this.name, ex);
		}
	}

	private Map<Partition, Position> claimAll(String group, Set<Partition> partitions) {
		Map<Partition, Position> positions = new HashMap<>();
		inOwnTransaction(() -> inLockOrder(partitions).forEach((partition) -> claimOne(group, partition, positions)));
		return positions;
	}

	/**
	 * Commits work apart from the caller's transaction, in which Spring Batch calls its
	 * readers. A TransactionTemplate would log the driver's error when a lost connection
	 * also fails the rollback.
	 */
	void inOwnTransaction(Runnable work) {
		DefaultTransactionDefinition definition = new DefaultTransactionDefinition(
				TransactionDefinition.PROPAGATION_REQUIRES_NEW);
		definition.setTimeout(TIMEOUT_SECONDS);
		TransactionStatus status = this.transactions.getTransaction(definition);
		try {
			work.run();
		}
		catch (RuntimeException | Error ex) {
			try {
				this.transactions.rollback(status);
			}
			catch (RuntimeException lost) {
				ex.addSuppressed(lost);
			}
			throw ex;
		}
		this.transactions.commit(status);
	}

	private void claimOne(String group, Partition partition, Map<Partition, Position> positions) {
		String rowGroup = storedGroup(group, partition);
		if (!rowGroup.equals(group)) {
			this.rowGroups.put(partition, rowGroup);
		}
		if (this.jdbc.update("update " + this.name + " set owner_id = ?" + KEY, this.owner, rowGroup, partition.name(),
				partition.number()) == 0) {
			this.jdbc.update(
					"insert into " + this.name
							+ " (group_id, source_name, partition_id, owner_id, format_version) values (?, ?, ?, ?, ?)",
					rowGroup, partition.name(), partition.number(), this.owner, VERSION);
			return;
		}
		readOne(group, rowGroup, partition, positions);
	}

	@Override
	Map<Partition, Position> read(String group, Reader<?, ?> source, Set<Partition> partitions) {
		Map<Partition, Position> positions = new HashMap<>();
		partitions.forEach((partition) -> readOne(group, storedGroup(group, partition), partition, positions));
		return positions;
	}

	private void readOne(String group, String rowGroup, Partition partition, Map<Partition, Position> positions) {
		this.jdbc.query("select format_version, next_position from " + this.name + KEY, (RowCallbackHandler) (row) -> {
			if (row.getInt(1) > VERSION) {
				throw unreadable(group, partition,
						"has version " + row.getInt(1) + ", which only a later release of Sluice can read");
			}
			String text = row.getString(2);
			if (text != null) {
				positions.put(partition, Position.tryFromJson(text)
					.orElseThrow(() -> unreadable(group, partition, "was not written by Sluice")));
			}
		}, rowGroup, partition.name(), partition.number());
	}

	/**
	 * Changes or deletes a group's positions. As {@link #claim} does, it commits at once.
	 */
	void revise(String group, PositionStore.Revision revision) {
		try {
			inOwnTransaction(() -> reviseAll(group, revision));
		}
		catch (RuntimeException ex) {
			throw SqlErrors.failure("prune the positions of group " + group + " in table " + this.name, ex);
		}
	}

	// A row that another run has changed since it was read stays as it is.
	private void reviseAll(String group, PositionStore.Revision revision) {
		List<Object[]> updates = new ArrayList<>();
		List<Object[]> deletes = new ArrayList<>();
		// Every alias has a #, and the loop picks out those of this group.
		this.jdbc.query("select group_id, source_name, partition_id, next_position from " + this.name
				+ " where (group_id = ? or group_id like '%#%') and format_version = ? and next_position is not null",
				(RowCallbackHandler) (row) -> {
					String rowGroup = row.getString(1);
					Partition partition = new Partition(row.getString(2), row.getInt(3));
					String text = row.getString(4);
					if (rowGroup.equals(group) || rowGroup.equals(alias(group, partition.name()))) {
						Position.tryFromJson(text).ifPresent((stored) -> {
							Position revised = revision.apply(partition, stored);
							if (revised == null) {
								deletes.add(new Object[] { rowGroup, partition.name(), partition.number(), text });
							}
							else if (!revised.equals(stored)) {
								updates.add(new Object[] { revised.toJson(), rowGroup, partition.name(),
										partition.number(), text });
							}
						});
					}
				}, group, VERSION);
		this.jdbc.batchUpdate("update " + this.name + " set next_position = ?" + KEY + " and next_position = ?",
				updates);
		this.jdbc.batchUpdate("delete from " + this.name + KEY + " and next_position = ?", deletes);
	}

	private StoredOffsetsException unreadable(String group, Partition partition, String why) {
		return new StoredOffsetsException("The position of group " + group + " for " + partition + " in table "
				+ this.name + " " + why + ". Delete its row, or use another group id.", null);
	}

	@Override
	void store(String group, Map<Partition, Position> positions) {
		for (Partition partition : inLockOrder(positions.keySet())) {
			if (!storeIfOwned(group, partition, Objects.requireNonNull(positions.get(partition)))) {
				// This is no lost connection: two streams that reconnected would take
				// turns for ever.
				throw new StoredOffsetsException("A newer run of group " + group + " has taken over " + partition
						+ " in table " + this.name + ", or its row was deleted. This run's open transaction was "
						+ "rolled back. Run one instance of this source at a time.", null);
			}
		}
	}

	private boolean storeIfOwned(String group, Partition partition, Position position) {
		String text = position.toJson();
		try {
			return this.jdbc.update("update " + this.name + " set next_position = ?" + KEY + " and owner_id = ?", text,
					this.rowGroups.getOrDefault(partition, group), partition.name(), partition.number(),
					this.owner) == 1;
		}
		catch (DataIntegrityViolationException ex) {
			throw new StoredOffsetsException("A position of " + text.length() + " characters does not fit in column "
					+ "next_position of table " + this.name + ". Widen the column.", null);
		}
	}

}
