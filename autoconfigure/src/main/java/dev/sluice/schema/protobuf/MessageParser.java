package dev.sluice.schema.protobuf;

import java.io.IOException;
import java.util.ArrayList;
import java.util.List;

import com.google.protobuf.CodedInputStream;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.WireFormat;
import org.jspecify.annotations.Nullable;

import dev.sluice.schema.internal.MismatchException;
import dev.sluice.schema.protobuf.MessageLayout.Field;

/**
 * Parses a message by the rules of {@code DynamicMessage}, which takes several times as
 * long, into an array with an element for each field. The element is null if the field is
 * not set, a list if it is repeated, and another such array if it is a message.
 */
final class MessageParser {

	private final CodedInputStream in;

	private MessageParser(CodedInputStream in) {
		this.in = in;
	}

	static @Nullable Object[] parse(MessageLayout type, byte[] data, int offset, int length) throws IOException {
		@Nullable Object[] values = new Object[type.fields.length];
		new MessageParser(CodedInputStream.newInstance(data, offset, length)).merge(type, values, 0, 0);
		return values;
	}

	/** Reads fields up to the tag that ends a group, or to the limit if that is zero. */
	private void merge(MessageLayout type, @Nullable Object[] values, int endTag, int depth) throws IOException {
		MessageLayout.checkDepth(depth);
		for (int tag = this.in.readTag(); tag != endTag; tag = this.in.readTag()) {
			Field field = type.withNumber(WireFormat.getTagFieldNumber(tag));
			if (field != null && tag == field.tag) {
				read(field, values, depth);
			}
			else if (field != null && tag == field.tag(WireFormat.WIRETYPE_LENGTH_DELIMITED)
					&& field.descriptor.isPackable()) {
				int outer = this.in.pushLimit(this.in.readRawVarint32());
				while (!this.in.isAtEnd()) {
					read(field, values, depth);
				}
				this.in.popLimit(outer);
			}
			else if (tag == 0 || !this.in.skipField(tag)) {
				throw new MismatchException("the start and the end of a group do not match");
			}
		}
	}

	@SuppressWarnings("unchecked") // Only this method fills the array.
	private void read(Field field, @Nullable Object[] values, int depth) throws IOException {
		Object earlier = values[field.index];
		Object value = field.isMessage ? message(field, field.repeated ? null : earlier, depth) : scalar(field);
		if (value == null) {
			return;
		}
		if (field.repeated) {
			List<Object> items = (earlier != null) ? (List<Object>) earlier : new ArrayList<>();
			items.add(value);
			value = items;
		}
		else if (field.oneof != null) {
			field.oneof.getFields().forEach((member) -> values[member.getIndex()] = null);
		}
		values[field.index] = value;
	}

	/** A message that comes twice is merged. */
	private Object message(Field field, @Nullable Object earlier, int depth) throws IOException {
		MessageLayout type = field.message();
		@Nullable Object[] values = (earlier != null) ? (Object[]) earlier : new Object[type.fields.length];
		if (field.type == FieldDescriptor.Type.GROUP) {
			merge(type, values, field.tag(WireFormat.WIRETYPE_END_GROUP), depth + 1);
		}
		else {
			int outer = this.in.pushLimit(this.in.readRawVarint32());
			merge(type, values, 0, depth + 1);
			this.in.popLimit(outer);
		}
		return values;
	}

	/** Returns null for a number that a closed enum lacks, which is an unknown field. */
	private @Nullable Object scalar(Field field) throws IOException {
		return switch (field.type) {
			case STRING -> field.checksUtf8 ? this.in.readStringRequireUtf8() : this.in.readString();
			case BYTES -> this.in.readBytes();
			case BOOL -> this.in.readBool();
			case INT32, UINT32 -> this.in.readInt32();
			case INT64, UINT64 -> this.in.readInt64();
			case SINT32 -> this.in.readSInt32();
			case SINT64 -> this.in.readSInt64();
			case FIXED32, SFIXED32 -> this.in.readFixed32();
			case FIXED64, SFIXED64 -> this.in.readFixed64();
			case FLOAT -> this.in.readFloat();
			case DOUBLE -> this.in.readDouble();
			case ENUM -> {
				int number = this.in.readEnum();
				boolean unknown = field.descriptor.getEnumType().findValueByNumber(number) == null;
				yield (unknown && field.descriptor.legacyEnumFieldTreatedAsClosed()) ? null : number;
			}
			case MESSAGE, GROUP -> throw new IllegalArgumentException(field.name + " is not a scalar");
		};
	}

}
