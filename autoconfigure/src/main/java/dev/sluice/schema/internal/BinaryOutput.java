package dev.sluice.schema.internal;

import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;

/**
 * Collects the binary encoding of one row, from the parts that Avro and Protobuf share.
 */
public abstract class BinaryOutput extends OutputStream {

	protected byte[] data = new byte[128];

	protected int size;

	public final int size() {
		return this.size;
	}

	@Override
	public final void write(int value) {
		reserve(1);
		this.data[this.size++] = (byte) value;
	}

	@Override
	public final void write(byte[] bytes, int offset, int length) {
		reserve(length);
		System.arraycopy(bytes, offset, this.data, this.size, length);
		this.size += length;
	}

	public final void writeVarint(long unsigned) {
		reserve(10);
		long bits = unsigned;
		for (; (bits & ~0x7FL) != 0; bits >>>= 7) {
			this.data[this.size++] = (byte) (bits | 0x80);
		}
		this.data[this.size++] = (byte) bits;
	}

	public final void writeZigZag(long value) {
		writeVarint((value << 1) ^ (value >> 63));
	}

	public final void writeLittleEndian(long bits, int length) {
		for (int i = 0; i < length; i++) {
			write((int) (bits >>> (8 * i)));
		}
	}

	/** Writes the length of a string or of bytes. */
	protected abstract void writeLength(int length);

	public final void writeWithLength(byte[] bytes) {
		writeLength(bytes.length);
		write(bytes, 0, bytes.length);
	}

	/**
	 * Writes text as UTF-8, after its length.
	 * @param text the text
	 * @throws MismatchException if UTF-8 cannot hold it
	 */
	public final void writeString(String text) {
		int mark = this.size;
		int length = text.length();
		writeLength(length);
		reserve(length);
		byte[] bytes = this.data;
		int start = this.size;
		int bits = 0;
		for (int i = 0; i < length; i++) {
			char next = text.charAt(i);
			bytes[start + i] = (byte) next;
			bits |= next;
		}
		if (bits < 0x80) {
			this.size += length;
			return;
		}
		if (bits >= Character.MIN_SURROGATE
				&& text.codePoints().anyMatch((each) -> Character.getType(each) == Character.SURROGATE)) {
			throw new MismatchException("has half of a surrogate pair, which UTF-8 cannot hold");
		}
		this.size = mark;
		writeWithLength(text.getBytes(StandardCharsets.UTF_8));
	}

	public final byte[] toByteArray() {
		return Arrays.copyOf(this.data, this.size);
	}

	protected final void reserve(int more) {
		if (more > this.data.length - this.size) {
			this.data = Arrays.copyOf(this.data, Math.max(2 * this.data.length, Math.addExact(this.size, more)));
		}
	}

}
