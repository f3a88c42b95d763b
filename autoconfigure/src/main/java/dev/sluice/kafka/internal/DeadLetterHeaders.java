package dev.sluice.kafka.internal;

import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.util.List;

import dev.sluice.flow.DeadLetter;
import dev.sluice.flow.Header;
import dev.sluice.flow.Message;
import dev.sluice.flow.Origin;

/**
 * The headers that say where a dead letter comes from, in spring-kafka's names and
 * encodings. They are a stored format: later releases must go on reading them.
 */
final class DeadLetterHeaders {

	private static final String PREFIX = "kafka_dlt-";

	static final String TOPIC = PREFIX + "original-topic";

	static final String GROUP = PREFIX + "original-consumer-group";

	private static final String PARTITION = PREFIX + "original-partition";

	private static final String OFFSET = PREFIX + "original-offset";

	private static final String TIMESTAMP = PREFIX + "original-timestamp";

	private DeadLetterHeaders() {
	}

	static List<Header> describe(DeadLetter letter, String groupId) {
		Origin origin = letter.origin();
		return List.of(Header.of(TOPIC, origin.topic()),
				new Header(PARTITION, ByteBuffer.allocate(Integer.BYTES).putInt(origin.partition()).array()),
				new Header(OFFSET, ByteBuffer.allocate(Long.BYTES).putLong(origin.offset()).array()),
				new Header(TIMESTAMP, ByteBuffer.allocate(Long.BYTES).putLong(letter.timestamp()).array()),
				Header.of(GROUP, groupId), Header.of(PREFIX + "exception-fqcn", letter.exception()),
				Header.of(PREFIX + "exception-message", letter.reason()));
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
