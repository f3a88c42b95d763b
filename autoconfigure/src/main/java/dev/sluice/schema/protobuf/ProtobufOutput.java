package dev.sluice.schema.protobuf;

import com.google.protobuf.ByteString;
import com.google.protobuf.CodedOutputStream;
import com.google.protobuf.Descriptors.FieldDescriptor;

import dev.sluice.schema.internal.BinaryOutput;

/**
 * Collects Protobuf's encoding of one row. Unlike {@link CodedOutputStream}, it need not
 * know a message's length before its fields are written.
 */
final class ProtobufOutput extends BinaryOutput {

	void writeTag(int tag) {
		writeVarint(Integer.toUnsignedLong(tag));
	}

	/** Leaves one byte for a length, and returns the mark for {@link #endLength}. */
	int beginLength() {
		write(0);
		return this.size;
	}

	void endLength(int mark) {
		int length = this.size - mark;
		int more = CodedOutputStream.computeUInt32SizeNoTag(length) - 1;
		if (more > 0) {
			reserve(more);
			System.arraycopy(this.data, mark, this.data, mark + more, length);
		}
		this.size = mark - 1;
		writeVarint(length);
		this.size += length;
	}

	/** Writes a value without its tag. An enum is given as its number. */
	void writeScalar(FieldDescriptor.Type type, Object value) {
		switch (type) {
			case STRING -> writeString((String) value);
			case BYTES -> writeWithLength(((ByteString) value).toByteArray());
			case BOOL -> write((boolean) value ? 1 : 0);
			case INT32, INT64, UINT64, ENUM -> writeVarint(((Number) value).longValue());
			case UINT32 -> writeVarint(Integer.toUnsignedLong((int) value));
			case SINT32, SINT64 -> writeZigZag(((Number) value).longValue());
			case FIXED32, SFIXED32 -> writeLittleEndian((int) value, Integer.BYTES);
			case FIXED64, SFIXED64 -> writeLittleEndian((long) value, Long.BYTES);
			case FLOAT -> writeLittleEndian(Float.floatToRawIntBits((float) value), Float.BYTES);
			case DOUBLE -> writeLittleEndian(Double.doubleToRawLongBits((double) value), Double.BYTES);
			case MESSAGE, GROUP -> throw new IllegalArgumentException(type + " is not a scalar");
		}
	}

	@Override
	protected void writeLength(int length) {
		writeVarint(length);
	}

}
