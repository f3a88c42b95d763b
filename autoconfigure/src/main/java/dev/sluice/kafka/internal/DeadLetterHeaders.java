package dev.sluice.kafka.internal;

import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

import dev.sluice.flow.DeadLetter;
import dev.sluice.flow.Header;
import dev.sluice.flow.Message;
import dev.sluice.flow.Origin;

/**
 * The headers that say where a dead letter comes from and why, in spring-kafka's names
 * and encodings. They are a stored format: later releases must go on reading them.
 */
final class DeadLetterHeaders {

	private static final String PREFIX = "kafka_dlt-";

	static final String TOPIC = PREFIX + "original-topic";

	static final String GROUP = PREFIX + "original-consumer-group";

	private static final String PARTITION = PREFIX + "original-partition";

	private static final String OFFSET = PREFIX + "original-offset";

	private static final String TIMESTAMP = PREFIX + "original-timestamp";

	private static final String EXCEPTION = PREFIX + "exception-fqcn";

	/** Only spring-kafka writes this one. Its exception is mostly a wrapper. */
	private static final String CAUSE = PREFIX + "exception-cause-fqcn";

	private static final String MESSAGE = PREFIX + "exception-message";

	private static final String STACK_TRACE = PREFIX + "exception-stacktrace";

	/** Sluice's own addition: why the record failed, without data. */
	private static final String REASON = PREFIX + "sluice-reason";

	/** The headers of a letter whose message is its reason, in their order. */
	private static final List<String> BRIEF = List.of(TOPIC, PARTITION, OFFSET, TIMESTAMP, GROUP, EXCEPTION, MESSAGE);

	/** The most that the lengths of a header's name and value add to a record. */
	private static final int HEADER_OVERHEAD = 8;

	private DeadLetterHeaders() {
	}

	/** Says where a letter's record was read, and what was thrown. */
	static List<Header> describe(DeadLetter letter, String groupId) {
		List<Header> headers = new ArrayList<>(origin(letter.origin(), letter.timestamp()));
		headers.add(Header.of(GROUP, groupId));
		headers.add(Header.of(EXCEPTION, letter.exception()));
		return headers;
	}

	private static List<Header> origin(Origin origin, long timestamp) {
		return List.of(Header.of(TOPIC, origin.topic()),
				new Header(PARTITION, ByteBuffer.allocate(Integer.BYTES).putInt(origin.partition()).array()),
				new Header(OFFSET, ByteBuffer.allocate(Long.BYTES).putLong(origin.offset()).array()),
				new Header(TIMESTAMP, ByteBuffer.allocate(Long.BYTES).putLong(timestamp).array()));
	}

	/**
	 * Gives the headers that a copy of somebody else's letter needs, to stand for the
	 * same record as the letter does.
	 */
	static List<Header> missingOrigin(Message<byte[]> letter) {
		Message<byte[]> record = restore(letter);
		return origin(record.origin(), record.timestamp()).stream()
			.filter((header) -> letter.header(header.name()) == null)
			.toList();
	}

	/**
	 * Says why the record failed, as fully as there is room for. The stack trace is cut
	 * first. Without room for the exception's message, the reason takes its place.
	 * @param room the bytes that the topic has left for these headers; if negative, the
	 * letter fits only compressed
	 */
	static List<Header> explain(DeadLetter letter, long room) {
		Header reason = Header.of(REASON, letter.reason());
		Header message = Header.of(MESSAGE, Objects.requireNonNullElse(letter.message(), letter.reason()));
		long left = room - sizeOf(reason) - sizeOf(message);
		if (letter.stackTrace() == null || left < 0) {
			return List.of(cut(MESSAGE, letter.reason(), (room < 0) ? Long.MAX_VALUE : room));
		}
		return (left > STACK_TRACE.length() + HEADER_OVERHEAD)
				? List.of(message, reason, cut(STACK_TRACE, letter.stackTrace(), left)) : List.of(message, reason);
	}

	private static long sizeOf(Header header) {
		return (long) HEADER_OVERHEAD + header.name().length() + Objects.requireNonNull(header.value()).length;
	}

	private static Header cut(String name, String text, long room) {
		byte[] bytes = text.getBytes(StandardCharsets.UTF_8);
		long longest = Math.max(0, room - HEADER_OVERHEAD - name.length());
		if (bytes.length <= longest) {
			return new Header(name, bytes);
		}
		int end = (int) longest;
		while (end > 0 && (bytes[end] & 0xC0) == 0x80) {
			end--;
		}
		return new Header(name, Arrays.copyOf(bytes, end));
	}

	/**
	 * Reads a letter of any release, or one that spring-kafka wrote. The latter's message
	 * may hold data, so its reason is only a class name.
	 */
	static DeadLetter read(Message<byte[]> letter) {
		// The record may have brought the headers of an earlier letter. Sluice's own
		// begin with the topic, and spring-kafka's with the exception.
		List<String> names = letter.headers().stream().map(Header::name).toList();
		int start = Math.max(0, Math.min(names.lastIndexOf(TOPIC), names.lastIndexOf(EXCEPTION)));
		Message<byte[]> own = letter.withHeaders(letter.headers().subList(start, names.size()));
		boolean brief = names.stream().skip(start).filter((name) -> name.startsWith(PREFIX)).toList().equals(BRIEF);
		String exception = Objects.requireNonNullElse(own.header(EXCEPTION), "unknown");
		String reason = Stream.of(own.header(brief ? MESSAGE : REASON), own.header(CAUSE))
			.filter(Objects::nonNull)
			.findFirst()
			.orElse(exception);
		Message<byte[]> record = restore(letter);
		return new DeadLetter(record.origin(), record.timestamp(), record.keyBytes(),
				record.isTombstone() ? null : record.value(), record.headers(), exception, reason, own.header(MESSAGE),
				own.header(STACK_TRACE));
	}

	/**
	 * Restores the original record. Where a header is missing, the dead letter's own
	 * value is kept.
	 */
	static Message<byte[]> restore(Message<byte[]> letter) {
		String topic = letter.header(TOPIC);
		Origin place = letter.origin();
		Origin origin = (topic == null) ? place : new Origin(topic, (int) number(letter, PARTITION, place.partition()),
				number(letter, OFFSET, place.offset()));
		return letter.at(origin)
			.withTimestamp(number(letter, TIMESTAMP, letter.timestamp()))
			.withHeaders(letter.headers().stream().filter((header) -> !header.name().startsWith(PREFIX)).toList());
	}

	private static long number(Message<?> letter, String name, long otherwise) {
		long found = otherwise;
		for (Header header : letter.headers()) {
			byte[] bytes = header.value();
			if (header.name().equals(name) && bytes != null && bytes.length > 0 && bytes.length <= Long.BYTES) {
				found = new BigInteger(bytes).longValue();
			}
		}
		return found;
	}

}
