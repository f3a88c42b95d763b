package dev.sluice.flow.spi;

import java.util.List;

import org.jspecify.annotations.Nullable;

import dev.sluice.serde.JsonException;

/**
 * Puts an exception into words for a dead letter. Unlike a log line, these may hold data.
 * Every letter carries them, so they leave out Sluice's frames and have a bounded size.
 */
final class StackTraces {

	private static final int LONGEST_MESSAGE = 1000;

	private static final int LONGEST_TRACE = 8000;

	private static final int MOST_FRAMES = 12;

	/** Of a longer chain, the first causes and the last are kept. */
	private static final int MOST_CAUSES = 4;

	private StackTraces() {
	}

	static @Nullable String messageOf(Throwable thrown) {
		try {
			String message = thrown.getMessage();
			return (message != null) ? cut(message, LONGEST_MESSAGE) : null;
		}
		catch (RuntimeException ex) {
			// A broken exception must not cost the record its letter.
			return null;
		}
	}

	static String of(Throwable thrown) {
		List<Throwable> causes = Failures.causes(thrown).stream().distinct().toList();
		int shown = Math.min(causes.size(), MOST_CAUSES);
		StringBuilder trace = new StringBuilder();
		for (int i = 0; i < shown; i++) {
			Throwable cause = causes.get((i < shown - 1) ? i : causes.size() - 1);
			// Each has its share, so that a long wrapper cannot crowd out the root cause.
			trace.append((i > 0) ? "\nCaused by: " : "").append(cut(withoutCauses(cause), LONGEST_TRACE / shown - 20));
		}
		return trace.toString();
	}

	private static String withoutCauses(Throwable thrown) {
		StringBuilder text = new StringBuilder(256).append(thrown.getClass().getName());
		String message = messageOf(thrown);
		if (message != null) {
			text.append(": ").append(message);
		}
		// Its message says where in the record, and its frames say nothing. Reading them
		// would be most of the work for a topic full of malformed records.
		if (thrown instanceof JsonException) {
			return text.toString();
		}
		StackTraceElement[] frames = thrown.getStackTrace();
		List<StackTraceElement> called = StackFrames.aboveSluice(frames);
		StackTraceElement application = StackFrames.ofApplication(called);
		int own = (application != null) ? called.indexOf(application) : 0;
		// The frame that threw, and the application's, are kept however deep the stack.
		int first = Math.min(frames.length, Math.max(1, Math.min(own, MOST_FRAMES / 3)));
		int next = Math.max(first, own);
		int end = Math.max(next, Math.min(called.size(), next + MOST_FRAMES - first));
		appendFrames(text, frames, 0, first, next);
		appendFrames(text, frames, next, end, frames.length);
		return text.toString();
	}

	/** Writes the frames from one index to another, and counts those up to a third. */
	private static void appendFrames(StringBuilder text, StackTraceElement[] frames, int from, int to, int skipTo) {
		for (int i = from; i < to; i++) {
			StackFrames.append(text.append("\n\tat "), frames[i]);
		}
		if (skipTo > to) {
			text.append("\n\t... ").append(skipTo - to).append(" more");
		}
	}

	private static String cut(String text, int longest) {
		if (text.length() <= longest) {
			return text;
		}
		int end = longest - 3;
		return text.substring(0, Character.isLowSurrogate(text.charAt(end)) ? end - 1 : end) + "...";
	}

}
