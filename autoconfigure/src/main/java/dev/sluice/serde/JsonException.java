package dev.sluice.serde;

/**
 * A value could not be read from JSON or written to it. The message says where and why,
 * and never quotes the data. Jackson's own exception does, so it is not the cause.
 */
public class JsonException extends RuntimeException {

	private final boolean typeAtFault;

	JsonException(String message, boolean typeAtFault) {
		super(message);
		this.typeAtFault = typeAtFault;
	}

	/**
	 * Tells a class that the mapper cannot handle at all from one bad value.
	 * @return whether the class, not the value, must change
	 */
	public boolean isTypeAtFault() {
		return this.typeAtFault;
	}

}
