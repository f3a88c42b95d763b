package dev.sluice.schema.protobuf;

import java.lang.reflect.Type;
import java.util.List;

import com.fasterxml.jackson.databind.JsonNode;
import org.jspecify.annotations.Nullable;

import dev.sluice.schema.RegistryClient;
import dev.sluice.schema.RegistryFormat;
import dev.sluice.schema.internal.JsonRows;
import dev.sluice.schema.internal.OptionalDependency;
import dev.sluice.schema.internal.PayloadReader;
import dev.sluice.schema.internal.PayloadWriter;
import dev.sluice.schema.internal.SerdeSettings;
import dev.sluice.serde.JsonMapping;

/**
 * Reads and writes rows of one type as Protobuf whose schema is in a registry.
 * <p>
 * Rows may be generated classes or {@code DynamicMessage}, and by default a serializer
 * registers their file and its imports. Any other row is plain JSON: {@link JsonNode}, a
 * map, {@code byte[]} that holds JSON, or a class that the mapper converts. It has no
 * schema, and by default is written with the subject's latest.
 *
 * @param <T> the type of the rows
 */
public final class ProtobufFormat<T> extends RegistryFormat<T, ProtobufFormat<T>> {

	private final Type type;

	private JsonMapping mapping = JsonMapping.standard();

	private List<Class<?>> types = List.of();

	private @Nullable String message;

	private ProtobufFormat(RegistryClient registry, Type type) {
		super(registry, "PROTOBUF");
		OptionalDependency.PROTOBUF.require();
		this.type = type;
	}

	public static <T> ProtobufFormat<T> of(RegistryClient registry, Class<T> type) {
		return ofType(registry, type);
	}

	/**
	 * Creates a format for a type that may be generic.
	 * @param <T> the type of the rows, which is not checked against {@code type}
	 * @param registry the registry
	 * @param type the type
	 * @return the format
	 */
	public static <T> ProtobufFormat<T> ofType(RegistryClient registry, Type type) {
		return new ProtobufFormat<>(registry, type);
	}

	/** Creates the format for a serde that a Kafka client's settings name. */
	static <T> ProtobufFormat<T> fromSettings(RegistryClient registry, SerdeSettings settings) {
		if (settings.writes()) {
			settings.refuse("reference.subject.name.strategy", "An import's subject is its path",
					"DefaultReferenceSubjectNameStrategy");
			settings.refuse("skip.known.types", "Well-known imports are never registered", "true");
			settings.refuse("reference.lookup.only", "Set auto.register.schemas to false", "false");
			return ofType(registry, Object.class);
		}
		List<Class<?>> types = settings.rowTypes("specific.protobuf.%s.type", "derive.type");
		ProtobufFormat<T> format = ofType(registry, (types.size() == 1) ? types.get(0) : Object.class);
		format.types = (types.size() == 1) ? List.of() : types;
		return format;
	}

	/**
	 * Replaces the default mapper, which converts rows that are not Protobuf messages.
	 * @param mapping the mapper
	 * @return this format
	 */
	public ProtobufFormat<T> mapping(JsonMapping mapping) {
		this.mapping = mapping;
		return this;
	}

	/**
	 * Lists the classes to read from a topic that holds several types. Each record is
	 * read as the class that has its message's name.
	 * @param types subtypes of the rows' type
	 * @return this format
	 */
	public ProtobufFormat<T> types(Class<?>... types) {
		this.types = List.of(types);
		return this;
	}

	/**
	 * Names the message that plain JSON is written as, in place of the schema's first. A
	 * reader takes any other message as a bad record.
	 * @param name the message's name, with or without its package
	 * @return this format
	 */
	public ProtobufFormat<T> message(String name) {
		this.message = name;
		return this;
	}

	@Override
	public ProtobufSerializer<T> serializer() {
		return new ProtobufSerializer<>(this);
	}

	@Override
	public ProtobufDeserializer<T> deserializer() {
		return new ProtobufDeserializer<>(this);
	}

	public ProtobufSerde<T> serde() {
		return new ProtobufSerde<>(serializer(), deserializer());
	}

	@Override
	protected ProtobufFormat<T> self() {
		return this;
	}

	@Override
	protected PayloadWriter<T> payloadWriter(boolean generatesSchemas) {
		return new ProtobufPayloadWriter<>(new JsonRows<>(this.type, this.mapping), this.message);
	}

	@Override
	protected PayloadReader<T> payloadReader() {
		return new ProtobufPayloadReader<>(this.type, this.types, this.mapping, this.message);
	}

}
