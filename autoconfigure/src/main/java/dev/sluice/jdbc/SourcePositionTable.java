package dev.sluice.jdbc;

import java.util.Map;
import java.util.Set;

import org.jspecify.annotations.Nullable;

import dev.sluice.flow.spi.Partition;
import dev.sluice.flow.spi.Position;

/**
 * Keeps a query's position in its own database, for destinations that store none. It is
 * saved after the rows are written, so a crash in between repeats them.
 */
final class SourcePositionTable {

	private final PositionsTable table;

	private final String group;

	private final Partition partition;

	private @Nullable Position saved;

	SourcePositionTable(QuerySettings settings, String group, Partition partition) {
		this.table = new PositionsTable(settings.dataSource(), settings.offsetsTable());
		this.table.ensure(settings.initializeSchema());
		this.group = group;
		this.partition = partition;
	}

	/** Loads the position, and keeps any earlier run from saving another. */
	@Nullable Position claim() {
		this.saved = this.table.claim(this.group, Set.of(this.partition)).get(this.partition);
		return this.saved;
	}

	void save(Position position) {
		if (position.equals(this.saved)) {
			return;
		}
		try {
			this.table.inOwnTransaction(() -> this.table.store(this.group, Map.of(this.partition, position)));
			this.saved = position;
		}
		catch (RuntimeException ex) {
			throw SqlErrors.failure("keep the position of group " + this.group + " in table " + this.table.name, ex);
		}
	}

}
