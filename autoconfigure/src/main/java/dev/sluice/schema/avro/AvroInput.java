package dev.sluice.schema.avro;

import java.math.BigDecimal;
import java.nio.ByteBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;

import org.apache.avro.Schema;
import org.apache.avro.util.Utf8;

import dev.sluice.schema.internal.MismatchException;
import dev.sluice.schema.internal.Scalars;
import dev.sluice.serde.JsonMapping;

/**
 * Reads Avro's binary encoding from one record. It believes no length or count, so time
 * and memory are bounded by the record's size.
 */
final class AvroInput {

	// Nulls and empty records take no bytes, so the size alone does not bound their
	// number.
	private static final int FREE_VALUES = 100_000;

	private static final int VALUES_PER_BYTE = 16;

	private final byte[] data;

	private final int end;

	private int position;

	private long valuesLeft;

	private int depth;

	AvroInput(byte[] data, int offset, int length) {
		this.data = data;
		this.position = offset;
		this.end = offset + length;
		this.valuesLeft = FREE_VALUES + (long) VALUES_PER_BYTE * length;
	}

	/** Starts a record, an array or a map, whose fixed number of values is given. */
	void enter(int values) {
		if (++this.depth > JsonMapping.MAX_DEPTH) {
			throw new MismatchException("is nested more than " + JsonMapping.MAX_DEPTH + " levels deep");
		}
		count(values);
	}

	void leave() {
		this.depth--;
	}

	/** Reads how many items the next block of an array or a map has. Zero ends it. */
	long readBlockCount() {
		long count = readLong();
		if (count < 0) {
			count = -count;
			// The block's size in bytes follows. It is only of use for skipping
			// unchecked.
			readLong();
		}
		count(count);
		return count;
	}

	private void count(long values) {
		if (values < 0 || values > this.valuesLeft) {
			throw new MismatchException("has more values than a record of this size may have");
		}
		this.valuesLeft -= values;
	}

	boolean readBoolean() {
		byte value = this.data[take(1)];
		if (value != 0 && value != 1) {
			throw new MismatchException("is not a boolean");
		}
		return value == 1;
	}

	int readInt() {
		long value = readLong();
		if (value != (int) value) {
			throw new MismatchException("does not fit in 32 bits");
		}
		return (int) value;
	}

	long readLong() {
		long bits = 0;
		for (int shift = 0; shift < Long.SIZE; shift += 7) {
			byte next = this.data[take(1)];
			bits |= (next & 0x7FL) << shift;
			if (next >= 0 && (shift < 63 || next <= 1)) {
				return (bits >>> 1) ^ -(bits & 1);
			}
		}
		throw new MismatchException("does not fit in 64 bits");
	}

	/** Reads the index of a union's branch or an enum's symbol. */
	int readIndex(int choices) {
		long index = readLong();
		if (index < 0 || index >= choices) {
			throw new MismatchException("names a branch or symbol that the schema does not have");
		}
		return (int) index;
	}

	long readLittleEndian(int size) {
		int start = take(size);
		long bits = 0;
		for (int i = size - 1; i >= 0; i--) {
			bits = (bits << 8) | (this.data[start + i] & 0xFF);
		}
		return bits;
	}

	String readString() {
		int start = take(readLong());
		String text = new String(this.data, start, this.position - start, StandardCharsets.UTF_8);
		if (text.indexOf(0xFFFD) >= 0) {
			requireUtf8(start);
		}
		return text;
	}

	Utf8 readUtf8() {
		int start = skipString();
		return new Utf8(Arrays.copyOfRange(this.data, start, this.position));
	}

	/** Passes a string, and returns its start. */
	int skipString() {
		int start = take(readLong());
		int bits = 0;
		for (int i = start; i < this.position; i++) {
			bits |= this.data[i];
		}
		if (bits < 0) {
			requireUtf8(start);
		}
		return start;
	}

	private void requireUtf8(int start) {
		try {
			StandardCharsets.UTF_8.newDecoder().decode(ByteBuffer.wrap(this.data, start, this.position - start));
		}
		catch (CharacterCodingException ex) {
			throw new MismatchException("is not UTF-8");
		}
	}

	/** Reads a value of type {@code bytes} or {@code fixed}. */
	byte[] readBytes(Schema schema) {
		int start = skipBytes(schema);
		return Arrays.copyOfRange(this.data, start, this.position);
	}

	BigDecimal readDecimal(Schema schema, int scale) {
		int start = skipBytes(schema);
		return Scalars.decimal(this.data, start, this.position - start, scale);
	}

	/** Passes a value of type {@code bytes} or {@code fixed}, and returns its start. */
	int skipBytes(Schema schema) {
		return take((schema.getType() == Schema.Type.FIXED) ? schema.getFixedSize() : readLong());
	}

	int position() {
		return this.position;
	}

	void requireEnd() {
		if (this.position != this.end) {
			throw new MismatchException("bytes follow the value");
		}
	}

	private int take(long size) {
		int start = this.position;
		if (size < 0 || size > this.end - start) {
			throw new MismatchException("the record is cut off, or has a wrong length");
		}
		this.position = start + (int) size;
		return start;
	}

}
