package dev.sluice.schema.avro;

import java.lang.reflect.Type;
import java.util.List;

import com.fasterxml.jackson.databind.JsonNode;
import org.apache.kafka.common.config.ConfigException;

import dev.sluice.schema.RegistryClient;
import dev.sluice.schema.RegistryFormat;
import dev.sluice.schema.internal.OptionalDependency;
import dev.sluice.schema.internal.PayloadReader;
import dev.sluice.schema.internal.PayloadWriter;
import dev.sluice.schema.internal.SerdeSettings;
import dev.sluice.serde.JsonMapping;

/**
 * Reads and writes rows of one type as Avro whose schema is in a registry.
 * <p>
 * Rows may be generated classes, {@code GenericRecord}, plain Java records, single values
 * such as {@code String}, or plain JSON: {@link JsonNode}, a map, or {@code byte[]} that
 * holds JSON. By default a serializer registers the schema of the row or of its class.
 * Plain JSON has none, and is written with the subject's latest schema.
 *
 * @param <T> the type of the rows
 */
public final class AvroFormat<T> extends RegistryFormat<T, AvroFormat<T>> {

	private final Type type;

	private JsonMapping mapping = JsonMapping.standard();

	private List<Class<?>> types = List.of();

	private boolean logicalTypes;

	private AvroFormat(RegistryClient registry, Type type) {
		super(registry, "AVRO");
		OptionalDependency.AVRO.require();
		this.type = type;
	}

	public static <T> AvroFormat<T> of(RegistryClient registry, Class<T> type) {
		return ofType(registry, type);
	}

	/**
	 * Creates a format for a type that may be generic.
	 * @param <T> the type of the rows, which is not checked against {@code type}
	 * @param registry the registry
	 * @param type the type
	 * @return the format
	 */
	public static <T> AvroFormat<T> ofType(RegistryClient registry, Type type) {
		return new AvroFormat<>(registry, type);
	}

	/** Creates the format for a serde that a Kafka client's settings name. */
	static <T> AvroFormat<T> fromSettings(RegistryClient registry, SerdeSettings settings) {
		settings.refuse("schema.reflection", "Use a generated class or a Java record", "false");
		if (settings.writes()) {
			AvroFormat<T> format = ofType(registry, Object.class);
			settings.text("avro." + settings.part() + ".schema").ifPresent(format::schema);
			settings.refuse("avro.remove.java.properties", "They are always removed", "true");
			return format;
		}
		List<Class<?>> types = settings.rowTypes("specific.avro.%s.type", "specific.avro.reader");
		AvroFormat<T> format = ofType(registry, (types.size() == 1) ? types.get(0) : Object.class);
		format.types = (types.size() == 1) ? List.of() : types;
		settings.flag("avro.use.logical.type.converters").ifPresent(format::logicalTypes);
		return format;
	}

	/**
	 * Replaces the default mapper, which converts rows that are maps.
	 * @param mapping the mapper
	 * @return this format
	 */
	public AvroFormat<T> mapping(JsonMapping mapping) {
		this.mapping = mapping;
		return this;
	}

	/**
	 * Lists the classes to read from a topic that holds several types. Each record is
	 * read as the class that has its name. A sealed type needs no list.
	 * @param types generated classes or Java records that are subtypes of the rows' type
	 * @return this format
	 */
	public AvroFormat<T> types(Class<?>... types) {
		this.types = List.of(types);
		return this;
	}

	/**
	 * Sets whether a {@code GenericRecord} that is read holds {@code BigDecimal},
	 * {@code Instant} and the like, or the bytes and numbers that encode them.
	 * @param logicalTypes {@code false} by default, as in Avro
	 * @return this format
	 */
	public AvroFormat<T> logicalTypes(boolean logicalTypes) {
		this.logicalTypes = logicalTypes;
		return this;
	}

	/**
	 * Creates a serializer, without calling the registry.
	 * @return a new serializer
	 * @throws ConfigException if the options contradict each other, or Avro cannot hold
	 * the rows' class
	 */
	@Override
	public AvroSerializer<T> serializer() {
		return new AvroSerializer<>(this);
	}

	@Override
	public AvroDeserializer<T> deserializer() {
		return new AvroDeserializer<>(this);
	}

	public AvroSerde<T> serde() {
		return new AvroSerde<>(serializer(), deserializer());
	}

	@Override
	protected AvroFormat<T> self() {
		return this;
	}

	@Override
	protected PayloadWriter<T> payloadWriter(boolean generatesSchemas) {
		return new AvroPayloadWriter<>(this.type, this.mapping, generatesSchemas);
	}

	@Override
	protected PayloadReader<T> payloadReader() {
		return new AvroPayloadReader<>(this.type, this.types, this.mapping, this.logicalTypes);
	}

}
