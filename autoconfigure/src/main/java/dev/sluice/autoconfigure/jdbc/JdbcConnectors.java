package dev.sluice.autoconfigure.jdbc;

import dev.sluice.autoconfigure.DestinationProperties;
import dev.sluice.autoconfigure.SourceProperties;
import dev.sluice.autoconfigure.internal.DatabaseConnectors;
import dev.sluice.autoconfigure.internal.OptionalProperty;
import dev.sluice.flow.Destination;
import dev.sluice.flow.SluiceRuntime;
import dev.sluice.flow.Source;
import dev.sluice.jdbc.JdbcDestination;
import dev.sluice.jdbc.JdbcSource;

/**
 * Builds the declared queries, tables and statements.
 */
final class JdbcConnectors implements DatabaseConnectors {

	private final DataSourceBeans dataSources;

	private final JdbcProperties shared;

	JdbcConnectors(DataSourceBeans dataSources, JdbcProperties shared) {
		this.dataSources = dataSources;
		this.shared = shared;
	}

	@Override
	public Source<?> source(String prefix, SourceProperties source, SluiceRuntime runtime) {
		JdbcSource.Builder<?> builder = JdbcSource
			.builder(this.dataSources.find(prefix, source.dataSource()), source.rowType())
			.offsetsTable(this.shared.offsetsTable())
			.initializeSchema(this.shared.initializeSchema())
			.runtime(runtime);
		OptionalProperty.apply(prefix + ".query", source.query(), builder::query);
		OptionalProperty.applyAll(prefix + ".order-by", source.orderBy(), builder::orderBy);
		OptionalProperty.apply(prefix + ".group-id", source.groupId(), builder::groupId);
		OptionalProperty.applyAll(prefix + ".key", source.key(), builder::key);
		OptionalProperty.apply(prefix + ".page-size", source.pageSize(), builder::pageSize);
		OptionalProperty.apply(prefix + ".poll-interval", source.pollInterval(), builder::pollInterval);
		OptionalProperty.apply(prefix + ".open-transaction-timeout", source.openTransactionTimeout(),
				builder::openTransactionTimeout);
		OptionalProperty.apply(prefix + ".rows-commit-in-order", source.rowsCommitInOrder(),
				builder::rowsCommitInOrder);
		return OptionalProperty.build(prefix, builder::build);
	}

	@Override
	public Destination<?> destination(String prefix, DestinationProperties destination) {
		JdbcDestination.Builder<?> builder = JdbcDestination
			.builder(this.dataSources.find(prefix, destination.dataSource()))
			.offsetsTable(this.shared.offsetsTable())
			.initializeSchema(this.shared.initializeSchema());
		OptionalProperty.apply(prefix + ".table", destination.table(), builder::table);
		OptionalProperty.apply(prefix + ".sql", destination.sql(), builder::sql);
		OptionalProperty.applyAll(prefix + ".key", destination.key(), builder::key);
		OptionalProperty.apply(prefix + ".version", destination.version(), builder::version);
		OptionalProperty.apply(prefix + ".change-events", destination.changeEvents(), builder::changeEvents);
		OptionalProperty.apply(prefix + ".insert-only", destination.insertOnly(), builder::insertOnly);
		OptionalProperty.apply(prefix + ".batch-size", destination.batchSize(), builder::batchSize);
		return OptionalProperty.build(prefix, builder::build);
	}

}
