package dev.sluice.json;

import java.util.function.BooleanSupplier;

import org.jspecify.annotations.Nullable;

/**
 * Reads all the values of a path with wildcards.
 */
final class Elements {

	private Elements() {
	}

	/**
	 * Puts the cursors on each of a field's values in turn, until one passes a test. An
	 * empty or missing array counts as one missing value.
	 */
	static boolean anyMatch(RecordEditor editor, Field field, BooleanSupplier test) {
		Wildcard wildcard = field.wildcard;
		if (wildcard == null || editor.cursor(wildcard).isStarted()) {
			return test.getAsBoolean();
		}
		return anyMatch(editor, wildcard.array(), () -> {
			ElementCursor cursor = editor.cursor(wildcard);
			cursor.start(editor.findArray(wildcard.array(), null));
			cursor.advance();
			boolean found = test.getAsBoolean();
			while (!found && cursor.advance()) {
				found = test.getAsBoolean();
			}
			cursor.stop();
			return found;
		});
	}

	/**
	 * Returns one flat array of a field's values, or null if its first array is missing.
	 */
	static @Nullable PathValue gather(RecordEditor editor, Field field, Wildcard innermost) {
		Wildcard outermost = innermost;
		for (Wildcard outer = innermost; outer != null
				&& !editor.cursor(outer).isStarted(); outer = outer.array().wildcard) {
			outermost = outer;
		}
		if (editor.findArray(outermost.array(), null) == null) {
			return null;
		}
		// That cursor starts only once, so it keeps what it collects.
		ElementCursor values = editor.cursor(outermost);
		anyMatch(editor, field, () -> {
			PathValue value = editor.find(field);
			if (value != null) {
				values.collect(value);
			}
			return false;
		});
		return values.collectedArray();
	}

}
