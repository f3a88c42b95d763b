package dev.sluice.schema.protobuf;

import java.util.Base64;
import java.util.Collections;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.WeakHashMap;
import java.util.stream.Stream;

import com.google.protobuf.DescriptorProtos.FileDescriptorProto;
import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.DescriptorValidationException;
import com.google.protobuf.Descriptors.FileDescriptor;
import com.google.protobuf.InvalidProtocolBufferException;
import org.apache.kafka.common.errors.InvalidConfigurationException;
import org.jspecify.annotations.Nullable;

import dev.sluice.schema.internal.PayloadWriter;
import dev.sluice.schema.internal.ResolvedSchema;

/**
 * Converts between descriptors and the schemas that a registry holds, which are the text
 * of a {@code .proto} file or a base64 {@code FileDescriptorProto}.
 */
final class ProtobufSchemas {

	/**
	 * Lets a message that was read be written with the schema it had, options included.
	 */
	private static final Map<FileDescriptor, String> SOURCES = Collections.synchronizedMap(new WeakHashMap<>());

	private final Map<String, String> references;

	private final Map<String, FileDescriptor> built = new HashMap<>();

	private final Set<String> started = new HashSet<>();

	private ProtobufSchemas(Map<String, String> references) {
		this.references = references;
	}

	static FileDescriptor descriptor(ResolvedSchema schema, String schemaName) {
		return schema.compiled(FileDescriptor.class, (source) -> {
			try {
				return new ProtobufSchemas(source.references()).build("default", source.text());
			}
			catch (DescriptorValidationException | RuntimeException ex) {
				throw broken(schemaName, ex);
			}
		});
	}

	/**
	 * Returns the full name of a schema's first message, without resolving its imports.
	 */
	static @Nullable String messageName(String text, @Nullable String chosen) {
		try {
			FileDescriptorProto file = parse(text);
			String name = (chosen != null) ? chosen
					: (file.getMessageTypeCount() > 0) ? file.getMessageType(0).getName() : null;
			String prefix = file.getPackage().isEmpty() ? "" : file.getPackage() + ".";
			return (name == null || name.startsWith(prefix)) ? name : prefix + name;
		}
		catch (IllegalArgumentException ex) {
			throw broken("the given schema", ex);
		}
	}

	/**
	 * Returns the schema to register for a file, with the imports that need registering.
	 */
	static PayloadWriter.GeneratedSchema generate(FileDescriptor file) {
		return generate(file, new HashMap<>());
	}

	private static PayloadWriter.GeneratedSchema generate(FileDescriptor file,
			Map<String, PayloadWriter.GeneratedSchema> done) {
		Map<String, PayloadWriter.GeneratedSchema> imports = new LinkedHashMap<>();
		for (FileDescriptor imported : file.getDependencies()) {
			if (!WellKnownFiles.includes(imported.getName())) {
				if (!done.containsKey(imported.getName())) {
					done.put(imported.getName(), generate(imported, done));
				}
				imports.put(imported.getName(), done.get(imported.getName()));
			}
		}
		String text = Objects.requireNonNullElseGet(SOURCES.get(file),
				() -> Base64.getEncoder().encodeToString(file.toProto().toByteArray()));
		return new PayloadWriter.GeneratedSchema(text, imports);
	}

	/** Tells whether a message has a name, with or without its package. */
	static boolean hasName(Descriptor message, String name) {
		return message.getFullName().equals(name)
				|| message.getFullName().equals(message.getFile().getPackage() + "." + name);
	}

	static Stream<Descriptor> withNested(List<Descriptor> messages) {
		return messages.stream()
			.flatMap((message) -> Stream.concat(Stream.of(message), withNested(message.getNestedTypes())));
	}

	private FileDescriptor build(String path, String text) throws DescriptorValidationException {
		FileDescriptorProto proto = parse(text).toBuilder().setName(path).build();
		FileDescriptor[] imports = new FileDescriptor[proto.getDependencyCount()];
		for (int i = 0; i < imports.length; i++) {
			imports[i] = imported(proto.getDependency(i));
		}
		FileDescriptor file = FileDescriptor.buildFrom(proto, imports);
		SOURCES.put(file, text);
		return file;
	}

	private FileDescriptor imported(String path) throws DescriptorValidationException {
		FileDescriptor known = WellKnownFiles.ofLibrary(path).orElse(this.built.get(path));
		if (known != null) {
			return known;
		}
		if (!this.started.add(path)) {
			throw new IllegalArgumentException(path + " imports itself");
		}
		String text = this.references.get(path);
		if (text == null && !WellKnownFiles.includes(path)) {
			throw new IllegalArgumentException("it imports " + path + ", and has no reference of that name");
		}
		FileDescriptor file = build(path, (text != null) ? text : WellKnownFiles.text(path));
		this.built.put(path, file);
		return file;
	}

	private static FileDescriptorProto parse(String text) {
		// Every declaration has one of these characters, and base64 has neither.
		if (text.contains(";") || text.contains("{")) {
			return ProtoParser.parse(text);
		}
		try {
			return FileDescriptorProto.parseFrom(Base64.getDecoder().decode(text.strip()));
		}
		catch (InvalidProtocolBufferException | IllegalArgumentException ex) {
			throw new IllegalArgumentException("it is neither a .proto file nor a descriptor in base64", ex);
		}
	}

	private static InvalidConfigurationException broken(String schemaName, Exception cause) {
		return new InvalidConfigurationException(
				("Cannot parse " + schemaName + " as Protobuf: " + cause.getMessage()).replaceAll("\\p{Cntrl}", " "));
	}

}
