package dev.sluice.serde.internal;

/**
 * JSON that is being read, padded as {@link JsonSyntax} needs it.
 */
final class Text {

	static final int PADDING = 1 + Long.BYTES;

	final byte[] bytes;

	/** The position of the next token. */
	int at;

	int depth;

	/** Whether the object whose members are being read in order has another. */
	boolean inObject;

	Text(byte[] json, int offset, int length, byte[] room) {
		this.bytes = room;
		System.arraycopy(json, offset, room, 0, length);
		room[length] = 0;
	}

	/** Moves into an object or array, and says whether it has a first member. */
	boolean enter(char close) {
		this.depth = JsonSyntax.deeper(this.depth);
		this.at = JsonSyntax.space(this.bytes, this.at + 1);
		return this.bytes[this.at] != close || leave(close);
	}

	/**
	 * Moves from the end of a member to the next one, or else past the closing bracket.
	 */
	boolean next(char close) {
		this.at = JsonSyntax.space(this.bytes, this.at);
		if (this.bytes[this.at] != ',') {
			return leave(close);
		}
		this.at = JsonSyntax.space(this.bytes, this.at + 1);
		return true;
	}

	/** Moves past a name and its colon, if it comes next. */
	boolean pass(Name name) {
		if (!name.isAt(this.bytes, this.at)) {
			return false;
		}
		this.at = JsonSyntax.space(this.bytes, this.at + name.length());
		return true;
	}

	private boolean leave(char close) {
		this.at = JsonSyntax.closing(this.bytes, this.at, close);
		this.depth--;
		return false;
	}

}
