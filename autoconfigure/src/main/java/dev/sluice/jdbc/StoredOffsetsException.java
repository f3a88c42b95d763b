package dev.sluice.jdbc;

import org.jspecify.annotations.Nullable;

import dev.sluice.flow.SluiceException;

/**
 * The table of offsets or positions is missing, holds what this source cannot go on from,
 * or shows that a newer run has taken over.
 */
public class StoredOffsetsException extends SluiceException {

	public StoredOffsetsException(String message, @Nullable Throwable cause) {
		super(message, cause);
	}

}
