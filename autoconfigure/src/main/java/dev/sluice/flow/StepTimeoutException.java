package dev.sluice.flow;

/**
 * A call of {@link Flow#mapAsync} did not complete in time. Its record is retried, or
 * falls under the error policy.
 */
public class StepTimeoutException extends RuntimeException {

	public StepTimeoutException(String message) {
		super(message);
	}

}
