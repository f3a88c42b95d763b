package dev.sluice.schema.protobuf;

import java.math.BigInteger;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.IntNode;
import com.fasterxml.jackson.databind.node.TextNode;
import com.google.protobuf.ByteString;
import com.google.protobuf.Descriptors.EnumDescriptor;
import com.google.protobuf.Descriptors.EnumValueDescriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.WireFormat;
import org.jspecify.annotations.Nullable;

import dev.sluice.schema.internal.MismatchException;
import dev.sluice.schema.internal.Scalars;
import dev.sluice.schema.protobuf.MessageLayout.Field;

/**
 * Encodes plain JSON as a message. A property has a field's name or its JSON name, and
 * null leaves the field unset. A property that has no field is refused, because it would
 * be lost.
 */
final class JsonToMessage {

	private final ProtobufOutput out = new ProtobufOutput();

	private JsonToMessage() {
	}

	static byte[] encode(JsonNode json, MessageLayout type) {
		JsonToMessage encoder = new JsonToMessage();
		encoder.writeFields(json, type, 0);
		return encoder.out.toByteArray();
	}

	private void writeFields(JsonNode json, MessageLayout type, int depth) {
		MessageLayout.checkDepth(depth);
		if (type.single != null && !json.isObject()) {
			List<Object> parts = type.single.parts(present(json));
			for (Field field : type.inNumberOrder) {
				writeUnlessDefault(field, parts.get(field.index));
			}
		}
		else if (type.wrapper) {
			writeField(type.fields[0], json, depth);
		}
		else if (type.jsonValue) {
			writeField(Objects.requireNonNull(type.withName(kindOf(json))), json.isNull() ? IntNode.valueOf(0) : json,
					depth);
		}
		else {
			writeProperties(json, type, depth);
		}
	}

	private static String kindOf(JsonNode json) {
		return switch (json.getNodeType()) {
			case NULL -> "null_value";
			case NUMBER -> "number_value";
			case BOOLEAN -> "bool_value";
			case OBJECT -> "struct_value";
			case ARRAY -> "list_value";
			default -> "string_value";
		};
	}

	private void writeProperties(JsonNode json, MessageLayout type, int depth) {
		@Nullable JsonNode[] values = byField(json, type);
		for (Field field : type.inNumberOrder) {
			JsonNode value = values[field.index];
			try {
				if (value != null) {
					writeField(field, value, depth);
				}
				else if (field.required) {
					throw new MismatchException("is required");
				}
			}
			catch (MismatchException ex) {
				throw ex.under(field.name);
			}
		}
	}

	private static @Nullable JsonNode[] byField(JsonNode json, MessageLayout type) {
		@Nullable JsonNode[] values = new JsonNode[type.fields.length];
		for (Map.Entry<String, JsonNode> property : properties(json)) {
			Field field = type.withName(property.getKey());
			if (field == null) {
				throw MismatchException.undeclaredProperty();
			}
			if (!field.name.equals(property.getKey()) && json.has(field.name)) {
				throw new MismatchException("is given under both of its names").under(field.name);
			}
			if (leavesUnset(property.getValue(), field)) {
				continue;
			}
			if (field.oneof != null
					&& field.oneof.getFields().stream().anyMatch((each) -> values[each.getIndex()] != null)) {
				throw new MismatchException("is a second member of the oneof " + field.oneof.getName())
					.under(field.name);
			}
			values[field.index] = property.getValue();
		}
		return values;
	}

	/** An empty cell of a file is empty text, whatever the type of its column. */
	private static boolean leavesUnset(JsonNode json, Field field) {
		return json.isNull() || (json instanceof TextNode text && text.textValue().isEmpty() && !holdsText(field));
	}

	private static boolean holdsText(Field field) {
		if (field.isMessage) {
			return field.message().jsonValue || (field.message().wrapper && !field.message().fields[0].repeated
					&& holdsText(field.message().fields[0]));
		}
		return field.type == FieldDescriptor.Type.STRING || field.type == FieldDescriptor.Type.BYTES;
	}

	private void writeField(Field field, JsonNode json, int depth) {
		if (field.map) {
			writeMap(field, json, depth);
		}
		else if (field.repeated) {
			writeArray(field, json, depth);
		}
		else if (field.isMessage) {
			writeValue(field, json, depth);
		}
		else {
			writeUnlessDefault(field, scalar(field, json));
		}
	}

