package dev.sluice.internal;

/**
 * Helps to build one message out of others.
 */
public final class Sentences {

	private Sentences() {
	}

	/** Takes off a text's final full stop, so that a longer sentence can hold it. */
	public static String withoutFullStop(String text) {
		return text.endsWith(".") ? text.substring(0, text.length() - 1) : text;
	}

}
