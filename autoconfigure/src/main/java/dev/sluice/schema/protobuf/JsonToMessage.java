package dev.sluice.schema.protobuf;

import java.math.BigInteger;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.IntNode;
import com.fasterxml.jackson.databind.node.TextNode;
import com.google.protobuf.ByteString;
import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.EnumValueDescriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Descriptors.OneofDescriptor;
import com.google.protobuf.DynamicMessage;
import com.google.protobuf.Message;

import dev.sluice.schema.internal.MismatchException;
import dev.sluice.schema.internal.Scalars;

/**
 * Turns plain JSON into a message. A property has a field's name or its JSON name, and
 * null leaves the field unset. A property that has no field is refused, because it would
 * be lost.
 */
final class JsonToMessage {

	/** Protobuf's parsers refuse a deeper message. */
	private static final int MAX_DEPTH = 100;

	private final Map<Descriptor, Map<String, FieldDescriptor>> fieldsByName = new ConcurrentHashMap<>();

	Message convert(JsonNode json, Descriptor type) {
		return message(json, type, 0);
	}

	private Message message(JsonNode json, Descriptor type, int depth) {
		if (depth > MAX_DEPTH) {
			throw new MismatchException("is nested more than " + MAX_DEPTH + " messages deep");
		}
		ValueMessage single = ValueMessage.of(type);
		if (single != null && !json.isObject()) {
			return single.create(type, present(json));
		}
		DynamicMessage.Builder message = DynamicMessage.newBuilder(type);
		if (ValueMessage.isWrapper(type)) {
			set(message, type.getFields().get(0), json, depth);
		}
		else if (type.getFullName().equals(ValueMessage.JSON_VALUE)) {
			set(message, type.findFieldByName(kindOf(json)), json.isNull() ? IntNode.valueOf(0) : json, depth);
		}
		else {
			setAll(message, json, depth);
		}
		return message.buildPartial();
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

	private void setAll(DynamicMessage.Builder message, JsonNode json, int depth) {
		Descriptor type = message.getDescriptorForType();
		Map<String, FieldDescriptor> fields = this.fieldsByName.computeIfAbsent(type, JsonToMessage::index);
		for (Map.Entry<String, JsonNode> property : properties(json)) {
			FieldDescriptor field = fields.get(property.getKey());
			if (field == null) {
				throw MismatchException.undeclaredProperty();
			}
			try {
				if (!field.getName().equals(property.getKey()) && json.has(field.getName())) {
					throw new MismatchException("is given under both of its names");
				}
				if (!property.getValue().isNull()) {
					set(message, field, property.getValue(), depth);
				}
			}
			catch (MismatchException ex) {
				throw ex.under(field.getName());
			}
		}
		for (FieldDescriptor field : type.getFields()) {
			if (field.isRequired() && !message.hasField(field)) {
				throw new MismatchException("is required").under(field.getName());
			}
		}
	}

	private static Map<String, FieldDescriptor> index(Descriptor type) {
		Map<String, FieldDescriptor> fields = new HashMap<>();
		type.getFields().forEach((field) -> fields.put(field.getJsonName(), field));
		type.getFields().forEach((field) -> fields.put(field.getName(), field));
		return fields;
	}

	private void set(DynamicMessage.Builder message, FieldDescriptor field, JsonNode json, int depth) {
		if (field.isMapField()) {
			Descriptor entry = field.getMessageType();
			FieldDescriptor key = entry.findFieldByNumber(1);
			FieldDescriptor value = entry.findFieldByNumber(2);
			for (Map.Entry<String, JsonNode> property : properties(json)) {
				message.addRepeatedField(field,
						DynamicMessage.newBuilder(entry)
							.setField(key, valueUnder("*", key, TextNode.valueOf(property.getKey()), depth + 1))
							.setField(value, valueUnder("*", value, property.getValue(), depth + 1))
							.buildPartial());
			}
		}
		else if (field.isRepeated()) {
			if (!json.isArray()) {
				throw new MismatchException("must be an array");
			}
			for (int i = 0; i < json.size(); i++) {
				message.addRepeatedField(field, valueUnder(i, field, json.get(i), depth));
			}
		}
		else {
			OneofDescriptor oneof = field.getRealContainingOneof();
			if (oneof != null && message.hasOneof(oneof)) {
				throw new MismatchException("is a second member of the oneof " + oneof.getName());
			}
			message.setField(field, value(field, json, depth));
		}
	}

	private Object valueUnder(Object step, FieldDescriptor field, JsonNode json, int depth) {
		try {
			return value(field, json, depth);
		}
		catch (MismatchException ex) {
			throw ex.under(step);
		}
	}

	private Object value(FieldDescriptor field, JsonNode json, int depth) {
		return switch (field.getType()) {
			case MESSAGE, GROUP -> message(json, field.getMessageType(), depth + 1);
			case ENUM -> constant(field, json);
			case INT32, SINT32, SFIXED32 -> Scalars.toInt(present(json));
			case INT64, SINT64, SFIXED64 -> Scalars.toLong(present(json));
			case UINT32, FIXED32 -> unsigned(json, Integer.SIZE).intValue();
			case UINT64, FIXED64 -> unsigned(json, Long.SIZE).longValue();
			case FLOAT -> Scalars.toFloat(present(json));
			case DOUBLE -> Scalars.toDouble(present(json));
			case BOOL -> Scalars.toBoolean(present(json));
			case STRING -> Scalars.toText(present(json));
			case BYTES -> ByteString.copyFrom(Scalars.toBytes(present(json)));
		};
	}

	private static EnumValueDescriptor constant(FieldDescriptor field, JsonNode json) {
		EnumValueDescriptor constant = json.isNumber()
				? field.getEnumType().findValueByNumberCreatingIfUnknown(Scalars.toInt(present(json)))
				: field.getEnumType().findValueByName(Scalars.toText(present(json)));
		if (constant == null || (field.getEnumType().isClosed()
				&& field.getEnumType().findValueByNumber(constant.getNumber()) == null)) {
			throw new MismatchException("must be a value of " + field.getEnumType().getFullName());
		}
		return constant;
	}

	private static BigInteger unsigned(JsonNode json, int bits) {
		BigInteger number = Scalars.toBigInteger(present(json));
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
