package dev.sluice.schema.avro;

import org.apache.avro.Schema;

import dev.sluice.schema.internal.BinaryOutput;
import dev.sluice.schema.internal.MismatchException;

/**
 * Collects Avro's binary encoding of one row.
 */
final class AvroOutput extends BinaryOutput {

	private static final int FREE_ATTEMPTS = 1_000_000;

	private static final int ATTEMPTS_PER_BYTE = 100;

	private int largestSize;

	private long attempts;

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
	protected void writeLength(int length) {
		writeZigZag(length);
	}

	/** Writes a decimal's digits as {@code bytes}, as few as hold them. */
	void writeUnscaled(long digits) {
		int length = (Long.SIZE - Long.numberOfLeadingZeros(digits ^ (digits >> 63))) / Byte.SIZE + 1;
		writeLength(length);
		writeLittleEndian(Long.reverseBytes(digits) >>> (Long.SIZE - length * Byte.SIZE), length);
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

	AvroInput toInput() {
		return new AvroInput(this.data, 0, this.size);
	}

}
