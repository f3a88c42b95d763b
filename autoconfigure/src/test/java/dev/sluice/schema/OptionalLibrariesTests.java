package dev.sluice.schema;

import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.stream.Collectors;

import dev.sluice.schema.avro.AvroFormat;
import dev.sluice.schema.protobuf.ProtobufFormat;
import dev.sluice.testing.ChildJvm;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

/**
 * Runs a writer in a JVM whose class path lacks the optional libraries.
 */
class OptionalLibrariesTests {

	@Test
	void eachMissingLibraryIsNamedAndNoneIsNeededToWriteAGivenSchemaUnchecked(@TempDir Path folder) throws Exception {
		String classPath = Arrays.stream(ChildJvm.ownClassPath().split(File.pathSeparator))
			.filter((entry) -> !entry
				.matches(".*(networknt|victools|classmate|apache.avro|google.protobuf|springframework).*"))
			.collect(Collectors.joining(File.pathSeparator));
		Path output = folder.resolve("output");
		try (StubRegistry registry = new StubRegistry()) {
			ChildJvm.start(classPath, ChildJvm.LIGHT, output, Main.class.getName(), registry.url()).waitFor();
		}
		assertThat(Files.readString(output)).containsSubsequence("com.networknt:json-schema-validator",
				"com.github.victools:jsonschema-generator", "read back: true", "org.apache.avro:avro",
				"com.google.protobuf:protobuf-java");
	}

	public static final class Main {

		private Main() {
		}

		public static void main(String[] args) {
			JsonSchemaFormat<Parcel> format = JsonSchemaFormat.of(RegistryClient.builder(args[0]).build(),
					Parcel.class);
			System.out.println(catchThrowable(format::serializer));
			System.out.println(catchThrowable(format.validateWrites(false)::serializer));
			JsonSchemaSerde<Parcel> serde = format.schema(Parcel.SCHEMA).serde();
			byte[] record = serde.serializer().serialize("t", Parcel.SEVEN);
			System.out.println("read back: " + Parcel.SEVEN.equals(serde.deserializer().deserialize("t", record)));
			RegistryClient registry = RegistryClient.builder(args[0]).build();
			System.out.println(catchThrowable(() -> AvroFormat.of(registry, Parcel.class)));
			System.out.println(catchThrowable(() -> ProtobufFormat.of(registry, Parcel.class)));
		}

	}

}
