package dev.sluice.flow.spi;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletionException;

import dev.sluice.flow.InvalidRowException;
import dev.sluice.flow.SluiceException;
import dev.sluice.flow.StepTimeoutException;
import dev.sluice.serde.JsonException;

/**
 * Puts exceptions into words that hold no data.
 */
public final class Failures {

	private static final int MAX_CAUSES = 20;

	private Failures() {
	}

	/**
	 * Describes an exception. Only Sluice's own messages are known to hold no data.
	 * @param thrown the exception
	 * @return the messages of Sluice's exceptions among its causes, or else its class
	 */
	public static String describe(Throwable thrown) {
		StringBuilder text = new StringBuilder();
		for (Throwable cause : causes(thrown)) {
			if (cause instanceof InvalidRowException || cause instanceof JsonException
					|| cause instanceof SluiceException || cause instanceof StepTimeoutException) {
				String message = String.valueOf(cause.getMessage());
				if (text.indexOf(message) < 0) {
					text.append(text.isEmpty() ? "" : ": ").append(message);
				}
			}
		}
		return text.isEmpty() ? unwrap(thrown).getClass().getName() : text.toString();
	}

	/**
	 * Gives the exception that a run ends with.
	 * @param thrown any exception
	 * @return the same if it is Sluice's own, or else one that has it as its cause
	 */
	public static SluiceException wrap(Throwable thrown) {
		return (thrown instanceof SluiceException failure) ? failure
				: new SluiceException("The run failed: " + describe(thrown), thrown);
	}

	/**
	 * Lists a chain of causes, even one that loops.
	 * @param thrown the exception
	 * @return the exception itself, then its causes
	 */
	public static List<Throwable> causes(Throwable thrown) {
		List<Throwable> causes = new ArrayList<>(2);
		for (Throwable cause = thrown; cause != null && causes.size() < MAX_CAUSES; cause = cause.getCause()) {
			causes.add(cause);
		}
		return causes;
	}

	public static boolean isCausedBy(Throwable thrown, Class<? extends Throwable> type) {
		return causes(thrown).stream().anyMatch(type::isInstance);
	}

	/**
	 * Takes off the wrapper that a future puts around a failure.
	 * @param thrown the exception
	 * @return what the future failed with
	 */
	public static Throwable unwrap(Throwable thrown) {
		return (thrown instanceof CompletionException && thrown.getCause() != null) ? thrown.getCause() : thrown;
	}

}
