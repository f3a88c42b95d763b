package dev.sluice.jdbc;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.List;

import org.jspecify.annotations.Nullable;

import dev.sluice.flow.Message;
import dev.sluice.serde.JsonMapping;

/**
 * Keeps a table in step with the records, with the result of applying them one by one.
 *
 * @param <T> the type of the rows
 */
final class TableRowWriter<T> implements RowWriter<T, Change> {

	/** Smaller batches do not make up for the catalog query. */
	private static final int MIN_ROWS = 32;

	private final SyncedTable table;

	private final ChangeEncoder<T> encoder;

	private final ChangeSender sender;

	private final CollapsedChanges held;

	/** Whether rows are held. The table is locked against changes of its schema then. */
	private boolean holding;

	/** Whether the last batch found that the table's changes may be collapsed. */
	private boolean mayCollapse;

	TableRowWriter(SyncedTable table, TableSettings<T> settings, JsonMapping mapping) {
		this.table = table;
		this.encoder = new ChangeEncoder<>(table, settings, mapping);
		this.sender = new ChangeSender(table);
		this.held = new CollapsedChanges(table);
	}

	@Override
	public @Nullable Change encode(Message<T> message) {
		return this.encoder.encode(message);
	}

	@Override
	public long size(Change row) {
		return row.size();
	}

	@Override
	public boolean concurrent() {
		return !this.encoder.callsUsersCode();
	}

	@Override
	public String sql() {
		return this.table.quotedName() + this.table.columns.stream().map(TableColumn::name).toList();
	}

	@Override
	public int write(Connection connection, List<Change> rows) throws SQLException {
		Shortcut shortcut = Shortcut.NONE;
		if (rows.size() >= MIN_ROWS) {
			shortcut = Shortcut.of(connection, this.table);
			this.mayCollapse = shortcut == Shortcut.COLLAPSE;
		}
		return this.sender.send(connection, Change.flatten(rows), shortcut);
	}

	@Override
	public void examine(Connection connection, Change row, SuspectColumns suspects) {
		row.shape()
			.columns()
			.stream()
			.forEach((column) -> suspects.examine(this.table.columns.get(column), row.values().get(column)));
	}

	// A batch must have been written before, which shows that the statements work.
	@Override
	public boolean mayHold() {
		return this.mayCollapse;
	}

	@Override
	public boolean hold(Connection connection, List<Change> rows) throws SQLException {
		if (!rows.stream().allMatch((row) -> row.certain() && row.deleteFirst() == null)) {
			return false;
		}
		if (!this.holding && (rows.size() < MIN_ROWS || !lockIfCollapsible(connection))) {
			return false;
		}
		rows.forEach(this.held::add);
		this.holding = true;
		if (this.held.isFull()) {
			writeHeld(connection);
		}
		return true;
	}

	private boolean lockIfCollapsible(Connection connection) throws SQLException {
		// Any insert takes this lock too.
		try (PreparedStatement lock = connection
			.prepareStatement("lock table " + this.table.quotedName() + " in row exclusive mode")) {
			lock.execute();
		}
		return Shortcut.of(connection, this.table) == Shortcut.COLLAPSE;
	}

	@Override
	public void writeHeld(Connection connection) throws SQLException {
		this.holding = false;
		this.sender.send(connection, this.held.drain(), Shortcut.COLLAPSE);
	}

	@Override
	public void dropHeld() {
		this.holding = false;
		this.held.clear();
	}

}
