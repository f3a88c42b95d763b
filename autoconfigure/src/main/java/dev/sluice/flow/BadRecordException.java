package dev.sluice.flow;

/**
 * One record could not be read, processed or written, and the error policy ends the run
 * for it.
 */
public class BadRecordException extends SluiceException {

	private final transient Origin origin;

	public BadRecordException(String message, Origin origin, Throwable cause) {
		super(message, cause);
		this.origin = origin;
	}

	public Origin origin() {
		return this.origin;
	}

}
