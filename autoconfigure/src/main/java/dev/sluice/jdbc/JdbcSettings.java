package dev.sluice.jdbc;

import java.util.function.Function;

import javax.sql.DataSource;

import org.jspecify.annotations.Nullable;
import org.springframework.transaction.PlatformTransactionManager;

import dev.sluice.serde.JsonMapping;

/**
 * The settings of a {@link JdbcDestination}.
 *
 * @param <T> the type of the rows
 * @param rowWriter creates a session's row writer for the application's mapper
 * @param transactionManager the manager that the user's code needs, or {@code null} if
 * any manager of the data source will do
 * @param batchSize the most source records in one transaction
 */
record JdbcSettings<T>(DataSource dataSource, Function<JsonMapping, RowWriter<T, ?>> rowWriter,
		@Nullable PlatformTransactionManager transactionManager, String offsetsTable, InitializeSchema initializeSchema,
		long batchSize) {

	/** Leaves out the data source, whose own text may hold a URL with a password. */
	@Override
	public String toString() {
		return "JdbcSettings[offsetsTable=" + this.offsetsTable + ", initializeSchema=" + this.initializeSchema
				+ ", batchSize=" + this.batchSize + "]";
	}

}
