package dev.sluice.schema;

import java.util.List;
import java.util.Set;
import java.util.function.Function;

import dev.sluice.schema.internal.PayloadReader;
import dev.sluice.schema.internal.PayloadWriter;
import dev.sluice.serde.Format;
import org.apache.kafka.common.config.ConfigException;
import org.jspecify.annotations.Nullable;

/**
 * The options that every Schema Registry format has, whatever its schema language. A
 * serializer or deserializer is not affected by later changes to its format. Give each
 * Kafka client its own.
 *
 * @param <T> the type of the rows
 * @param <F> the subclass
 */
public abstract class RegistryFormat<T, F extends RegistryFormat<T, F>> implements Format<T> {

	private final RegistryClient registry;

	private final String schemaType;

	private SubjectResolver.Naming naming = new SubjectResolver.Naming(SubjectStrategy.ASSOCIATED,
			SubjectStrategy.TOPIC, null);

	private @Nullable SchemaText schema;

	private @Nullable Integer schemaId;

	private boolean useLatest;

	private boolean register = true;

	private boolean normalize;

	private boolean idInHeader;

	private Set<String> ignoredRules = Set.of();

	private boolean keys;

	/**
	 * Creates a format with the default options.
	 * @param registry the registry
	 * @param schemaType the registry's name for the schema language
	 */
	protected RegistryFormat(RegistryClient registry, String schemaType) {
		this.registry = registry;
		this.schemaType = schemaType;
	}

	/**
	 * Writes with this schema.
	 * @param text the schema
	 * @param references where the registry holds the other schemas that it refers to
	 * @return this format
	 */
	public F schema(String text, SchemaReference... references) {
		this.schema = new SchemaText(this.schemaType, text, List.of(references));
		return self();
	}

	/**
	 * Writes with the schema that the registry has under an id, and registers nothing.
	 * @param id the id
	 * @return this format
	 */
	public F schemaId(int id) {
		this.schemaId = id;
		return self();
	}

	/**
	 * Writes with the subject's latest schema, as of the {@link RegistryClient}'s first
	 * use of the subject, and registers nothing.
	 * @param useLatest {@code false} by default
	 * @return this format
	 */
	public F useLatest(boolean useLatest) {
		this.useLatest = useLatest;
		return self();
	}

	/**
	 * Sets whether a given or generated schema is registered, or must be there already.
	 * @param register {@code true} by default
	 * @return this format
	 */
	public F register(boolean register) {
		this.register = register;
		return self();
	}

	/**
	 * Sets whether the registry normalizes a schema before it compares it with others.
	 * @param normalize {@code false} by default
	 * @return this format
	 */
	public F normalize(boolean normalize) {
		this.normalize = normalize;
		return self();
	}

	public F subjectStrategy(SubjectStrategy strategy) {
		if (strategy == SubjectStrategy.NONE) {
			throw new ConfigException("NONE is only a fallback, and cannot be the subject strategy");
		}
		this.naming = new SubjectResolver.Naming(strategy, this.naming.fallback(), this.naming.clusterId());
		return self();
	}

	/**
	 * Names the subjects of topics that have no association.
	 * @param fallback {@link SubjectStrategy#TOPIC} by default
	 * @return this format
	 */
	public F subjectFallback(SubjectStrategy fallback) {
		if (fallback == SubjectStrategy.ASSOCIATED) {
			throw new ConfigException("ASSOCIATED cannot be its own fallback");
		}
		this.naming = new SubjectResolver.Naming(this.naming.strategy(), fallback, this.naming.clusterId());
		return self();
	}

	/**
	 * Looks associations up under this id, whichever cluster the client is in.
	 * @param clusterId the id
	 * @return this format
	 */
	public F clusterId(String clusterId) {
		this.naming = new SubjectResolver.Naming(this.naming.strategy(), this.naming.fallback(), clusterId);
		return self();
	}

	/**
	 * Writes the payload alone, with the schema's GUID in a header. Readers take both
	 * forms.
	 * @param idInHeader {@code false} by default: the id goes before the payload
	 * @return this format
	 */
	public F idInHeader(boolean idInHeader) {
		this.idInHeader = idInHeader;
		return self();
	}

	/**
	 * Allows reading and writing without these data contract rules. Sluice runs no rules,
	 * and refuses a schema that has any other enabled one.
	 * @param names the rules' names
	 * @return this format
	 */
	public F ignoreRules(String... names) {
		this.ignoredRules = Set.copyOf(List.of(names));
		return self();
	}

	/**
	 * Creates serdes for keys. It is needed where nothing calls their {@code configure}.
	 * @return this format
	 */
	public F forKeys() {
		this.keys = true;
		return self();
	}

	protected abstract F self();

	/**
	 * Creates the part of a serializer that depends on the schema language.
	 * @param generatesSchemas whether no option names the schema to write with
	 * @return the payload writer
	 */
	protected abstract PayloadWriter<T> payloadWriter(boolean generatesSchemas);

	protected abstract PayloadReader<T> payloadReader();

	PerClientState.Factory<RecordWriter<T>> writers() {
		WriterSchemaResolver.Settings settings = new WriterSchemaResolver.Settings(this.schema, this.schemaId,
				this.useLatest, this.register, this.normalize, this.idInHeader, this.ignoredRules);
		WriterSchemaResolver<T> schemas = new WriterSchemaResolver<>(this.schemaType,
				payloadWriter(settings.generatesSchemas()), settings);
		return factory((subjects) -> new RecordWriter<>(schemas, subjects));
	}

	PerClientState.Factory<RecordReader<T>> readers() {
		PayloadReader<T> payloads = payloadReader();
		Set<String> ignored = this.ignoredRules;
		return factory((subjects) -> new RecordReader<>(this.schemaType, payloads, ignored, subjects));
	}

	private <W> PerClientState.Factory<W> factory(Function<SubjectResolver, W> create) {
		return new PerClientState.Factory<>(this.registry, this.naming, this.keys, create);
	}

}
