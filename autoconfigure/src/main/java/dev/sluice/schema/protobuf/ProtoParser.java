package dev.sluice.schema.protobuf;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

import com.google.protobuf.DescriptorProtos.DescriptorProto;
import com.google.protobuf.DescriptorProtos.Edition;
import com.google.protobuf.DescriptorProtos.EnumDescriptorProto;
import com.google.protobuf.DescriptorProtos.FieldDescriptorProto;
import com.google.protobuf.DescriptorProtos.FileDescriptorProto;
import com.google.protobuf.Message;
import com.google.protobuf.TextFormat;

/**
 * Parses the text of a {@code .proto} file, for which protobuf-java has no parser. It
 * keeps what decides the encoding, and passes over services, extensions and other
 * options. The entry messages of maps come after the declared nested messages, as
 * registries count them.
 */
final class ProtoParser {

	private static final int MAX_NESTING = 32;

	private static final Set<String> SCALARS = Set.of("double", "float", "int32", "int64", "uint32", "uint64", "sint32",
			"sint64", "fixed32", "fixed64", "sfixed32", "sfixed64", "bool", "string", "bytes");

	private static final Set<String> ENCODING_OPTIONS = Set.of("packed", "map_entry", "allow_alias",
			"features.field_presence", "features.enum_type", "features.repeated_field_encoding",
			"features.utf8_validation", "features.message_encoding");

	private final ProtoTokens tokens;

	private final FileDescriptorProto.Builder file = FileDescriptorProto.newBuilder();

	private ProtoParser(String text) {
		this.tokens = new ProtoTokens(text);
	}

	/** Parses a file, or throws {@link IllegalArgumentException}. */
	static FileDescriptorProto parse(String text) {
		ProtoParser parser = new ProtoParser(text);
		while (parser.tokens.hasNext()) {
			parser.fileStatement();
		}
		return parser.file.build();
	}

	private void fileStatement() {
		switch (declarationKeyword()) {
			case ";" -> {
				// A statement may be empty, so the others leave their semicolon.
			}
			case "syntax" -> this.file.setSyntax(assignedString());
			case "edition" ->
				this.file.setSyntax("editions").setEdition(Edition.valueOf("EDITION_" + assignedString()));
			case "package" -> this.file.setPackage(this.tokens.textBefore(";"));
			case "import" -> importStatement();
			case "option" -> option(this.tokens.textBefore("="), this.file::getOptionsBuilder);
			case "message" -> messageBody(this.file.addMessageTypeBuilder().setName(this.tokens.next()), 1);
			case "enum" -> enumeration(this.file.addEnumTypeBuilder());
			case "service", "extend" -> skipBlock();
			default -> throw this.tokens.error("expected a declaration");
		}
	}

	private String declarationKeyword() {
		String keyword = this.tokens.next();
		boolean visibility = keyword.equals("export") || keyword.equals("local");
		return (visibility && (this.tokens.isAt("message") || this.tokens.isAt("enum"))) ? this.tokens.next() : keyword;
	}

	private void importStatement() {
		if (this.tokens.accept("option")) {
			this.tokens.nextString();
			return;
		}
		if (this.tokens.accept("public")) {
			this.file.addPublicDependency(this.file.getDependencyCount());
		}
		this.tokens.accept("weak");
		this.file.addDependency(this.tokens.nextString());
	}

	private void messageBody(DescriptorProto.Builder message, int depth) {
		if (depth > MAX_NESTING) {
			throw this.tokens.error("messages are nested more than " + MAX_NESTING + " levels deep");
		}
		List<DescriptorProto> mapEntries = new ArrayList<>();
		this.tokens.expect("{");
		while (!this.tokens.accept("}")) {
			String first = declarationKeyword();
			switch (first) {
				case ";" -> {
					// An empty statement.
				}
				case "message" -> messageBody(message.addNestedTypeBuilder().setName(this.tokens.next()), depth + 1);
				case "enum" -> enumeration(message.addEnumTypeBuilder());
				case "option" -> option(this.tokens.textBefore("="), message::getOptionsBuilder);
				case "oneof" -> oneof(message, depth);
				case "reserved", "extensions" -> this.tokens.textBefore(";");
				case "extend" -> skipBlock();
				case "map" -> mapEntries.add(mapField(message.addFieldBuilder()));
				default -> field(message, first, depth);
			}
		}
		message.addAllNestedType(mapEntries);
		for (FieldDescriptorProto.Builder field : message.getFieldBuilderList()) {
			if (field.getProto3Optional()) {
				field.setOneofIndex(message.getOneofDeclCount());
				message.addOneofDeclBuilder().setName("_" + field.getName());
			}
		}
	}

	private void oneof(DescriptorProto.Builder message, int depth) {
		int index = message.getOneofDeclCount();
		message.addOneofDeclBuilder().setName(this.tokens.next());
		this.tokens.expect("{");
		while (!this.tokens.accept("}")) {
			if (this.tokens.accept("option")) {
				this.tokens.textBefore(";");
			}
			else if (!this.tokens.accept(";")) {
				field(message, this.tokens.next(), depth).setOneofIndex(index);
			}
		}
	}

