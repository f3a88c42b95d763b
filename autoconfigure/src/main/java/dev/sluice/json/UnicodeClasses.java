package dev.sluice.json;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.IntPredicate;

/**
 * Unicode's {@code \d}, {@code \s} and {@code \w}, which in RE2/J are ASCII only.
 */
final class UnicodeClasses {

	/** No digit, space or word character lies from here up to the variation selectors. */
	private static final int EMPTY_PLANES = 0x40000;

	private static final Map<Character, String> ranges = new ConcurrentHashMap<>();

	private UnicodeClasses() {
	}

	/**
	 * Returns the ranges of a character class, without brackets, for one of the letters
	 * {@code dswDSW}.
	 */
	static String rangesOf(char letter) {
		return ranges.computeIfAbsent(letter, (key) -> {
			IntPredicate member = switch (Character.toLowerCase(letter)) {
				case 'd' -> Character::isDigit;
				case 's' -> UnicodeClasses::isSpace;
				default -> UnicodeClasses::isWord;
			};
			return rangesOf(Character.isUpperCase(letter) ? member.negate() : member);
		});
	}

	private static String rangesOf(IntPredicate member) {
		StringBuilder text = new StringBuilder();
		int start = -1;
		for (int c = 0; c <= Character.MAX_CODE_POINT + 1; c = (c == EMPTY_PLANES) ? 0xE0000 : c + 1) {
			boolean inside = c <= Character.MAX_CODE_POINT && member.test(c);
			if (inside && start < 0) {
				start = c;
			}
			else if (!inside && start >= 0) {
				text.append("\\x{" + Integer.toHexString(start) + "}-\\x{" + Integer.toHexString(c - 1) + "}");
				start = -1;
			}
		}
		return text.toString();
	}

	static boolean isWord(int c) {
		return switch (Character.getType(c)) {
			case Character.NON_SPACING_MARK, Character.COMBINING_SPACING_MARK, Character.ENCLOSING_MARK,
					Character.DECIMAL_DIGIT_NUMBER, Character.CONNECTOR_PUNCTUATION ->
				true;
			default -> Character.isAlphabetic(c) || c == 0x200C || c == 0x200D;
		};
	}

	static boolean isSpace(int c) {
		return Character.isSpaceChar(c) || (c >= '\t' && c <= '\r') || c == 0x85;
	}

}
