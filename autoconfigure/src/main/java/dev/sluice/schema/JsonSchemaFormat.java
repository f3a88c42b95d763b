package dev.sluice.schema;

import java.lang.reflect.Type;
import java.util.List;
import java.util.function.Function;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.serde.Format;
import dev.sluice.serde.JsonCodec;
import dev.sluice.serde.JsonMapping;
import org.apache.kafka.common.config.ConfigException;
import org.jspecify.annotations.Nullable;

/**
 * Says how rows of one type meet a registry, and makes serdes for them. A serde is not
 * affected by later changes to its format. Give each Kafka client its own.
 * <p>
 * By default a writer registers the schema of the rows' class, and validates each row.
 * Rows that have no class to describe ({@link JsonNode}, a map, or {@code byte[]} that
 * holds JSON) are written with the subject's latest schema. A reader does not validate,
 * and then never calls the registry.
 *
 * @param <T> the type of the rows
 */
public final class JsonSchemaFormat<T> implements Format<T> {

	private final RegistryClient registry;

	private final Type type;

	private JsonMapping mapping = JsonMapping.standard();

	private Subjects.Naming naming = new Subjects.Naming(SubjectStrategy.ASSOCIATED, SubjectStrategy.TOPIC, null);

	private @Nullable SchemaText schema;

	private @Nullable Integer schemaId;

	private boolean useLatest;

	private boolean register = true;

	private boolean normalize;

	private boolean idInHeader;

	private boolean validateWrites = true;

	private boolean validateReads;

	private boolean keys;

	private JsonSchemaFormat(RegistryClient registry, Type type) {
		this.registry = registry;
		this.type = type;
	}

	public static <T> JsonSchemaFormat<T> of(RegistryClient registry, Class<T> type) {
		return ofType(registry, type);
	}

	/**
	 * Starts a format for a type that may be generic.
	 * @param <T> the type, which the caller vouches for
	 * @param registry the registry
	 * @param type the type
	 * @return the format
	 */
	public static <T> JsonSchemaFormat<T> ofType(RegistryClient registry, Type type) {
		return new JsonSchemaFormat<>(registry, type);
	}

	/**
	 * Replaces the default mapper. A generated schema describes what this one writes.
	 * @param mapping the mapper
	 * @return this format
	 */
	public JsonSchemaFormat<T> mapping(JsonMapping mapping) {
		this.mapping = mapping;
		return this;
	}

	/**
	 * Writes with this schema.
	 * @param json the schema
	 * @param references where in the registry its {@code $ref}s to other schemas point
	 * @return this format
	 */
	public JsonSchemaFormat<T> schema(String json, SchemaReference... references) {
		this.schema = SchemaText.compact(json, List.of(references));
		return this;
	}

	/**
	 * Writes with the schema that the registry has under an id, and registers nothing.
	 * @param id the id
	 * @return this format
	 */
	public JsonSchemaFormat<T> schemaId(int id) {
		this.schemaId = id;
		return this;
	}

	/**
	 * Writes with the subject's latest schema, as of the {@link RegistryClient}'s first
	 * use of the subject, and registers nothing.
	 * @param useLatest whether to
	 * @return this format
	 */
	public JsonSchemaFormat<T> useLatest(boolean useLatest) {
		this.useLatest = useLatest;
		return this;
	}

	/**
	 * Sets whether a given or generated schema is registered, or must be there already.
	 * @param register {@code true} by default
	 * @return this format
	 */
	public JsonSchemaFormat<T> register(boolean register) {
		this.register = register;
		return this;
	}

	/**
	 * Sets whether the registry normalizes a schema before it compares it with others.
	 * @param normalize {@code false} by default
	 * @return this format
	 */
	public JsonSchemaFormat<T> normalize(boolean normalize) {
		this.normalize = normalize;
		return this;
	}

	public JsonSchemaFormat<T> subjectStrategy(SubjectStrategy strategy) {
		if (strategy == SubjectStrategy.NONE) {
			throw new ConfigException("NONE is only a fallback, and cannot be the subject strategy");
		}
		this.naming = new Subjects.Naming(strategy, this.naming.fallback(), this.naming.clusterId());
		return this;
	}

	/**
	 * Names the subjects of topics that have no association.
	 * @param fallback {@link SubjectStrategy#TOPIC} by default
	 * @return this format
	 */
	public JsonSchemaFormat<T> subjectFallback(SubjectStrategy fallback) {
		if (fallback == SubjectStrategy.ASSOCIATED) {
			throw new ConfigException("ASSOCIATED cannot be its own fallback");
		}
		this.naming = new Subjects.Naming(this.naming.strategy(), fallback, this.naming.clusterId());
		return this;
	}

	/**
	 * Looks associations up under this id, whichever cluster the client is in.
	 * @param clusterId the id
	 * @return this format
	 */
	public JsonSchemaFormat<T> clusterId(String clusterId) {
		this.naming = new Subjects.Naming(this.naming.strategy(), this.naming.fallback(), clusterId);
		return this;
	}

	/**
	 * Writes plain JSON, with the schema's GUID in a header. Readers take both forms.
	 * @param idInHeader {@code false} by default: the id goes before the JSON
	 * @return this format
	 */
	public JsonSchemaFormat<T> idInHeader(boolean idInHeader) {
		this.idInHeader = idInHeader;
		return this;
	}

	public JsonSchemaFormat<T> validateWrites(boolean validate) {
		this.validateWrites = validate;
		return this;
	}

	/**
	 * Sets whether each row that is read is checked against the schema its record names.
	 * @param validate {@code false} by default
	 * @return this format
	 */
	public JsonSchemaFormat<T> validateReads(boolean validate) {
		this.validateReads = validate;
		return this;
	}

	/**
	 * Makes serdes for keys, where nothing calls their {@code configure} to tell them.
	 * @return this format
	 */
	public JsonSchemaFormat<T> forKeys() {
		this.keys = true;
		return this;
	}

	/**
	 * Makes a serializer, without calling the registry.
	 * @return a new serializer
	 * @throws ConfigException if the settings contradict each other, or need a library
	 * that is missing
	 */
	@Override
	public JsonSchemaSerializer<T> serializer() {
		return new JsonSchemaSerializer<>(writers());
	}

	@Override
	public JsonSchemaDeserializer<T> deserializer() {
		return new JsonSchemaDeserializer<>(readers());
	}

	public JsonSchemaSerde<T> serde() {
		return new JsonSchemaSerde<>(serializer(), deserializer());
	}

	PerClient.Factory<RecordWriter<T>> writers() {
		JsonCodec<T> codec = this.mapping.codecFor(this.type);
		WriterSchemas schemas = new WriterSchemas(this.type, this.mapping, new WriterSchemas.Choice(this.schema,
				this.schemaId, this.useLatest, this.register, this.normalize, this.idInHeader, this.validateWrites));
		return factory((subjects) -> new RecordWriter<>(codec, schemas, subjects));
	}

	PerClient.Factory<RecordReader<T>> readers() {
		boolean validate = this.validateReads;
		if (validate) {
			Library.VALIDATOR.require();
		}
		JsonCodec<T> codec = (this.type != byte[].class) ? this.mapping.codecFor(this.type) : null;
		return factory((subjects) -> new RecordReader<>(codec, validate, subjects));
	}

	private <W> PerClient.Factory<W> factory(Function<Subjects, W> create) {
		return new PerClient.Factory<>(this.registry, this.naming, this.keys, create);
	}

}
