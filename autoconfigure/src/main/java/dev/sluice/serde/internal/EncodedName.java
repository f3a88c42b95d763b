package dev.sluice.serde.internal;

import java.nio.charset.StandardCharsets;
import java.util.Arrays;

import org.jspecify.annotations.Nullable;

/**
 * A member's name as UTF-8 with its quotes and colon, in words of eight bytes, so that it
 * can be compared and copied quickly.
 *
 * @param text the name
 * @param length the length with the quotes and the colon
 * @param first the first word
 * @param second the second word, or zero
 * @param words all words
 */
@SuppressWarnings("ArrayRecordComponent") // Never compared.
public record EncodedName(String text, int length, long first, long second, long[] words) {

	private static final int MAX_LENGTH = 100;

	static EncodedName ofProperty(String text) {
		EncodedName name = of(text);
		if (name == null) {
			throw new NeedsMapperException("the property name " + text + " is long or needs escapes");
		}
		return name;
	}

	/** Gives {@code null} for a name that is long or that needs escapes. */
	public static @Nullable EncodedName of(String text) {
		if (text.length() > MAX_LENGTH) {
			return null;
		}
		for (int i = 0; i < text.length(); i++) {
			char c = text.charAt(i);
			if (c < ' ' || c == '"' || c == '\\' || Character.isSurrogate(c)) {
				return null;
			}
		}
		byte[] quoted = ("\"" + text + "\":").getBytes(StandardCharsets.UTF_8);
		byte[] padded = Arrays.copyOf(quoted, quoted.length + 2 * Long.BYTES);
		long[] words = new long[(quoted.length + 7) / 8];
		Arrays.setAll(words, (word) -> JsonSyntax.word(padded, 8 * word));
		return new EncodedName(text, quoted.length, words[0], JsonSyntax.word(padded, Long.BYTES), words);
	}

	public boolean isAt(byte[] bytes, int at) {
		long word = JsonSyntax.word(bytes, at);
		if (this.length <= Long.BYTES) {
			return masked(word) == this.first;
		}
		return word == this.first && ((this.length <= 2 * Long.BYTES)
				? masked(JsonSyntax.word(bytes, at + Long.BYTES)) == this.second : isLongAt(bytes, at));
	}

	/** Writes it, and may overwrite the two words that follow. */
	void copyTo(byte[] bytes, int at) {
		JsonSyntax.putWord(bytes, at, this.first);
		JsonSyntax.putWord(bytes, at + Long.BYTES, this.second);
		for (int word = 2; 8 * word < this.length; word++) {
			JsonSyntax.putWord(bytes, at + 8 * word, this.words[word]);
		}
	}

	private boolean isLongAt(byte[] bytes, int at) {
		int last = this.words.length - 1;
		for (int word = 1; word < last; word++) {
			if (JsonSyntax.word(bytes, at + 8 * word) != this.words[word]) {
				return false;
			}
		}
		return masked(JsonSyntax.word(bytes, at + 8 * last)) == this.words[last];
	}

	/** Clears what follows the colon in the last word. */
	private long masked(long word) {
		return word & (-1L >>> (8 * (-this.length & 7)));
	}

}
