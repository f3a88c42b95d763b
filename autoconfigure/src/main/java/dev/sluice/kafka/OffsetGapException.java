package dev.sluice.kafka;

import dev.sluice.flow.SluiceException;
import org.jspecify.annotations.Nullable;

/**
 * The offset that a group must read next is not in the log: records were deleted unread.
 */
public class OffsetGapException extends SluiceException {

	public OffsetGapException(String message, @Nullable Throwable cause) {
		super(message, cause);
	}

}
