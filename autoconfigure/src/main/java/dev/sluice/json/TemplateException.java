package dev.sluice.json;

import java.util.function.Supplier;

import org.jspecify.annotations.Nullable;

/**
 * A mistake in how a stream or a chain is defined, found before any record is read.
 */
public class TemplateException extends RuntimeException {

	private final String problem;

	private final String fix;

	/**
	 * Describes a mistake.
	 * @param problem what is wrong, as a sentence without its full stop
	 * @param fix what to change, in the same form
	 */
	public TemplateException(String problem, String fix) {
		this(problem, fix, null);
	}

	public TemplateException(String problem, String fix, @Nullable Throwable cause) {
		super(problem + ". " + fix + ".", cause);
		this.problem = problem;
		this.fix = fix;
	}

	public String problem() {
		return this.problem;
	}

	public String fix() {
		return this.fix;
	}

	/**
	 * Runs some work, and adds a place to the message of any mistake that it finds.
	 * @param <T> the type of the work's result
	 * @param place a file, a stream or a processor, to put in front of the problem
	 * @param work the work
	 * @return its result
	 */
	public static <T> T at(String place, Supplier<T> work) {
		try {
			return work.get();
		}
		catch (TemplateException ex) {
			throw new TemplateException(place + ": " + ex.problem, ex.fix, ex.getCause());
		}
	}

}
