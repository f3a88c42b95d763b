package dev.sluice.serde.internal;

/**
 * JSON that is being read, padded as {@link JsonSyntax} needs it.
 */
final class Text {

	final byte[] bytes;

	/** The position of the next token. */
	int at;

	int depth;

	Text(byte[] json, int offset, int length) {
		this.bytes = new byte[length + 1 + Long.BYTES];
		System.arraycopy(json, offset, this.bytes, 0, length);
	}

}
