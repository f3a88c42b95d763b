package dev.sluice.json;

import dev.sluice.flow.InvalidRowException;

/**
 * A chain cannot process one record: it is not valid JSON, is past a limit, or has a
 * shape that a write, a mask or a removal does not fit. The message never quotes the
 * record.
 */
public class JsonRecordException extends InvalidRowException {

	JsonRecordException(String message) {
		super(message);
	}

}
