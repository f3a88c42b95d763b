package dev.sluice.schema.protobuf;

import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.function.Supplier;

import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.Descriptors.FieldDescriptor;
import com.google.protobuf.Descriptors.FileDescriptor;
import com.google.protobuf.DynamicMessage;
import com.google.protobuf.Message;
import org.apache.kafka.common.errors.InvalidConfigurationException;
import org.jspecify.annotations.Nullable;

import dev.sluice.schema.internal.JsonRows;
import dev.sluice.schema.internal.MismatchException;
import dev.sluice.schema.internal.PayloadWriter;
import dev.sluice.schema.internal.ResolvedSchema;

/**
 * Finds the message of a schema that each kind of row is written as, and encodes the row.
 *
 * @param <T> the type of the rows
 */
final class ProtobufPayloadWriter<T> implements PayloadWriter<T> {

	private final JsonRows<T> json;

	private final @Nullable String message;

	ProtobufPayloadWriter(JsonRows<T> json, @Nullable String message) {
		this.json = json;
		this.message = message;
	}

	@Override
	public Object typeOf(T row) {
		return (row instanceof DynamicMessage dynamic) ? dynamic.getDescriptorForType() : row.getClass();
	}

	@Override
	public @Nullable GeneratedSchema generateSchema(T row, boolean subjectPerClass) {
		return (row instanceof Message own) ? ProtobufSchemas.generate(own.getDescriptorForType().getFile()) : null;
	}

	@Override
	public @Nullable String recordName(@Nullable String schema, T row) {
		if (row instanceof Message own) {
			return own.getDescriptorForType().getFullName();
		}
		return (schema != null) ? ProtobufSchemas.messageName(schema, this.message) : this.message;
	}

	@Override
	public boolean needsStoredSchema() {
		return true;
	}

	@Override
	public Encoder<T> encoder(Supplier<ResolvedSchema> schema, String schemaName, T first) {
		FileDescriptor file = ProtobufSchemas.descriptor(schema.get(), schemaName);
		if (first instanceof Message own) {
			Descriptor ownType = own.getDescriptorForType();
			Descriptor type = find(file, ownType.getFullName(), schemaName);
			requireFields(ownType, type, schemaName, new HashSet<>());
			return new Encoder<>(MessageIndexes.of(type), (row) -> encode((Message) row, schemaName));
		}
		Descriptor type = (this.message != null) ? find(file, this.message, schemaName)
				: defaultMessage(file, first, schemaName);
		MessageLayout layout = MessageLayout.of(type);
		return new Encoder<>(MessageIndexes.of(type), (row) -> {
			try {
				return JsonToMessage.encode(this.json.toTree(row), layout);
			}
			catch (MismatchException ex) {
				throw ex.whenWriting(schemaName);
			}
		});
	}

	private static byte[] encode(Message row, String schemaName) {
		if (!row.isInitialized()) {
			throw new MismatchException("a required field is not set").whenWriting(schemaName);
		}
		return row.toByteArray();
	}

	private static Descriptor defaultMessage(FileDescriptor file, Object row, String schemaName) {
		List<Descriptor> messages = file.getMessageTypes();
		return messages.stream()
			.filter((each) -> !JsonRows.isTree(row.getClass()) && each.getName().equals(row.getClass().getSimpleName()))
			.findFirst()
			.or(() -> messages.stream().findFirst())
			.orElseThrow(
					() -> new InvalidConfigurationException("Cannot write with " + schemaName + ": it has no message"));
	}

	private static Descriptor find(FileDescriptor file, String name, String schemaName) {
		return ProtobufSchemas.withNested(file.getMessageTypes())
			.filter((each) -> ProtobufSchemas.hasName(each, name))
			.findFirst()
			.orElseThrow(() -> new InvalidConfigurationException(
					"Cannot write with " + schemaName + ": it has no message " + name));
	}

	// A reader that goes by the schema would drop or misread a field that is not in it.
	private static void requireFields(Descriptor own, Descriptor registered, String schemaName, Set<Descriptor> seen) {
		if (!seen.add(own)) {
			return;
		}
		for (FieldDescriptor field : own.getFields()) {
			FieldDescriptor other = registered.findFieldByNumber(field.getNumber());
			if (other == null || other.getType() != field.getType() || other.isRepeated() != field.isRepeated()) {
				throw new InvalidConfigurationException(
						"Cannot write with " + schemaName + ": it lacks the field " + field.getFullName()
								+ ", or gives it another type. Register the schema that the class was generated from");
			}
			if (field.getJavaType() == FieldDescriptor.JavaType.MESSAGE
					&& !WellKnownFiles.includes(field.getMessageType().getFile().getName())) {
				requireFields(field.getMessageType(), other.getMessageType(), schemaName, seen);
			}
		}
	}

}
