package dev.sluice.jdbc;

import dev.sluice.flow.SluiceException;
import org.jspecify.annotations.Nullable;

/**
 * The offsets table is missing, or holds offsets of another cluster or of an earlier
 * topic of the same name.
 */
public class StoredOffsetsException extends SluiceException {

	public StoredOffsetsException(String message, @Nullable Throwable cause) {
		super(message, cause);
	}

}
