package dev.sluice.json;

import dev.sluice.serde.JsonException;
import dev.sluice.serde.internal.JsonSyntax;

/**
 * Validates a record as JSON, and in the same pass finds the values that a chain names.
 */
final class JsonScanner {

	private static final long BYTE_ORDER_MARK = 0xBFBBEFL;

	private final RecordBuffer buffer;

	JsonScanner(RecordBuffer buffer) {
		this.buffer = buffer;
	}

	/** Loads a record into the buffer, and fills the tree of values under the root. */
	void scan(byte[] record, PathValue root) {
		if (record.length > JsonChain.MAX_RECORD_BYTES) {
			throw new JsonRecordException("The record has " + record.length + " bytes, and the limit is "
					+ (JsonChain.MAX_RECORD_BYTES >> 20) + " MiB");
		}
		this.buffer.load(record);
		byte[] b = this.buffer.bytes;
		int start = JsonSyntax.space(b, ((JsonSyntax.word(b, 0) & 0xFFFFFF) == BYTE_ORDER_MARK) ? 3 : 0);
		if (start == record.length) {
			throw new JsonRecordException("Not valid JSON: there is no value");
		}
		if (b[0] == 0 && record.length >= 5) {
			throw new JsonRecordException(
					"Not valid JSON: it starts with a zero byte, as a Schema Registry record does. "
							+ "To read those, set input-format: json-schema, avro or protobuf");
		}
		try {
			int end = JsonSyntax.space(b, read(root, b, start, 0));
			if (end != record.length) {
				throw new JsonSyntax.Malformed("more text follows the value", end);
			}
		}
		catch (JsonSyntax.Malformed ex) {
			throw invalid(ex, record.length, JsonException.binaryAdvice(record, 0, record.length));
		}
	}

	/** Finds the end and the named members of a value that is already in the buffer. */
	void open(PathValue value, int start) {
		try {
			read(value, this.buffer.bytes, start, 0);
		}
		catch (JsonSyntax.Malformed ex) {
			// Writes can nest a value more deeply than the input had it.
			throw invalid(ex, this.buffer.size, "");
		}
	}

	/** Finds the end of a value that has been validated. */
	static int end(byte[] bytes, int start) {
		try {
			return JsonSyntax.value(bytes, start, 0);
		}
		catch (JsonSyntax.Malformed ex) {
			throw invalid(ex, bytes.length, "");
		}
	}

	private int read(PathValue value, byte[] b, int start, int depth) {
		if (value.children.length == 0 || (b[start] != '{' && b[start] != '[')) {
			int end = JsonSyntax.value(b, start, depth);
			value.hold(start, end);
			return end;
		}
		value.start = start;
		value.end = members(value, b, start, JsonSyntax.deeper(depth));
		return value.end;
	}

	private int members(PathValue value, byte[] b, int start, int depth) {
		boolean object = b[start] == '{';
		int close = b[start] + 2;
		value.open(object);
		int i = JsonSyntax.space(b, start + 1);
		if (b[i] == close) {
			return i + 1;
		}
		boolean inRun = false;
		for (int count = 0;; count++) {
			int member = i;
			int child;
			if (object) {
				int plain = JsonSyntax.plain(b, JsonSyntax.quote(b, i));
				i = (b[plain] == '"') ? plain + 1 : JsonSyntax.restOfString(b, plain);
				child = (i == plain + 1 || !JsonSyntax.hasEscape(b, plain, i))
						? value.path.child(b, member + 1, i - member - 2)
						: value.path.child(this.buffer.string(member, i));
				i = JsonSyntax.colon(b, i);
			}
			else {
				child = value.path.element(count);
			}
			if (child == PathTree.NONE) {
				i = JsonSyntax.value(b, i, depth);
				value.addUnnamed(member, i, inRun);
			}
			else {
				i = read(value.add(child), b, i, depth);
			}
			inRun = child == PathTree.NONE;
			i = JsonSyntax.space(b, i);
			if (b[i] != ',') {
				return JsonSyntax.closing(b, i, close);
			}
			i = JsonSyntax.space(b, i + 1);
		}
	}

	private static JsonRecordException invalid(JsonSyntax.Malformed fault, int recordLength, String advice) {
		String problem = String.valueOf(fault.getMessage());
		return new JsonRecordException((fault.position() < 0) ? problem
				: "Not valid JSON: " + ((fault.position() < recordLength) ? problem : "the text is cut off")
						+ " at byte " + fault.position() + advice);
	}

}
