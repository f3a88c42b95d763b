package dev.sluice.jdbc;

import javax.sql.DataSource;

import org.jspecify.annotations.Nullable;

import org.springframework.transaction.PlatformTransactionManager;

/**
 * Where a destination writes.
 */
record Database(DataSource dataSource, @Nullable PlatformTransactionManager manager, String offsetsTable,
		InitializeSchema initializeSchema) {

}
