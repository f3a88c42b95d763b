package dev.sluice.serde.internal;

/**
 * Stops the direct codec at a setting, class or value that is not on its list. The mapper
 * then takes the whole record. It has no stack trace, because it never leaves the codec.
 */
final class NeedsMapperException extends RuntimeException {

	NeedsMapperException(String reason) {
		super(reason, null, false, false);
	}

	static NeedsMapperException unusualValue() {
		return new NeedsMapperException("a value is not in its usual form");
	}

}
