package dev.sluice.jdbc;

import org.jspecify.annotations.Nullable;

/**
 * The values of a {@link Change}, by the index of their column.
 */
@FunctionalInterface
interface ChangeValues {

	/** Returns the value of a column that the change's shape has. */
	@Nullable Object get(int column);

}
