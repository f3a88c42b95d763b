package dev.sluice.jdbc;

import java.lang.reflect.Type;
import java.time.Duration;
import java.util.List;

import javax.sql.DataSource;

import org.jspecify.annotations.Nullable;

import dev.sluice.serde.JsonMapping;

/** The settings of a {@link JdbcSource}, which its builder describes. */
record QuerySettings(DataSource dataSource, Type rowType, @Nullable JsonMapping mapping, String query,
		List<@Nullable Object> arguments, List<String> orderBy, List<String> key, @Nullable String groupId,
		int pageSize, Duration pollInterval, Duration openTransactionTimeout, boolean rowsCommitInOrder,
		String offsetsTable, InitializeSchema initializeSchema) {

	/** Leaves out the query and its arguments, which may hold data. */
	@Override
	public String toString() {
		return "QuerySettings[groupId=" + this.groupId + "]";
	}

}
