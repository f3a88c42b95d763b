package dev.sluice.serde.internal;

import java.nio.charset.StandardCharsets;
import java.util.Arrays;

/**
 * A name without escapes, which can be recognized with its quotes and colon a word at a
 * time.
 */
class Name {

	final String text;

	/** The length with the quotes and the colon. */
	final int length;

	private final long[] words;

	private final long lastMask;

	Name(String text) {
		byte[] quoted = ("\"" + text + "\":").getBytes(StandardCharsets.UTF_8);
		byte[] padded = Arrays.copyOf(quoted, quoted.length + Long.BYTES);
		this.text = text;
		this.length = quoted.length;
		this.words = new long[(quoted.length + 7) / 8];
		Arrays.setAll(this.words, (word) -> JsonSyntax.word(padded, 8 * word));
		this.lastMask = -1L >>> (8 * (-quoted.length & 7));
	}

	final boolean isAt(byte[] bytes, int at) {
		int last = this.words.length - 1;
		for (int word = 0; word < last; word++) {
			if (JsonSyntax.word(bytes, at + 8 * word) != this.words[word]) {
				return false;
			}
		}
		return (JsonSyntax.word(bytes, at + 8 * last) & this.lastMask) == this.words[last];
	}

}
