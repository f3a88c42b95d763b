package dev.sluice.schema.avro;

import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;

import org.apache.avro.Schema;

import dev.sluice.schema.internal.MismatchException;

/**
 * Collects Avro's binary encoding of one row. It is a stream so that Avro's own encoder
 * can write to it too.
 */
final class AvroOutput extends OutputStream {

	private static final int FREE_ATTEMPTS = 1_000_000;

	private static final int ATTEMPTS_PER_BYTE = 100;

	private byte[] data = new byte[256];

	private int size;

	private int largestSize;

	private long attempts;

	int size() {
		return this.size;
	}

	/**
	 * Drops what a union's branch wrote before it failed. Nested unions can be tried in
	 * exponentially many ways, so the work that is thrown away is limited.
	 * @return whether another branch may be tried
	 */
	boolean rewind(int mark) {
		this.largestSize = Math.max(this.largestSize, this.size);
		this.attempts += 10 + this.size - mark;
		this.size = mark;
		return this.attempts < FREE_ATTEMPTS + (long) ATTEMPTS_PER_BYTE * this.largestSize;
	}

	@Override
	public void write(int value) {
		reserve(1);
		this.data[this.size++] = (byte) value;
	}

	@Override
	public void write(byte[] bytes, int offset, int length) {
		reserve(length);
		System.arraycopy(bytes, offset, this.data, this.size, length);
		this.size += length;
	}

	void writeLong(long value) {
		reserve(10);
		long bits = (value << 1) ^ (value >> 63);
		for (; (bits & ~0x7FL) != 0; bits >>>= 7) {
			this.data[this.size++] = (byte) (bits | 0x80);
		}
		this.data[this.size++] = (byte) bits;
	}

	void writeLittleEndian(long bits, int length) {
		for (int i = 0; i < length; i++) {
			write((int) (bits >>> (8 * i)));
		}
	}

	void writeString(String text) {
		writeWithLength(text.getBytes(StandardCharsets.UTF_8));
	}

	void writeWithLength(byte[] bytes) {
		writeLong(bytes.length);
		write(bytes, 0, bytes.length);
	}

	/** Writes a value of type {@code bytes} or {@code fixed}. */
	void writeBytes(Schema schema, byte[] bytes) {
		if (schema.getType() != Schema.Type.FIXED) {
			writeWithLength(bytes);
		}
		else if (bytes.length == schema.getFixedSize()) {
			write(bytes, 0, bytes.length);
		}
		else {
			throw new MismatchException("must have " + schema.getFixedSize() + " bytes");
		}
	}

	byte[] toByteArray() {
		return Arrays.copyOf(this.data, this.size);
	}

	AvroInput toInput() {
		return new AvroInput(this.data, 0, this.size);
	}

	private void reserve(int more) {
		if (more > this.data.length - this.size) {
			this.data = Arrays.copyOf(this.data, Math.max(2 * this.data.length, Math.addExact(this.size, more)));
		}
	}

}
