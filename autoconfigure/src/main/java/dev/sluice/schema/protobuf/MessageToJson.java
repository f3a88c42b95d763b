package dev.sluice.schema.protobuf;

import java.math.BigInteger;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.IntNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import com.google.protobuf.ByteString;
import com.google.protobuf.Descriptors.EnumValueDescriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import org.jspecify.annotations.Nullable;

import dev.sluice.schema.internal.MismatchException;
import dev.sluice.schema.internal.Scalars;
import dev.sluice.schema.protobuf.MessageLayout.Field;

/**
 * Turns what {@link MessageParser} has read into plain JSON, with the schema's field
 * names. Unlike Protobuf's own JSON it has 64-bit integers as numbers, and leaves out
 * only the members of a oneof that are not set.
 */
final class MessageToJson {

	private static final double LARGEST_EXACT_INTEGER = 0x1p53;

	private MessageToJson() {
	}

	static JsonNode convert(MessageLayout type, @Nullable Object[] values) {
		Object single = (type.single != null) ? type.single.read(withDefaults(type, values)) : null;
		if (single != null) {
			return Scalars.toJson(single);
		}
		if (type.wrapper) {
			return field(type.fields[0], values[0]);
		}
		if (type.jsonValue) {
			return jsonValue(type, values);
		}
		ObjectNode object = JsonNodeFactory.instance.objectNode();
		for (Field field : type.fields) {
			try {
				if (field.oneof == null || values[field.index] != null) {
					object.set(field.name, field(field, values[field.index]));
				}
			}
			catch (MismatchException ex) {
				throw ex.under(field.name);
			}
		}
		return object;
	}

	private static List<Object> withDefaults(MessageLayout type, @Nullable Object[] values) {
		List<Object> parts = new ArrayList<>(values.length);
		for (Field field : type.fields) {
			parts.add(orDefault(field, values[field.index]));
		}
		return parts;
	}

	private static JsonNode jsonValue(MessageLayout type, @Nullable Object[] values) {
		for (Field kind : type.fields) {
			Object value = values[kind.index];
			if (value instanceof Double number && Math.abs(number) <= LARGEST_EXACT_INTEGER
					&& number == Math.rint(number)) {
				return Scalars.toJson(number.longValue());
			}
			if (value != null && kind.type != FieldDescriptor.Type.ENUM) {
				return value(kind, value);
			}
		}
		return NullNode.getInstance();
	}

	private static JsonNode field(Field field, @Nullable Object value) {
		if (field.repeated) {
			List<?> items = (value != null) ? (List<?>) value : List.of();
			return field.map ? map(field.message(), items) : array(field, items);
		}
		if (value == null && field.required) {
			throw new MismatchException("is required");
		}
		boolean absent = value == null && field.hasPresence && !field.descriptor.hasDefaultValue();
		return absent ? NullNode.getInstance() : value(field, orDefault(field, value));
	}

	private static JsonNode map(MessageLayout entryType, List<?> entries) {
		ObjectNode object = JsonNodeFactory.instance.objectNode();
		Field key = entryType.inNumberOrder[0];
		Field value = entryType.inNumberOrder[1];
		for (Object each : entries) {
			@Nullable Object[] entry = (Object[]) each;
			object.set(value(key, orDefault(key, entry[key.index])).asText(),
					value(value, orDefault(value, entry[value.index])));
		}
		return object;
	}

	private static JsonNode array(Field field, List<?> items) {
		ArrayNode array = JsonNodeFactory.instance.arrayNode(items.size());
		for (Object item : items) {
			array.add(value(field, item));
		}
		return array;
	}

	private static Object orDefault(Field field, @Nullable Object value) {
		if (value != null) {
			return value;
		}
		return field.isMessage ? new Object[field.message().fields.length] : Objects.requireNonNull(field.defaultValue);
	}

	private static JsonNode value(Field field, Object value) {
		return switch (field.type) {
			case MESSAGE, GROUP -> convert(field.message(), (Object[]) value);
			case ENUM -> {
				EnumValueDescriptor constant = field.descriptor.getEnumType().findValueByNumber((int) value);
				yield (constant != null) ? TextNode.valueOf(constant.getName()) : IntNode.valueOf((int) value);
			}
			case UINT32, FIXED32 -> Scalars.toJson(Integer.toUnsignedLong((int) value));
			case UINT64, FIXED64 ->
				Scalars.toJson(((long) value >= 0) ? value : new BigInteger(Long.toUnsignedString((long) value)));
			case BYTES -> Scalars.toJson(((ByteString) value).toByteArray());
			default -> Scalars.toJson(value);
		};
	}

}