	private void writeUnlessDefault(Field field, Object value) {
		if (field.hasPresence || !value.equals(field.defaultValue)) {
			this.out.writeTag(field.tag);
			this.out.writeScalar(field.type, value);
		}
	}

	private void writeMap(Field field, JsonNode json, int depth) {
		Field[] entry = field.message().inNumberOrder;
		for (Map.Entry<String, JsonNode> property : properties(json)) {
			MessageLayout.checkDepth(depth + 1);
			this.out.writeTag(field.tag);
			int mark = this.out.beginLength();
			writeUnder("*", entry[0], TextNode.valueOf(property.getKey()), depth + 1);
			writeUnder("*", entry[1], property.getValue(), depth + 1);
			this.out.endLength(mark);
		}
	}

	private void writeArray(Field field, JsonNode json, int depth) {
		if (!json.isArray()) {
			throw new MismatchException("must be an array");
		}
		int mark = -1;
		if (field.packed && !json.isEmpty()) {
			this.out.writeTag(field.tag(WireFormat.WIRETYPE_LENGTH_DELIMITED));
			mark = this.out.beginLength();
		}
		for (int i = 0; i < json.size(); i++) {
			writeUnder(i, field, json.get(i), depth);
		}
		if (mark >= 0) {
			this.out.endLength(mark);
		}
	}

	private void writeUnder(Object step, Field field, JsonNode json, int depth) {
		try {
			writeValue(field, json, depth);
		}
		catch (MismatchException ex) {
			throw ex.under(step);
		}
	}

	private void writeValue(Field field, JsonNode json, int depth) {
		if (!field.packed) {
			this.out.writeTag(field.tag);
		}
		if (field.type == FieldDescriptor.Type.MESSAGE) {
			int mark = this.out.beginLength();
			writeFields(json, field.message(), depth + 1);
			this.out.endLength(mark);
		}
		else if (field.type == FieldDescriptor.Type.GROUP) {
			writeFields(json, field.message(), depth + 1);
			this.out.writeTag(field.tag(WireFormat.WIRETYPE_END_GROUP));
		}
		else {
			this.out.writeScalar(field.type, scalar(field, json));
		}
	}

	private static Object scalar(Field field, JsonNode json) {
		Object value = present(json);
		return switch (field.type) {
			case ENUM -> constant(field.descriptor.getEnumType(), value);
			case INT32, SINT32, SFIXED32 -> Scalars.toInt(value);
			case INT64, SINT64, SFIXED64 -> Scalars.toLong(value);
			case UINT32, FIXED32 -> unsigned(value, Integer.SIZE).intValue();
			case UINT64, FIXED64 -> unsigned(value, Long.SIZE).longValue();
			case FLOAT -> Scalars.toFloat(value);
			case DOUBLE -> Scalars.toDouble(value);
			case BOOL -> Scalars.toBoolean(value);
			case STRING -> Scalars.toText(value);
			case BYTES -> ByteString.copyFrom(Scalars.toBytes(value));
			case MESSAGE, GROUP -> throw new IllegalArgumentException(field.name + " is not a scalar");
		};
	}

	private static int constant(EnumDescriptor type, Object value) {
		if (value instanceof Number && !type.isClosed()) {
			return Scalars.toInt(value);
		}
		EnumValueDescriptor constant = (value instanceof Number) ? type.findValueByNumber(Scalars.toInt(value))
				: type.findValueByName(Scalars.toText(value));
		if (constant == null) {
			throw new MismatchException("must be a value of " + type.getFullName());
		}
		return constant.getNumber();
	}

	private static BigInteger unsigned(Object value, int bits) {
		BigInteger number = Scalars.toBigInteger(value);
		if (number.signum() < 0 || number.bitLength() > bits) {
			throw new MismatchException("must fit in " + bits + " bits without a sign");
		}
		return number;
	}

	private static Set<Map.Entry<String, JsonNode>> properties(JsonNode json) {
		if (!json.isObject()) {
			throw new MismatchException("must be an object");
		}
		return json.properties();
	}

	private static Object present(JsonNode json) {
		Object value = Scalars.unwrap(json);
		if (value == null) {
			throw new MismatchException("must not be null");
		}
		return value;
	}

}
