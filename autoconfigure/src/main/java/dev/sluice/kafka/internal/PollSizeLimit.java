package dev.sluice.kafka.internal;

import java.nio.ByteBuffer;

import org.apache.kafka.common.header.Headers;
import org.apache.kafka.common.serialization.Deserializer;
import org.jspecify.annotations.Nullable;

/**
 * Copies values off the wire, up to a number of bytes in one poll. Kafka bounds a fetch
 * by its compressed size, which can unpack to more than the heap holds. Values past the
 * budget are dropped, and the reader seeks back to them.
 */
final class PollSizeLimit implements Deserializer<byte[]> {

	private static final byte[] DROPPED = new byte[0];

	private static final long BYTES = 32 << 20;

	private long spent;

	void renew() {
		this.spent = 0;
	}

	static boolean wasDropped(byte @Nullable [] value) {
		return value == DROPPED;
	}

	@Override
	public byte @Nullable [] deserialize(String topic, byte @Nullable [] data) {
		return data;
	}

	@Override
	public byte @Nullable [] deserialize(String topic, Headers headers, @Nullable ByteBuffer data) {
		if (data == null) {
			return null;
		}
		if (this.spent >= BYTES) {
			return DROPPED;
		}
		byte[] value = new byte[data.remaining()];
		data.get(data.position(), value);
		this.spent += value.length;
		return value;
	}

}
