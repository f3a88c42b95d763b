package dev.sluice.serde.internal;

import java.nio.charset.StandardCharsets;

/**
 * A copy of one record's JSON, padded as {@link JsonSyntax} needs it, and the position up
 * to which it has been read.
 */
final class JsonInput {

	static final int PADDING = 1 + Long.BYTES;

	/** A record with a longer name goes to the mapper, which applies its own limit. */
	static final int MAX_NAME_LENGTH = 1000;

	/** The same for a number. */
	static final int MAX_NUMBER_LENGTH = 100;

	final byte[] bytes;

	/** The position of the next token. */
	int at;

	int depth;

	/** Whether the object that is being read by unrolled calls has another member. */
	boolean inObject;

	JsonInput(byte[] json, int offset, int length, byte[] buffer) {
		this.bytes = buffer;
		System.arraycopy(json, offset, buffer, 0, length);
		buffer[length] = 0;
	}

	/** Moves into an object or array, and says whether it has a first member. */
	boolean enter(char open, char close) {
		if (this.bytes[this.at] != open) {
			throw NeedsMapperException.unusualValue();
		}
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

	private boolean leave(char close) {
		this.at = JsonSyntax.closing(this.bytes, this.at, close);
		this.depth--;
		return false;
	}

	/** Moves past a name and its colon, if that name comes next. */
	boolean skipName(EncodedName name) {
		if (!name.isAt(this.bytes, this.at)) {
			return false;
		}
		this.at = JsonSyntax.space(this.bytes, this.at + name.length());
		return true;
	}

	/** Moves past a {@code null}, if one comes next. */
	boolean skipNull() {
		if (this.bytes[this.at] != 'n') {
			return false;
		}
		this.at = JsonSyntax.literal(this.bytes, this.at);
		return true;
	}

	boolean readBoolean() {
		byte first = this.bytes[this.at];
		if (first == 'n') {
			throw NeedsMapperException.unusualValue();
		}
		this.at = JsonSyntax.literal(this.bytes, this.at);
		return first == 't';
	}

	// The bytes are ASCII, which the deprecated constructor copies without decoding.
	@SuppressWarnings("deprecation")
	String readString() {
		byte[] b = this.bytes;
		int content = JsonSyntax.quote(b, this.at);
		int plain = JsonSyntax.plain(b, content);
		if (b[plain] == '"') {
			this.at = plain + 1;
			return new String(b, 0, content, plain - content);
		}
		this.at = JsonSyntax.restOfString(b, plain);
		return JsonSyntax.content(b, content - 1, this.at);
	}

	/** Reads a name and its colon. */
	String readName() {
		int start = this.at;
		String name = readString();
		// Only a name with escapes or multi-byte characters is shorter than its bytes.
		if (this.at - start > MAX_NAME_LENGTH || (name.length() != this.at - start - 2 && hasOddCharacter(name))) {
			throw NeedsMapperException.unusualValue();
		}
		this.at = JsonSyntax.colon(this.bytes, this.at);
		return name;
	}

	/** Jackson's versions differ on names with these characters. */
	private static boolean hasOddCharacter(String name) {
		for (int i = 0; i < name.length(); i++) {
			if (name.charAt(i) == 0 || Character.isSurrogate(name.charAt(i))) {
				return true;
			}
		}
		return false;
	}

	String readNumber() {
		int start = this.at;
		skipNumber();
		return new String(this.bytes, start, this.at - start, StandardCharsets.ISO_8859_1);
	}

	private void skipNumber() {
		int end = JsonSyntax.number(this.bytes, this.at);
		if (end - this.at > MAX_NUMBER_LENGTH) {
			throw NeedsMapperException.unusualValue();
		}
		this.at = end;
	}

	/** Moves past a value, with the same checks as if it were read. */
	void skipValue() {
		switch (this.bytes[this.at]) {
			case '{' -> {
				for (boolean more = enter('{', '}'); more; more = next('}')) {
					skipAnyName();
					skipValue();
				}
			}
			case '[' -> {
				for (boolean more = enter('[', ']'); more; more = next(']')) {
					skipValue();
				}
			}
			case '"', 't', 'f', 'n' -> this.at = JsonSyntax.value(this.bytes, this.at, this.depth);
			default -> skipNumber();
		}
	}

	private void skipAnyName() {
		int end = JsonSyntax.plain(this.bytes, JsonSyntax.quote(this.bytes, this.at));
		if (this.bytes[end] == '"' && end - this.at < MAX_NAME_LENGTH) {
			this.at = JsonSyntax.colon(this.bytes, end + 1);
		}
		else {
			readName();
		}
	}

}
