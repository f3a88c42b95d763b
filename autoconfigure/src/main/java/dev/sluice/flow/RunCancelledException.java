package dev.sluice.flow;

/**
 * A bounded run was stopped or interrupted before its end.
 */
public class RunCancelledException extends SluiceException {

	public RunCancelledException(String message) {
		super(message);
	}

}
