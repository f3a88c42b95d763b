package dev.sluice.schema;

import java.nio.ByteBuffer;
import java.util.UUID;

import org.apache.kafka.common.errors.SerializationException;
import org.jspecify.annotations.Nullable;

/**
 * The schema id in Confluent's wire format: a zero byte and a 4-byte id, or a one and a
 * 16-byte GUID.
 *
 * @param id the id, unless there is a GUID
 * @param guid the GUID
 */
record SchemaId(int id, @Nullable UUID guid) {

	private static final int ID_LENGTH = 5;

	private static final int GUID_LENGTH = 17;

	static String headerName(boolean key) {
		return key ? "__key_schema_id" : "__value_schema_id";
	}

	/** Returns the length of the id at an offset, or throws if there is none. */
	static int lengthAt(byte[] data, int offset, int length, String where) {
		if (length >= ID_LENGTH && data[offset] == 0) {
			return ID_LENGTH;
		}
		if (length >= GUID_LENGTH && data[offset] == 1) {
			return GUID_LENGTH;
		}
		throw new SerializationException("The " + where + " does not start with a schema id. "
				+ "If the topic holds plain JSON, read it in the json format");
	}

	/** Reads an id that {@link #lengthAt} has accepted. */
	static SchemaId read(byte[] data, int offset) {
		ByteBuffer bytes = ByteBuffer.wrap(data).position(offset + 1);
		return (data[offset] == 0) ? new SchemaId(bytes.getInt(), null)
				: new SchemaId(-1, new UUID(bytes.getLong(), bytes.getLong()));
	}

	byte[] bytes(byte[] suffix) {
		if (this.guid == null) {
			return ByteBuffer.allocate(ID_LENGTH + suffix.length).put((byte) 0).putInt(this.id).put(suffix).array();
		}
		return ByteBuffer.allocate(GUID_LENGTH + suffix.length)
			.put((byte) 1)
			.putLong(this.guid.getMostSignificantBits())
			.putLong(this.guid.getLeastSignificantBits())
			.put(suffix)
			.array();
	}

	@Override
	public String toString() {
		return "schema " + ((this.guid != null) ? this.guid : this.id);
	}

}
