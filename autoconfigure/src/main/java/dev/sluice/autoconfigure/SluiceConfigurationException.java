package dev.sluice.autoconfigure;

import org.jspecify.annotations.Nullable;

/**
 * A mistake in an application's properties or beans that stops start-up. Boot reports it
 * without a stack trace.
 */
public class SluiceConfigurationException extends RuntimeException {

	private static final long serialVersionUID = 1L;

	private final String problem;

	private final String action;

	public SluiceConfigurationException(String problem, String action) {
		this(problem, action, null);
	}

	/**
	 * Describes a mistake.
	 * @param problem a sentence on what is wrong, naming the property or the beans
	 * @param action a sentence on what to change
	 * @param cause what showed the mistake
	 */
	public SluiceConfigurationException(String problem, String action, @Nullable Throwable cause) {
		super(problem + " " + action, cause);
		this.problem = problem;
		this.action = action;
	}

	static SluiceConfigurationException missing(String property, String meaning) {
		return new SluiceConfigurationException("The property " + property + " is missing.",
				"Set it to " + meaning + ".");
	}

	public String problem() {
		return this.problem;
	}

	public String action() {
		return this.action;
	}

}
