package dev.sluice.schema;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Function;
import java.util.stream.Stream;

import dev.sluice.schema.RegistryApi.UnknownSchemaException;
import dev.sluice.schema.internal.PayloadWriter;
import dev.sluice.schema.internal.PayloadWriter.Encoder;
import dev.sluice.schema.internal.PayloadWriter.GeneratedSchema;
import org.apache.kafka.common.config.ConfigException;
import org.apache.kafka.common.errors.InvalidConfigurationException;
import org.jspecify.annotations.Nullable;

/**
 * Finds or registers the schema that a topic's rows are written with.
 *
 * @param <T> the type of the rows
 */
final class WriterSchemaResolver<T> {

	private final String schemaType;

	private final PayloadWriter<T> payloads;

	private final Settings settings;

	WriterSchemaResolver(String schemaType, PayloadWriter<T> payloads, Settings settings) {
		this.schemaType = schemaType;
		this.payloads = payloads;
		this.settings = settings;
	}

	Object typeOf(T row) {
		return this.payloads.typeOf(row);
	}

	Binding<T> bind(SubjectResolver subjects, String topic, T row) {
		RegistryApi api = subjects.registry().api();
		GeneratedSchema generated = this.settings.generatesSchemas()
				? this.payloads.generateSchema(row, subjects.naming().usesRecordNames()) : null;
		SchemaText given = this.settings.schema();
		String text = (generated != null) ? generated.text() : (given != null) ? given.text() : null;
		String subject = subjects.of(topic, this.payloads.recordName(text, row))
			.orElseThrow(() -> new InvalidConfigurationException("The subject for topic '" + topic
					+ "' is named after the schema's title or record name. Give a schema that has one, or rows of a class"));
		SchemaText own = (generated != null) ? publishImports(api, generated, subject, new HashMap<>()) : given;
		if (own != null) {
			// Compiling it first keeps a broken schema out of the registry.
			encoder(api, own.inContextOf(subject), "the given schema", row);
		}
		if (own != null || this.settings.id() != null) {
			// Another version of the subject must not be a way around its encryption.
			api.latestRules(subject)
				.refuseForWriting("the latest schema of subject '" + subject + "'", this.settings.ignoredRules());
		}
		RegisteredSchema registered = (own != null) ? publish(api, subject, own) : fetch(api, subject);
		check(registered, subject);
		SchemaId id = new SchemaId(registered.id(), this.settings.inHeader() ? registered.guid() : null);
		SchemaText schema = (own != null && this.payloads.needsStoredSchema())
				? api.justRegistered(registered.id(), subject).schema() : registered.schema();
		Encoder<T> encoder = encoder(api, schema.inContextOf(subject), id.toString(), row);
		return new Binding<>(topic, typeOf(row), id, id.bytes(encoder.idSuffix()), encoder.payload());
	}

	/**
	 * Publishes what a schema imports, depth first, and returns it with its references.
	 */
	private SchemaText publishImports(RegistryApi api, GeneratedSchema schema, String subject,
			Map<String, SchemaReference> published) {
		List<SchemaReference> references = new ArrayList<>();
		schema.imports().forEach((name, imported) -> {
			if (!published.containsKey(name)) {
				SchemaText text = publishImports(api, imported, subject, published);
				String qualified = SchemaText.contextOf(subject) + name;
				if (this.settings.register()) {
					api.register(qualified, text, this.settings.normalize());
				}
				int version = api.lookUp(qualified, text, this.settings.normalize()).version();
				published.put(name, new SchemaReference(name, name, version));
			}
			references.add(published.get(name));
		});
		return new SchemaText(this.schemaType, schema.text(), List.copyOf(references));
	}

	private Encoder<T> encoder(RegistryApi api, SchemaText schema, String name, T row) {
		return this.payloads.encoder(() -> api.resolve(schema), name, row);
	}

	private RegisteredSchema publish(RegistryApi api, String subject, SchemaText own) {
		if (this.settings.register()) {
			RegisteredSchema registered = api.register(subject, own, this.settings.normalize());
			if (registered.guid() != null || !this.settings.inHeader()) {
				return registered;
			}
		}
		return api.lookUp(subject, own, this.settings.normalize());
	}

	private RegisteredSchema fetch(RegistryApi api, String subject) {
		try {
			return (this.settings.id() != null) ? api.byId(this.settings.id(), subject) : api.latest(subject);
		}
		catch (UnknownSchemaException ex) {
			throw new InvalidConfigurationException(ex.getMessage() + ", which the writer is set to use");
		}
	}

	private void check(RegisteredSchema registered, String subject) {
		String name = "schema " + registered.id() + " of subject '" + subject + "'";
		if (!registered.schema().type().equals(this.schemaType)) {
			throw new InvalidConfigurationException("Cannot write with " + name + ": its type is "
					+ registered.schema().type() + ", not " + this.schemaType + registered.schema().formatAdvice());
		}
		registered.rules().refuseForWriting(name, this.settings.ignoredRules());
		if (this.settings.inHeader() && registered.guid() == null) {
			throw new InvalidConfigurationException("The schema registry gave no GUID for subject '" + subject
					+ "', so the schema id cannot go in a header. Write it as a prefix");
		}
	}

	/** The options of {@link RegistryFormat} that choose the schema to write with. */
	record Settings(@Nullable SchemaText schema, @Nullable Integer id, boolean latest, boolean register,
			boolean normalize, boolean inHeader, Set<String> ignoredRules) {

		Settings {
			if (Stream.of(schema != null, id != null, latest).filter((set) -> set).count() > 1) {
				throw new ConfigException(
						"A writer takes one of a schema, a schema id and the latest version, not several");
			}
		}

		boolean generatesSchemas() {
			return this.schema == null && this.id == null && !this.latest;
		}

	}

	/** The schema id and the encoder for rows of one type in one topic. */
	record Binding<T>(String topic, Object rowType, SchemaId id, byte[] idBytes, Function<T, byte[]> encoder) {
	}

}
