package dev.sluice.schema.protobuf;

import java.io.IOException;
import java.lang.annotation.Target;
import java.lang.reflect.Type;
import java.nio.ByteBuffer;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.stream.Collectors;

import com.google.protobuf.Descriptors.Descriptor;
import com.google.protobuf.DynamicMessage;
import com.google.protobuf.Message;
import org.apache.kafka.common.config.ConfigException;
import org.jspecify.annotations.Nullable;

import dev.sluice.schema.internal.JsonRows;
import dev.sluice.schema.internal.MismatchException;
import dev.sluice.schema.internal.PayloadReader;
import dev.sluice.schema.internal.ResolvedSchema;
import dev.sluice.schema.internal.RowTypes;
import dev.sluice.serde.JsonMapping;

/**
 * Chooses how each message of a writer's schema becomes a row of the configured type.
 *
 * @param <T> the type of the rows
 */
final class ProtobufPayloadReader<T> implements PayloadReader<T> {

	private final List<Target> targets;

	ProtobufPayloadReader(Type type, List<Class<?>> listed, JsonMapping mapping, @Nullable String message) {
		Class<?> raw = RowTypes.raw(type);
		Predicate<Descriptor> chosen = (each) -> message == null || ProtobufSchemas.hasName(each, message);
		List<Class<?>> classes = RowTypes.concreteClasses(raw, listed);
		if (listed.isEmpty() && raw.isAssignableFrom(DynamicMessage.class)) {
			this.targets = List.of(new Target(String.valueOf(message), chosen,
					(each) -> DynamicMessage.getDefaultInstance(each).getParserForType()::parseFrom));
		}
		else if (type == byte[].class || JsonRows.isTree(raw)
				|| (message != null && classes.equals(List.of(raw)) && !Message.class.isAssignableFrom(raw))) {
			this.targets = List.of(asJson(String.valueOf(message), chosen, type, mapping));
		}
		else if (classes.isEmpty()) {
			throw new ConfigException(raw.getName() + " is abstract, so list the classes to read in types");
		}
		else {
			this.targets = classes.stream().map((each) -> asClass(each, (each == raw) ? type : each, mapping)).toList();
		}
	}

	private static Target asClass(Class<?> raw, Type type, JsonMapping mapping) {
		if (!Message.class.isAssignableFrom(raw)) {
			return asJson(raw.getSimpleName(), (message) -> message.getName().equals(raw.getSimpleName()), type,
					mapping);
		}
		try {
			Message prototype = (Message) raw.getMethod("getDefaultInstance").invoke(null);
			String name = prototype.getDescriptorForType().getFullName();
			return new Target(name, (message) -> message.getFullName().equals(name),
					(message) -> prototype.getParserForType()::parseFrom);
		}
		catch (ReflectiveOperationException ex) {
			throw new ConfigException(raw.getName() + " is not a usable generated class: "
					+ Objects.requireNonNullElse(ex.getCause(), ex));
		}
	}

	private static Target asJson(String name, Predicate<Descriptor> accepts, Type type, JsonMapping mapping) {
		JsonRows<?> json = new JsonRows<>(type, mapping);
		return new Target(name, accepts, (message) -> {
			MessageLayout layout = MessageLayout.of(message);
			return (data, offset, length) -> json
				.fromTree(MessageToJson.convert(layout, MessageParser.parse(layout, data, offset, length)));
		});
	}

	@Override
	public @Nullable Decoder<T> decoderWithoutSchema() {
		return null;
	}

	@Override
	public Decoder<T> decoder(ResolvedSchema schema, String schemaName) {
		return new FileDecoder(ProtobufSchemas.descriptor(schema, schemaName).getMessageTypes(), schemaName);
	}

	// Most bytes parse as any message without an error, so only the name shows a wrong
	// type.
	private MessageReader readerOf(Descriptor message) {
		Target target = this.targets.stream()
			.filter((each) -> each.accepts().test(message))
			.findFirst()
			.orElseThrow(() -> new MismatchException("is " + message.getFullName() + ", not "
					+ this.targets.stream().map(Target::name).collect(Collectors.joining(" or "))));
		return target.readers().apply(message);
	}

	/** One kind of row, with the messages that are read as it. */
	private record Target(String name, Predicate<Descriptor> accepts, Function<Descriptor, MessageReader> readers) {
	}

	private interface MessageReader {

		@Nullable Object read(byte[] data, int offset, int length) throws IOException;

	}

	private final class FileDecoder implements Decoder<T> {

		private final List<Descriptor> messages;

		private final String schemaName;

		private final Map<Descriptor, MessageReader> readers = new ConcurrentHashMap<>();

		private final Function<Descriptor, MessageReader> createReader = ProtobufPayloadReader.this::readerOf;

		FileDecoder(List<Descriptor> messages, String schemaName) {
			this.messages = messages;
			this.schemaName = schemaName;
		}

		@Override
		public @Nullable T decode(byte[] data, int offset, int length) {
			ByteBuffer payload = ByteBuffer.wrap(data, offset, length);
			return decode(payload, payload);
		}

		@Override
		public @Nullable T decodeWithHeader(byte[] header, int idLength, byte[] data, int offset, int length) {
			return decode(ByteBuffer.wrap(header).position(idLength), ByteBuffer.wrap(data, offset, length));
		}

		@SuppressWarnings("unchecked") // Each target gives rows of the type.
		private @Nullable T decode(ByteBuffer indexes, ByteBuffer payload) {
			try {
				MessageReader reader = this.readers.computeIfAbsent(MessageIndexes.read(indexes, this.messages),
						this.createReader);
				return (T) reader.read(payload.array(), payload.arrayOffset() + payload.position(),
						payload.remaining());
			}
			catch (MismatchException ex) {
				throw ex.whenReading(this.schemaName);
			}
			catch (IOException ex) {
				// The exception holds the part of the message that was parsed, so it is
				// not the cause.
				throw new MismatchException(String.valueOf(ex.getMessage())).whenReading(this.schemaName);
			}
		}

	}

}
