package dev.sluice.jdbc;

import org.jspecify.annotations.Nullable;

import dev.sluice.flow.SluiceException;

/**
 * The offsets table is missing, or holds offsets of another cluster or of an earlier
 * topic of the same name.
 */
public class StoredOffsetsException extends SluiceException {

	public StoredOffsetsException(String message, @Nullable Throwable cause) {
		super(message, cause);
	}

}
