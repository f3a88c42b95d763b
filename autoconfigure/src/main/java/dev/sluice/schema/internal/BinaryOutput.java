package dev.sluice.schema.internal;

import java.io.OutputStream;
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

	public final byte[] toByteArray() {
		return Arrays.copyOf(this.data, this.size);
	}

	protected final void reserve(int more) {
		if (more > this.data.length - this.size) {
			this.data = Arrays.copyOf(this.data, Math.max(2 * this.data.length, Math.addExact(this.size, more)));
		}
	}

}
