package dev.sluice.schema.protobuf;

import java.nio.ByteBuffer;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.List;

import com.google.protobuf.Descriptors.Descriptor;

import dev.sluice.schema.internal.MismatchException;

/**
 * The path from a file to one of its messages, which follows the schema id in Confluent's
 * wire format: a count and then each index, all as zigzag varints. The first message is
 * the single byte zero.
 */
final class MessageIndexes {

	private static final int MAX_VARINT_BYTES = 5;

	private MessageIndexes() {
	}

	static byte[] of(Descriptor message) {
		Deque<Integer> path = new ArrayDeque<>();
		for (Descriptor level = message; level != null; level = level.getContainingType()) {
			path.addFirst(level.getIndex());
		}
		if (path.size() == 1 && message.getIndex() == 0) {
			return new byte[1];
		}
		path.addFirst(path.size());
		ProtobufOutput bytes = new ProtobufOutput();
		path.forEach(bytes::writeZigZag);
		return bytes.toByteArray();
	}

	/**
	 * Reads a path, leaves the buffer after it, and returns the message that it leads to.
	 */
	static Descriptor read(ByteBuffer bytes, List<Descriptor> topLevel) {
		long count = readNumber(bytes);
		Descriptor message = child(topLevel, (count == 0) ? 0 : readNumber(bytes));
		for (long level = 1; level < count; level++) {
			message = child(message.getNestedTypes(), readNumber(bytes));
		}
		return message;
	}

	private static Descriptor child(List<Descriptor> messages, long index) {
		if (index >= messages.size()) {
			throw invalid();
		}
		return messages.get((int) index);
	}

	private static long readNumber(ByteBuffer bytes) {
		long bits = 0;
		for (int i = 0; i < MAX_VARINT_BYTES && bytes.hasRemaining(); i++) {
			byte next = bytes.get();
			bits |= (next & 0x7FL) << (7 * i);
			boolean negative = (bits & 1) != 0;
			if (next >= 0 && !negative) {
				return bits >>> 1;
			}
		}
		throw invalid();
	}

	private static MismatchException invalid() {
		return new MismatchException(
				"the message indexes after the schema id are missing, or name no message of the schema");
	}

}
