package dev.sluice.json;

import java.util.HexFormat;

import dev.sluice.serde.JsonMapping;

/**
 * Checks every byte of a record against RFC 8259, and on the way notes in {@link Slot
 * slots} where the values are that a chain names. It makes no tokens and no strings.
 * <p>
 * Each method takes the position of a token's first byte and returns the position after
 * its last. None looks for the record's end: the zero byte there is valid nowhere.
 */
final class Scanner {

	private static final long ONES = 0x0101010101010101L;

	private static final long TRUE = 0x65757274L;

	private static final long NULL = 0x6C6C756EL;

	private static final long FALSE = 0x65736C6166L;

	private static final long BYTE_ORDER_MARK = 0xBFBBEFL;

	private final Buffer buffer;

	private int recordLength;

	Scanner(Buffer buffer) {
		this.buffer = buffer;
	}

	/** Loads the buffer with a record, and fills a slot and those below it. */
	void scan(byte[] record, Slot root) {
		if (record.length > JsonChain.MAX_RECORD_BYTES) {
			throw new JsonRecordException("The record has " + record.length + " bytes, and the limit is "
					+ (JsonChain.MAX_RECORD_BYTES >> 20) + " MiB");
		}
		this.buffer.load(record);
		this.recordLength = record.length;
		byte[] b = this.buffer.bytes;
		int start = space(b, ((Buffer.word(b, 0) & 0xFFFFFF) == BYTE_ORDER_MARK) ? 3 : 0);
		if (start == record.length) {
			throw new JsonRecordException("Not valid JSON: there is no value");
		}
		if (b[0] == 0 && record.length >= 5) {
			throw new JsonRecordException(
					"Not valid JSON: it starts with a zero byte, as a Schema Registry record does. "
							+ "To read those, set input-format: json-schema");
		}
		int end = space(b, read(root, b, start, 0));
		if (end != record.length) {
			throw invalid("more text follows the value", end);
		}
	}

	/** Fills the slots below one that holds an object or an array. */
	void open(Slot slot) {
		read(slot, this.buffer.bytes, slot.start, 0);
	}

	private int read(Slot slot, byte[] b, int start, int depth) {
		if (slot.children.length == 0 || (b[start] != '{' && b[start] != '[')) {
			int end = value(b, start, depth);
			slot.hold(start, end);
			return end;
		}
		slot.start = start;
		slot.end = members(slot, b, start, deeper(depth));
		return slot.end;
	}

	private int members(Slot slot, byte[] b, int start, int depth) {
		boolean object = b[start] == '{';
		int close = b[start] + 2;
		slot.open(object);
		int i = space(b, start + 1);
		if (b[i] == close) {
			return i + 1;
		}
		boolean inRun = false;
		for (int count = 0;; count++) {
			int member = i;
			int child;
			if (object) {
				int plain = plain(b, quote(b, i));
				i = (b[plain] == '"') ? plain + 1 : restOfString(b, plain);
				child = (i == plain + 1 || !hasEscape(b, plain, i)) ? slot.path.child(b, member + 1, i - member - 2)
						: slot.path.child(this.buffer.string(member, i));
				i = colon(b, i);
			}
			else {
				child = slot.path.element(count);
			}
			if (child == PathTree.NONE) {
				i = value(b, i, depth);
				slot.addUnnamed(member, i, inRun);
			}
			else {
				i = read(slot.add(child), b, i, depth);
			}
			inRun = child == PathTree.NONE;
			i = space(b, i);
			if (b[i] != ',') {
				return closing(b, i, close);
			}
			i = space(b, i + 1);
		}
	}

	private int value(byte[] b, int i, int depth) {
		int first = b[i];
		if (first == '"') {
			return string(b, i + 1);
		}
		if (first <= '9') {
			return number(b, i);
		}
		return (first == '{' || first == '[') ? container(b, i, deeper(depth)) : literal(b, i);
	}

	private int container(byte[] b, int start, int depth) {
		boolean object = b[start] == '{';
		int close = b[start] + 2;
		int i = space(b, start + 1);
		if (b[i] == close) {
			return i + 1;
		}
		while (true) {
			if (object) {
				i = colon(b, string(b, quote(b, i)));
			}
			i = space(b, value(b, i, depth));
			if (b[i] != ',') {
				return closing(b, i, close);
			}
			i = space(b, i + 1);
		}
	}

	private int quote(byte[] b, int i) {
		if (b[i] != '"') {
			throw invalid("a key in double quotes is expected", i);
		}
		return i + 1;
	}

	private int colon(byte[] b, int afterKey) {
		int i = space(b, afterKey);
		if (b[i] != ':') {
			throw invalid("a colon is expected", i);
		}
		return space(b, i + 1);
	}

	private int closing(byte[] b, int i, int close) {
		if (b[i] != close) {
			throw invalid("a comma or " + (char) close + " is expected", i);
		}
		return i + 1;
	}

