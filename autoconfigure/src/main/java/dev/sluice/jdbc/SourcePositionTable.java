package dev.sluice.jdbc;

import java.util.Map;
import java.util.Set;

import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.datasource.DataSourceTransactionManager;
import org.springframework.transaction.TransactionDefinition;
import org.springframework.transaction.support.TransactionTemplate;

import dev.sluice.flow.spi.Partition;
import dev.sluice.flow.spi.Position;

/**
 * Keeps a query's position in its own database, for destinations that store none. It is
 * saved after the rows are written, so a crash in between repeats them.
 */
final class SourcePositionTable {

	private final PositionsTable table;

	private final TransactionTemplate ownTransaction;

	private final String group;

	private final Partition partition;

	private @Nullable Position saved;

	SourcePositionTable(QuerySettings settings, String group, Partition partition) {
		this.table = new PositionsTable(settings.dataSource(), settings.offsetsTable());
		this.table.ensure(settings.initializeSchema());
		// Spring Batch calls its readers inside a transaction.
		this.ownTransaction = new TransactionTemplate(new DataSourceTransactionManager(settings.dataSource()));
		this.ownTransaction.setPropagationBehavior(TransactionDefinition.PROPAGATION_REQUIRES_NEW);
		this.group = group;
		this.partition = partition;
	}

	/** Loads the position, and keeps any earlier run from saving another. */
	@Nullable Position claim() {
		inOwnTransaction(() -> this.saved = this.table.claim(this.group, Set.of(this.partition)).get(this.partition));
		return this.saved;
	}

	void save(Position position) {
		if (!position.equals(this.saved)) {
			inOwnTransaction(() -> this.table.store(this.group, Map.of(this.partition, position)));
			this.saved = position;
		}
	}

	private void inOwnTransaction(Runnable work) {
		try {
			this.ownTransaction.executeWithoutResult((status) -> work.run());
		}
		catch (RuntimeException ex) {
			throw SqlErrors.failure("keep the position of group " + this.group + " in table " + this.table.name, ex);
		}
	}

}
