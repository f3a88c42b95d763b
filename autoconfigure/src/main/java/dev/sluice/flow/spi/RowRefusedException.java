package dev.sluice.flow.spi;

import org.jspecify.annotations.Nullable;

import dev.sluice.flow.ErrorPolicy;
import dev.sluice.flow.InvalidRowException;

/**
 * A destination refuses a row. The message must hold no data. Refusals count towards
 * {@link ErrorPolicy#maxBadInARow(int)}, because a destination that refuses every row is
 * broken or wrongly set up.
 */
public class RowRefusedException extends InvalidRowException {

	public RowRefusedException(String message) {
		super(message);
	}

	public RowRefusedException(@Nullable String message, @Nullable Throwable cause) {
		super(message, cause);
	}

}