	private int string(byte[] b, int content) {
		int i = plain(b, content);
		return (b[i] == '"') ? i + 1 : restOfString(b, i);
	}

	/**
	 * Finds the next quote, backslash, control character or non-ASCII byte, eight bytes
	 * at a time. Each of them leaves its top bit set in one of the three terms, and a
	 * borrow can only mark bytes after the first.
	 */
	private static int plain(byte[] b, int start) {
		for (int i = start;; i += Long.BYTES) {
			long word = Buffer.word(b, i);
			long found = (((word ^ (2 * ONES)) - 0x21 * ONES) | ((word ^ ('\\' * ONES)) - ONES) | word) & (ONES << 7);
			if (found != 0) {
				return i + (Long.numberOfTrailingZeros(found) >>> 3);
			}
		}
	}

	private int restOfString(byte[] b, int start) {
		int i = start;
		while (b[i] != '"') {
			if (b[i] < 0) {
				do {
					i = multiByte(b, i);
				}
				while (b[i] < 0);
			}
			else if (b[i] == '\\') {
				i = escape(b, i + 1);
			}
			else {
				throw invalid("a control character is not escaped", i);
			}
			i = plain(b, i);
		}
		return i + 1;
	}

	private int escape(byte[] b, int i) {
		if (b[i] != 'u') {
			if (Buffer.ESCAPES.indexOf(b[i]) < 0) {
				throw invalid("an escape is unknown", i);
			}
			return i + 1;
		}
		for (int digit = i + 1; digit <= i + 4; digit++) {
			if (!HexFormat.isHexDigit(b[digit])) {
				throw invalid("an escape needs four hexadecimal digits", digit);
			}
		}
		return i + 5;
	}

	// The ranges leave out overlong forms, surrogates and what lies past U+10FFFF.
	private int multiByte(byte[] b, int i) {
		int bytes = (int) Buffer.word(b, i);
		if ((bytes & 0xC0E0) == 0x80C0 && (bytes & 0x1E) != 0) {
			return i + 2;
		}
		if ((bytes & 0xC0C0F0) == 0x8080E0 && (bytes & 0x200F) != 0 && (bytes & 0x200F) != 0x200D) {
			return i + 3;
		}
		int plane = ((bytes & 0x07) << 2) | ((bytes >> 12) & 0x03);
		if ((bytes & 0xC0C0C0F8) == 0x808080F0 && plane >= 1 && plane <= 16) {
			return i + 4;
		}
		throw invalid("the text is not UTF-8", i);
	}

	private int number(byte[] b, int start) {
		int i = (b[start] == '-') ? start + 1 : start;
		i = (b[i] == '0') ? i + 1 : digits(b, i);
		if (b[i] == '.') {
			i = digits(b, i + 1);
		}
		if ((b[i] | 0x20) == 'e') {
			i = digits(b, (b[i + 1] == '+' || b[i + 1] == '-') ? i + 2 : i + 1);
		}
		return i;
	}

	/** Passes one digit or more, eight at a time. */
	private int digits(byte[] b, int start) {
		for (int i = start;; i += Long.BYTES) {
			long values = Buffer.word(b, i) ^ ('0' * ONES);
			long found = ((values + 0x76 * ONES) | values) & (ONES << 7);
			if (found != 0) {
				int end = i + (Long.numberOfTrailingZeros(found) >>> 3);
				if (end == start) {
					throw invalid("a value is missing or malformed", start);
				}
				return end;
			}
		}
	}

	private int literal(byte[] b, int i) {
		long word = Buffer.word(b, i);
		if ((int) word == TRUE || (int) word == NULL) {
			return i + 4;
		}
		if ((word & 0xFFFFFFFFFFL) == FALSE) {
			return i + 5;
		}
		throw invalid("a value is missing or malformed", i);
	}

	private static int space(byte[] b, int i) {
		return (b[i] > ' ') ? i : longSpace(b, i);
	}

	private static int longSpace(byte[] b, int start) {
		int i = start;
		while (b[i] == ' ' || b[i] == '\n' || b[i] == '\r' || b[i] == '\t') {
			i++;
		}
		return i;
	}

	private static boolean hasEscape(byte[] b, int start, int end) {
		for (int i = start; i < end; i++) {
			if (b[i] == '\\') {
				return true;
			}
		}
		return false;
	}

	private static int deeper(int depth) {
		if (depth == JsonMapping.MAX_DEPTH) {
			throw new JsonRecordException("The record nests deeper than the limit of " + depth + " levels");
		}
		return depth + 1;
	}

	private JsonRecordException invalid(String problem, int position) {
		return new JsonRecordException("Not valid JSON: "
				+ ((position < this.recordLength) ? problem : "the text is cut off") + " at byte " + position);
	}

}
