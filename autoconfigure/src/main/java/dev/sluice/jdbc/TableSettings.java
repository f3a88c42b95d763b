package dev.sluice.jdbc;

import java.util.List;
import java.util.Map;
import java.util.function.Function;

import org.jspecify.annotations.Nullable;

import dev.sluice.flow.Message;

/**
 * How a {@link JdbcDestination} keeps a table in step with its source.
 *
 * @param <T> the type of the rows
 * @param key the columns that identify a row, or none for the primary key
 * @param computed the columns whose values come from the user's functions
 */
record TableSettings<T>(String name, List<String> key, @Nullable String version, boolean changeEvents,
		boolean insertOnly, Map<String, Function<? super Message<T>, ?>> computed) {

	TableSettings {
		if (insertOnly && (version != null || !key.isEmpty())) {
			throw new IllegalArgumentException(
					"insertOnly(true) never replaces a row, so it cannot be combined with key(..) or version(..)");
		}
	}

}