	private FieldDescriptorProto.Builder field(DescriptorProto.Builder message, String first, int depth) {
		FieldDescriptorProto.Builder field = message.addFieldBuilder()
			.setLabel(FieldDescriptorProto.Label.LABEL_OPTIONAL);
		String type = first;
		if (first.equals("optional") || first.equals("required") || first.equals("repeated")) {
			field.setLabel(FieldDescriptorProto.Label.valueOf("LABEL_" + first.toUpperCase(Locale.ROOT)));
			if (first.equals("optional") && this.file.getSyntax().equals("proto3")) {
				field.setProto3Optional(true);
			}
			type = this.tokens.next();
		}
		nameAndNumber(withType(field, type));
		if (type.equals("group")) {
			String name = field.getName();
			field.setType(FieldDescriptorProto.Type.TYPE_GROUP)
				.setTypeName(name)
				.setName(name.toLowerCase(Locale.ROOT));
			messageBody(message.addNestedTypeBuilder().setName(name), depth + 1);
		}
		else {
			this.tokens.expect(";");
		}
		return field;
	}

	private DescriptorProto mapField(FieldDescriptorProto.Builder field) {
		DescriptorProto.Builder entry = DescriptorProto.newBuilder();
		entry.getOptionsBuilder().setMapEntry(true);
		this.tokens.expect("<");
		withType(entry.addFieldBuilder().setName("key").setNumber(1), this.tokens.next());
		this.tokens.expect(",");
		withType(entry.addFieldBuilder().setName("value").setNumber(2), this.tokens.next());
		this.tokens.expect(">");
		entry.getFieldBuilderList().forEach((part) -> part.setLabel(FieldDescriptorProto.Label.LABEL_OPTIONAL));
		nameAndNumber(field);
		entry.setName(Stream.of(field.getName().split("_", -1))
			.filter((word) -> !word.isEmpty())
			.map((word) -> Character.toUpperCase(word.charAt(0)) + word.substring(1))
			.collect(Collectors.joining("", "", "Entry")));
		field.setLabel(FieldDescriptorProto.Label.LABEL_REPEATED).setTypeName(entry.getName());
		return entry.build();
	}

	// Building the descriptor finds out whether a name is that of a message or an enum.
	private static FieldDescriptorProto.Builder withType(FieldDescriptorProto.Builder field, String type) {
		return SCALARS.contains(type)
				? field.setType(FieldDescriptorProto.Type.valueOf("TYPE_" + type.toUpperCase(Locale.ROOT)))
				: field.setTypeName(type);
	}

	private void nameAndNumber(FieldDescriptorProto.Builder field) {
		field.setName(this.tokens.next());
		this.tokens.expect("=");
		field.setNumber(this.tokens.nextInt());
		if (this.tokens.accept("[")) {
			do {
				String name = this.tokens.textBefore("=");
				switch (name) {
					case "json_name" -> field.setJsonName(assignedString());
					case "default" -> field.setDefaultValue(defaultValue(field));
					default -> option(name, field::getOptionsBuilder);
				}
			}
			while (this.tokens.accept(","));
			this.tokens.expect("]");
		}
	}

	private String defaultValue(FieldDescriptorProto.Builder field) {
		this.tokens.expect("=");
		return switch (field.getType()) {
			case TYPE_STRING -> this.tokens.nextString();
			case TYPE_BYTES -> this.tokens.nextEscapedString();
			default -> this.tokens.textBefore(",", "]");
		};
	}

	private void enumeration(EnumDescriptorProto.Builder type) {
		type.setName(this.tokens.next());
		this.tokens.expect("{");
		while (!this.tokens.accept("}")) {
			String first = this.tokens.next();
			if (this.tokens.accept("=")) {
				type.addValueBuilder().setName(first).setNumber(this.tokens.nextInt());
			}
			else if (first.equals("option")) {
				option(this.tokens.textBefore("="), type::getOptionsBuilder);
			}
			if (!first.equals(";")) {
				this.tokens.textBefore(";");
			}
		}
	}

	private void option(String name, Supplier<Message.Builder> options) {
		this.tokens.expect("=");
		String value = this.tokens.textBefore(";", ",", "]");
		if (ENCODING_OPTIONS.contains(name) || name.equals("features")) {
			try {
				TextFormat.merge(name.contains(".") ? name.replace(".", "{") + ":" + value + "}" : name + ":" + value,
						options.get());
			}
			catch (TextFormat.ParseException ex) {
				throw this.tokens.error("the option " + name + " is invalid");
			}
		}
	}

	private String assignedString() {
		this.tokens.expect("=");
		return this.tokens.nextString();
	}

	private void skipBlock() {
		this.tokens.textBefore("{");
		this.tokens.expect("{");
		this.tokens.textBefore("}");
		this.tokens.expect("}");
	}

}
