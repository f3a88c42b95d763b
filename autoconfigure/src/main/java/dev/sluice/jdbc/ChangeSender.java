package dev.sluice.jdbc;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

import org.springframework.util.ConcurrentLruCache;

import dev.sluice.jdbc.Change.Shape;
import dev.sluice.jdbc.ChangeStatements.Statement;

/**
 * Sends changes to a synced table in as few round trips as a {@link Shortcut} allows.
 * Each method returns how many rows a newer version held back. Only the database thread
 * uses an instance.
 */
final class ChangeSender {

	/** Fewer changes than this do not make up for a round trip of their own. */
	private static final int MIN_GROUP = 16;

	/** Limits the size of one bulk statement. */
	private static final int MAX_BULK_ROWS = 8192;

	/** One call to PostgreSQL's driver takes at most 65,535 parameters. */
	private static final int MAX_PIPELINED_VALUES = 8192;

	private final SyncedTable table;

	private final ConcurrentLruCache<Shape, ChangeStatements> statements;

	ChangeSender(SyncedTable table) {
		this.table = table;
		this.statements = new ConcurrentLruCache<>(256, (shape) -> new ChangeStatements(table, shape));
	}

	int send(Connection connection, List<Change> changes, Shortcut shortcut) throws SQLException {
		List<Change> waiting = new ArrayList<>();
		int skipped = 0;
		for (List<Change> group : (shortcut == Shortcut.NONE || this.table.insertOnly) ? ChangeGroups.inOrder(changes)
				: ChangeGroups.reordered(changes)) {
			ChangeStatements sql = this.statements.get(group.get(0).shape());
			if (this.table.dialect == Dialect.POSTGRESQL && (group.size() < MIN_GROUP || sql.single.size() > 1)) {
				waiting.addAll(group);
				continue;
			}
			skipped += pipeline(connection, waiting);
			waiting.clear();
			// Changes of one group have different keys, unless their keys are unknown.
			boolean independent = shortcut != Shortcut.NONE && (this.table.insertOnly || group.get(0).key() != null);
			int unaffected = 0;
			if (independent && shortcut != Shortcut.REORDER && sql.bulk != null) {
				unaffected = bulk(connection, sql.bulk, group);
			}
			else if (independent || sql.single.size() == 1) {
				unaffected = batch(connection, sql, group);
			}
			else {
				for (Change change : group) {
					unaffected += batch(connection, sql, List.of(change));
				}
			}
			skipped += sql.maySkip ? unaffected : 0;
		}
		return skipped + pipeline(connection, waiting);
	}

	private static int bulk(Connection connection, Statement statement, List<Change> changes) throws SQLException {
		int unaffected = changes.size();
		try (PreparedStatement prepared = connection.prepareStatement(statement.sql())) {
			for (int from = 0; from < changes.size(); from += MAX_BULK_ROWS) {
				ChangeBinder.bindArrays(prepared, statement,
						changes.subList(from, Math.min(from + MAX_BULK_ROWS, changes.size())));
				unaffected -= prepared.executeUpdate();
			}
		}
		return unaffected;
	}

	/** Runs each statement as a JDBC batch, for the changes that none has applied yet. */
	private int batch(Connection connection, ChangeStatements sql, List<Change> changes) throws SQLException {
		List<Change> left = changes;
		int unaffected = 0;
		for (int step = 0; step < sql.single.size() && !left.isEmpty(); step++) {
			Statement statement = sql.single.get(step);
			try (PreparedStatement prepared = connection.prepareStatement(statement.sql())) {
				for (Change change : left) {
					ChangeBinder.bind(prepared, 0, statement, change, this.table.dialect);
					prepared.addBatch();
				}
				int[] counts = prepared.executeBatch();
				// A driver may report no count. The insert then finds the updated row.
				left = IntStream.range(0, counts.length).filter((i) -> counts[i] <= 0).mapToObj(left::get).toList();
				unaffected = (int) IntStream.of(counts).filter((count) -> count == 0).count();
			}
		}
		return unaffected;
	}

	/**
	 * Sends different statements to PostgreSQL in one round trip. The server runs them
	 * one by one.
	 */
	private int pipeline(Connection connection, List<Change> changes) throws SQLException {
		int most = Math.min(256, MAX_PIPELINED_VALUES / this.table.columns.size());
		int skipped = 0;
		for (int from = 0; from < changes.size(); from += most) {
			List<Change> part = changes.subList(from, Math.min(from + most, changes.size()));
			String sql = part.stream()
				.flatMap((change) -> this.statements.get(change.shape()).single.stream())
				.map(Statement::sql)
				.collect(Collectors.joining(";"));
			try (PreparedStatement prepared = connection.prepareStatement(sql)) {
				int bound = 0;
				for (Change change : part) {
					for (Statement statement : this.statements.get(change.shape()).single) {
						ChangeBinder.bind(prepared, bound, statement, change, this.table.dialect);
						bound += statement.parameters().size();
					}
				}
				prepared.execute();
				skipped += countSkipped(prepared, part);
			}
		}
		return skipped;
	}

	private int countSkipped(PreparedStatement executed, List<Change> changes) throws SQLException {
		int skipped = 0;
		for (Change change : changes) {
			ChangeStatements sql = this.statements.get(change.shape());
			int affected = 0;
			for (int i = 0; i < sql.single.size(); i++) {
				affected += executed.getUpdateCount();
				executed.getMoreResults();
			}
			skipped += (sql.maySkip && affected == 0) ? 1 : 0;
		}
		return skipped;
	}

}
