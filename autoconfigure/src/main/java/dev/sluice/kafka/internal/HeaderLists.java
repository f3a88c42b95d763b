package dev.sluice.kafka.internal;

import java.util.List;

import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.header.Headers;
import org.jspecify.annotations.Nullable;

import dev.sluice.flow.Header;
import dev.sluice.flow.Message;

/**
 * Turns Kafka's headers into Sluice's, and back.
 */
final class HeaderLists {

	private HeaderLists() {
	}

	static List<Header> fromKafka(Headers headers) {
		org.apache.kafka.common.header.Header[] all = headers.toArray();
		if (all.length == 0) {
			return List.of();
		}
		Header[] converted = new Header[all.length];
		for (int i = 0; i < all.length; i++) {
			converted[i] = new Header(all[i].key(), all[i].value());
		}
		return List.of(converted);
	}

	static Headers toKafka(List<Header> headers) {
		// Kafka's only implementation is internal, but every record brings one.
		Headers converted = new ProducerRecord<>("", "").headers();
		addTo(converted, headers);
		return converted;
	}

	static void addTo(Headers target, List<Header> headers) {
		for (int i = 0; i < headers.size(); i++) {
			target.add(headers.get(i).name(), headers.get(i).value());
		}
	}

	/** Estimates the heap that a header takes. */
	static int sizeOf(String name, byte @Nullable [] value) {
		return 64 + name.length() + ((value != null) ? value.length : 0);
	}

	/** Returns the bytes of a record's key, value and headers. */
	static long sizeOf(Message<byte[]> record) {
		byte[] key = record.keyBytes();
		int size = (record.isTombstone() ? 0 : record.value().length) + ((key != null) ? key.length : 0);
		for (int i = 0; i < record.headers().size(); i++) {
			Header header = record.headers().get(i);
			size += sizeOf(header.name(), header.value());
		}
		return size;
	}

}
