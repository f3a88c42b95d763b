package dev.sluice.flow.spi;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletionException;

import org.jspecify.annotations.Nullable;

import dev.sluice.flow.InvalidRowException;
import dev.sluice.flow.SluiceException;
import dev.sluice.flow.StepTimeoutException;
import dev.sluice.serde.JsonException;

/**
 * Puts exceptions into words, which hold no data unless a method's name says so.
 */
public final class Failures {

	private static final int MAX_CAUSES = 20;

	private Failures() {
	}

	/**
	 * Describes an exception. Only Sluice's own messages are known to hold no data.
	 * @param thrown the exception
	 * @return the messages of Sluice's exceptions among its causes, or else its class and
	 * the frame that threw it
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
		return text.isEmpty() ? describeForeign(unwrap(thrown)) : text.toString();
	}

	/**
	 * Describes an exception, and names the application's frame even where a message says
	 * what is wrong.
	 * @param thrown the exception
	 * @return its description, with the frame if the application threw it
	 */
	public static String describeWithFrame(Throwable thrown) {
		String text = describe(thrown);
		String place = placeInApplication(thrown);
		return (place == null || text.contains(place)) ? text : text.replaceFirst("\\.$", "") + ", thrown" + place;
	}

	private static String describeForeign(Throwable thrown) {
		List<Throwable> causes = causes(thrown);
		Class<?> root = causes.get(causes.size() - 1).getClass();
		String place = placeInApplication(thrown);
		if (place == null) {
			StackTraceElement[] frames = thrown.getStackTrace();
			place = (frames.length > 0) ? at(frames[0]) : "";
		}
		return thrown.getClass().getName() + ((root != thrown.getClass()) ? " caused by " + root.getName() : "")
				+ place;
	}

	/** Finds the application's frame in the deepest cause that has one. */
	private static @Nullable String placeInApplication(Throwable thrown) {
		List<Throwable> causes = causes(thrown);
		for (int i = causes.size() - 1; i >= 0; i--) {
			StackTraceElement frame = StackFrames.ofApplication(StackFrames.aboveSluice(causes.get(i).getStackTrace()));
			if (frame != null) {
				return at(frame);
			}
		}
		return null;
	}

	private static String at(StackTraceElement frame) {
		return StackFrames.append(new StringBuilder(" at "), frame).toString();
	}

	/**
	 * Gives an exception's own message, for a dead letter and never for a log.
	 * @param thrown the exception
	 * @return at most 1,000 characters, or {@code null} if it has no message
	 */
	public static @Nullable String messageWithData(Throwable thrown) {
		return StackTraces.messageOf(thrown);
	}

	/**
	 * Gives a stack trace with messages, for a dead letter and never for a log.
	 * @param thrown the exception
	 * @return at most 8,000 characters
	 */
	public static String stackTraceWithData(Throwable thrown) {
		return StackTraces.of(thrown);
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
