package dev.sluice.schema.protobuf;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Random;
import java.util.stream.Stream;

import com.google.protobuf.ByteString;
import com.google.protobuf.DescriptorProtos.FileDescriptorProto;
import com.google.protobuf.DescriptorProtos.FileDescriptorSet;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Descriptors.FileDescriptor;
import com.google.protobuf.TextFormat;
import org.apache.kafka.common.errors.InvalidConfigurationException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

import dev.sluice.schema.ConfluentVectors;
import dev.sluice.schema.internal.ResolvedSchema;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.catchThrowable;

/**
 * Compares what the parser makes of a file with what protoc made of it.
 */
class ProtoParserTests {

	@ParameterizedTest
	@ValueSource(strings = { "grammar.proto", "edition.proto", "values.proto" })
	void aFileHasTheFieldsThatProtocFinds(String name) throws IOException {
		FileDescriptorProto compiled = protoc().filter((file) -> file.getName().equals(name)).findFirst().orElseThrow();

		assertThat(fields(build(text(name)))).isNotEmpty().isEqualTo(fields(build(base64(compiled))));
	}

	@Test
	void theWellKnownFilesEqualThoseOfGoogleAndConfluent() throws IOException {
		assertThat(protoc().filter((file) -> WellKnownFiles.includes(file.getName()))).hasSize(18)
			.allSatisfy((file) -> assertThat(fields(build(WellKnownFiles.text(file.getName()))))
				.isEqualTo(fields(build(base64(file)))));
	}

	@ParameterizedTest
	@CsvSource(delimiter = '|', textBlock = """
			message A { int32 a = x; }          | line 1: expected a number
			message A { B b = 1; }              | "B" is not defined
			message A { /* }                    | is not closed
			import "b.proto";                   | has no reference of that name
			not a schema                        | neither a .proto file
			""")
	void aBrokenFileIsRefusedWithTheCause(String text, String message) {
		assertThatExceptionOfType(InvalidConfigurationException.class).isThrownBy(() -> build(text))
			.withMessageContaining(message);
	}

	@Test
	void aDamagedFileIsParsedOrRefused() {
		String text = text("grammar.proto");
		Random random = new Random(18);
		List<Throwable> failures = new ArrayList<>();
		for (int round = 0; round < 300; round++) {
			int start = random.nextInt(text.length());
			String damaged = text.substring(0, start)
					+ text.substring(Math.min(text.length(), start + random.nextInt(20)));
			failures.add(catchThrowable(() -> build(damaged)));
		}
		failures.add(catchThrowable(() -> build("message A {".repeat(100_000))));
		failures.add(catchThrowable(() -> build("option a = \"" + "\\n".repeat(100_000) + ";")));

		assertThat(failures).filteredOn(Objects::nonNull)
			.hasSizeGreaterThan(100)
			.hasOnlyElementsOfType(InvalidConfigurationException.class);
	}

	private static Stream<FileDescriptorProto> protoc() throws IOException {
		return FileDescriptorSet.parseFrom(ConfluentVectors.resource("protobuf/protoc.binpb")).getFileList().stream();
	}

	private static String text(String name) {
		return new String(ConfluentVectors.resource("protobuf/" + name), StandardCharsets.UTF_8);
	}

	private static String base64(FileDescriptorProto file) {
		return Base64.getEncoder().encodeToString(file.toByteArray());
	}

	private static FileDescriptor build(String text) {
		return ProtobufSchemas.descriptor(new ResolvedSchema(text, Map.of()), "the schema");
	}

	private static List<String> fields(FileDescriptor file) {
		Stream<String> constants = file.getEnumTypes()
			.stream()
			.flatMap((type) -> type.getValues().stream())
			.map((each) -> each.getFullName() + each.getNumber());
		Stream<String> fields = ProtobufSchemas.withNested(file.getMessageTypes())
			.flatMap((message) -> message.getFields().stream())
			.map((field) -> List
				.of(field.getFullName(), field.getJsonName(), field.getNumber(), field.getType(), field.isRepeated(),
						field.isRequired(), field.isPacked(), field.isMapField(), field.hasPresence(),
						field.needsUtf8Check(), field.getRealContainingOneof() != null, detail(field))
				.toString());
		return Stream.concat(constants, fields).sorted().toList();
	}

	private static Object detail(FieldDescriptor field) {
		if (field.getJavaType() == FieldDescriptor.JavaType.MESSAGE) {
			return field.getMessageType().getFullName();
		}
		return (field.getDefaultValue() instanceof ByteString bytes) ? TextFormat.escapeBytes(bytes)
				: field.getDefaultValue();
	}

}
