package dev.sluice.schema.protobuf;

import java.io.IOException;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

import com.fasterxml.jackson.databind.JsonNode;
import com.google.protobuf.ByteString;
import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.DynamicMessage;
import com.google.protobuf.Message;
import com.google.protobuf.UnknownFieldSet;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

import dev.sluice.schema.internal.MismatchException;
import dev.sluice.schema.internal.ResolvedSchema;

import static dev.sluice.schema.ConfluentVectors.json;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

/**
 * The parser and the encoder of plain JSON rows, compared with {@link DynamicMessage}.
 */
class PlainJsonTests {

	private static final List<String> TYPES = List.of("double", "float", "int32", "int64", "uint32", "uint64", "sint32",
			"sint64", "fixed32", "fixed64", "sfixed32", "sfixed64", "bool", "string", "bytes", "Kind", "All");

	private final Random random = new Random(18);

	static Stream<Descriptor> types() {
		return Stream.of(type("syntax = 'proto2';", "optional",
				"optional group Part = 90 { required int32 n = 1; } repeated sint32 packed = 91 [packed = true];"),
				type("syntax = 'proto3';", "", "optional int32 present = 90;"),
				type("edition = '2023';", "", "All delimited = 90 [features.message_encoding = DELIMITED];"));
	}

	@ParameterizedTest
	@MethodSource("types")
	void aMessageComesBackFromJsonWithTheSameBytes(Descriptor type) throws IOException {
		MessageLayout layout = MessageLayout.of(type);
		for (int round = 0; round < 200; round++) {
			byte[] bytes = message(type, 0).toByteArray();
			assertThat(JsonToMessage.encode(read(layout, bytes), layout)).isEqualTo(bytes);
		}
	}

	@ParameterizedTest
	@MethodSource("types")
	void mergedAndDamagedMessagesAreParsedOrRefusedAsByTheLibrary(Descriptor type) throws IOException {
		MessageLayout layout = MessageLayout.of(type);
		int refused = 0;
		for (int round = 0; round < 1000; round++) {
			byte[] bytes = message(type, 1).toByteString().concat(message(type, 1).toByteString()).toByteArray();
			if (round % 4 > 0 && bytes.length > 0) {
				bytes[this.random.nextInt(bytes.length)] ^= (byte) (1 << this.random.nextInt(8));
			}
			if (catchThrowable(() -> DynamicMessage.parseFrom(type, bytes)) != null) {
				assertThatThrownBy(() -> read(layout, bytes)).isInstanceOfAny(IOException.class,
						MismatchException.class);
				refused++;
			}
			else {
				assertThat(read(layout, bytes))
					.isEqualTo(read(layout, DynamicMessage.parseFrom(type, bytes).toByteArray()));
			}
		}
		assertThat(refused).isBetween(100, 700);
	}

	@Test
	void messagesNestAHundredDeepAndNoDeeper() throws IOException {
		MessageLayout layout = MessageLayout.of(types().toList().get(1));
		byte[] deepest = JsonToMessage.encode(json("{'one16':".repeat(100) + "{}" + "}".repeat(100)), layout);
		assertThat(read(layout, deepest).at("/one16".repeat(100)).isObject()).isTrue();
		byte[] deeper = UnknownFieldSet.newBuilder()
			.addField(17, UnknownFieldSet.Field.newBuilder().addLengthDelimited(ByteString.copyFrom(deepest)).build())
			.build()
			.toByteArray();
		assertThatThrownBy(() -> read(layout, deeper)).hasMessageContaining("more than 100 messages");
		assertThatThrownBy(() -> JsonToMessage.encode(json("{'one16':".repeat(101) + "{}" + "}".repeat(101)), layout))
			.hasMessageContaining("more than 100 messages");
	}

	@Test
	void anEmptyCellLeavesAFieldUnsetUnlessItHoldsText() throws IOException {
		MessageLayout layout = MessageLayout.of(types().toList().get(0));
		JsonNode row = read(layout,
				JsonToMessage.encode(json("{'one2':'','one12':'TRUE','one13':'','one16':''}"), layout));
		assertThat(Stream.of("one2", "one12", "one13", "one16").map((name) -> row.get(name).toString()))
			.containsExactly("null", "true", "\"\"", "null");
	}

	private static JsonNode read(MessageLayout layout, byte[] bytes) throws IOException {
		return MessageToJson.convert(layout, MessageParser.parse(layout, bytes, 0, bytes.length));
	}

	private static Descriptor type(String syntax, String label, String more) {
		String fields = IntStream.range(0, TYPES.size())
			.mapToObj((i) -> "repeated %2$s many%3$d = %5$d; %1$s %2$s one%3$d = %4$d;".formatted(label, TYPES.get(i),
					i, i + 1, i + 31))
			.collect(Collectors.joining());
		String text = syntax + "enum Kind { A = 0; B = -1; } message All { " + fields + more
				+ "oneof either { string left = 60; All right = 61; } map<sint32, string> names = 536870911; }";
		return ProtobufSchemas.descriptor(new ResolvedSchema(text, Map.of()), "the schema").getMessageTypes().get(0);
	}

	private Message message(Descriptor type, int depth) {
		DynamicMessage.Builder message = DynamicMessage.newBuilder(type);
		for (FieldDescriptor field : type.getFields()) {
			if (field.isMapField() && this.random.nextBoolean()) {
				Descriptor entry = field.getMessageType();
				message.addRepeatedField(field,
						DynamicMessage.newBuilder(entry)
							.setField(entry.findFieldByNumber(1), -1)
							.setField(entry.findFieldByNumber(2), "a")
							.build());
			}
			else if (field.isRequired() || (!field.isMapField() && depth < 3 && this.random.nextInt(3 + depth) == 0)) {
				message.setField(field,
						field.isRepeated() ? List.of(value(field, depth), value(field, depth)) : value(field, depth));
			}
		}
		return message.build();
	}

	private Object value(FieldDescriptor field, int depth) {
		long bits = (this.random.nextInt(4) == 0) ? 0 : this.random.nextLong() >> this.random.nextInt(64);
		return switch (field.getJavaType()) {
			case INT -> Integer.valueOf((int) bits);
			case LONG -> Long.valueOf(bits);
			case FLOAT -> Float.valueOf(bits / -7f);
			case DOUBLE -> Double.valueOf(bits / -7d);
			case BOOLEAN -> Boolean.valueOf(bits > 0);
			case STRING -> "é".repeat((int) (bits & 15));
			case BYTE_STRING -> ByteString.copyFrom(new byte[(int) (bits & 3)]);
			case ENUM -> field.getEnumType().getValues().get((int) (bits & 1));
			case MESSAGE -> message(field.getMessageType(), depth + 1);
		};
	}

}
