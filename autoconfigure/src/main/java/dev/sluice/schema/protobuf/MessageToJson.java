package dev.sluice.schema.protobuf;

import java.math.BigInteger;
import java.util.List;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.IntNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import com.google.protobuf.ByteString;
import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.EnumValueDescriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Message;

import dev.sluice.schema.internal.MismatchException;
import dev.sluice.schema.internal.Scalars;

/**
 * Turns a message into plain JSON, with the schema's field names. Unlike Protobuf's own
 * JSON it has 64-bit integers as numbers, and leaves out only the members of a oneof that
 * are not set.
 */
final class MessageToJson {

	private static final double LARGEST_EXACT_INTEGER = 0x1p53;

	private MessageToJson() {
	}

	static JsonNode convert(Message message) {
		Descriptor type = message.getDescriptorForType();
		ValueMessage single = ValueMessage.of(type);
		Object value = (single != null) ? single.read(message) : null;
		if (value != null) {
			return Scalars.toJson(value);
		}
		if (ValueMessage.isWrapper(type)) {
			return field(message, type.getFields().get(0));
		}
		if (type.getFullName().equals(ValueMessage.JSON_VALUE)) {
			return jsonValue(message);
		}
		ObjectNode object = JsonNodeFactory.instance.objectNode();
		for (FieldDescriptor field : type.getFields()) {
			try {
				if (field.getRealContainingOneof() == null || message.hasField(field)) {
					object.set(field.getName(), field(message, field));
				}
			}
			catch (MismatchException ex) {
				throw ex.under(field.getName());
			}
		}
		return object;
	}

	private static JsonNode jsonValue(Message message) {
		FieldDescriptor kind = message.getOneofFieldDescriptor(message.getDescriptorForType().getOneofs().get(0));
		if (kind == null || kind.getType() == FieldDescriptor.Type.ENUM) {
			return NullNode.getInstance();
		}
		boolean whole = message.getField(kind) instanceof Double number && Math.abs(number) <= LARGEST_EXACT_INTEGER
				&& number == Math.rint(number);
		return whole ? Scalars.toJson(((Double) message.getField(kind)).longValue()) : field(message, kind);
	}

	private static JsonNode field(Message message, FieldDescriptor field) {
		if (field.isMapField()) {
			ObjectNode object = JsonNodeFactory.instance.objectNode();
			FieldDescriptor key = field.getMessageType().findFieldByNumber(1);
			FieldDescriptor value = field.getMessageType().findFieldByNumber(2);
			for (Object each : (List<?>) message.getField(field)) {
				Message entry = (Message) each;
				object.set(value(key, entry.getField(key)).asText(), value(value, entry.getField(value)));
			}
			return object;
		}
		if (field.isRepeated()) {
			ArrayNode array = JsonNodeFactory.instance.arrayNode();
			((List<?>) message.getField(field)).forEach((item) -> array.add(value(field, item)));
			return array;
		}
		boolean absent = field.hasPresence() && !message.hasField(field) && !field.hasDefaultValue();
		return absent ? NullNode.getInstance() : value(field, message.getField(field));
	}

	private static JsonNode value(FieldDescriptor field, Object value) {
		return switch (field.getType()) {
			case MESSAGE, GROUP -> convert((Message) value);
			case ENUM -> {
				EnumValueDescriptor constant = (EnumValueDescriptor) value;
				boolean declared = constant.getType().findValueByNumber(constant.getNumber()) != null;
				yield declared ? TextNode.valueOf(constant.getName()) : IntNode.valueOf(constant.getNumber());
			}
			case UINT32, FIXED32 -> Scalars.toJson(Integer.toUnsignedLong((int) value));
			case UINT64, FIXED64 -> Scalars.toJson(new BigInteger(Long.toUnsignedString((long) value)));
			case BYTES -> Scalars.toJson(((ByteString) value).toByteArray());
			default -> Scalars.toJson(value);
		};
	}

}
