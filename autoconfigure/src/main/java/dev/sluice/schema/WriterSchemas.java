package dev.sluice.schema;

import java.lang.reflect.Modifier;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.util.Map;
import java.util.stream.Stream;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.schema.RegistryApi.UnknownSchemaException;
import dev.sluice.serde.JsonMapping;
import org.apache.kafka.common.config.ConfigException;
import org.apache.kafka.common.errors.InvalidConfigurationException;
import org.jspecify.annotations.Nullable;

/**
 * Decides which schema a topic's rows are written with.
 */
final class WriterSchemas {

	private final Type declared;

	private final Class<?> declaredClass;

	private final JsonMapping mapping;

	private final Choice choice;

	private final BoundedCache<Type, SchemaText> generated = new BoundedCache<>();

	WriterSchemas(Type declared, JsonMapping mapping, Choice choice) {
		this.declared = declared;
		this.declaredClass = raw(declared);
		this.mapping = mapping;
		this.choice = choice;
		if (Stream.of(choice.schema() != null, choice.id() != null, choice.latest()).filter((set) -> set).count() > 1) {
			throw new ConfigException(
					"A writer takes one of a schema, a schema id and the latest version, not several");
		}
		if (choice.validate()) {
			Library.VALIDATOR.require();
		}
		if (this.declaredClass != Object.class && generates(this.declaredClass)) {
			Library.GENERATOR.require();
		}
	}

	Binding bind(Subjects subjects, String topic, Class<?> rowClass) {
		Type described = described(subjects, rowClass);
		Class<?> named = raw(described);
		SchemaText own = generates(named) ? this.generated.get(described, this::generate) : this.choice.schema();
		String title = (own != null) ? own.tree().path("title").textValue()
				: (hasFields(named) ? named.getSimpleName() : null);
		String subject = subjects.of(topic, title)
			.orElseThrow(() -> new InvalidConfigurationException("The subject for topic '" + topic
					+ "' is named after the schema's title. Give a schema that has one, or rows of a class"));
		RegistryClient registry = subjects.registry();
		if (own != null && this.choice.validate()) {
			// Before it is registered, where a broken schema would stay.
			registry.validator(own);
		}
		RegisteredSchema schema = (own != null) ? publish(registry.api(), subject, own)
				: fetch(registry.api(), subject);
		if (!schema.isJson()) {
			throw new InvalidConfigurationException("Schema " + schema.id() + " of subject '" + subject + "' is "
					+ schema.type() + ", not JSON Schema");
		}
		if (this.choice.inHeader() && schema.guid() == null) {
			throw new InvalidConfigurationException("The schema registry gave no GUID for subject '" + subject
					+ "', so the schema id cannot go in a header. Write it as a prefix");
		}
		SchemaId id = new SchemaId(schema.id(), this.choice.inHeader() ? schema.guid() : null);
		return new Binding(topic, rowClass, id, id.bytes(),
				this.choice.validate() ? registry.validator(schema.text()) : null);
	}

	// An abstract type is one schema for all its kinds, unless each kind has a subject.
	private Type described(Subjects subjects, Class<?> rowClass) {
		boolean family = Modifier.isAbstract(this.declaredClass.getModifiers()) && !subjects.naming().usesTitles();
		if (family || this.declared instanceof ParameterizedType) {
			return this.declared;
		}
		return (rowClass.getSuperclass() != null && rowClass.getSuperclass().isEnum()) ? rowClass.getSuperclass()
				: rowClass;
	}

	private boolean generates(Class<?> type) {
		return this.choice.schema() == null && this.choice.id() == null && !this.choice.latest() && hasFields(type);
	}

	private static boolean hasFields(Class<?> type) {
		return type != byte[].class && !JsonNode.class.isAssignableFrom(type) && !Map.class.isAssignableFrom(type);
	}

	private SchemaText generate(Type type) {
		Library.GENERATOR.require();
		try {
			return ClassSchemas.generate(type, raw(type).getSimpleName(), this.mapping);
		}
		catch (RuntimeException | StackOverflowError ex) {
			throw new InvalidConfigurationException(
					"Cannot generate a schema from " + type.getTypeName() + ". Give the writer a schema", ex);
		}
	}

	private RegisteredSchema publish(RegistryApi api, String subject, SchemaText own) {
		if (this.choice.register()) {
			RegisteredSchema registered = api.register(subject, own, this.choice.normalize());
			if (registered.guid() != null || !this.choice.inHeader()) {
				return registered;
			}
		}
		return api.lookUp(subject, own, this.choice.normalize());
	}

	private RegisteredSchema fetch(RegistryApi api, String subject) {
		try {
			return (this.choice.id() != null) ? api.byId(this.choice.id(), subject) : api.latest(subject);
		}
		catch (UnknownSchemaException ex) {
			throw new InvalidConfigurationException(ex.getMessage() + ", which the writer is set to use");
		}
	}

	private static Class<?> raw(Type type) {
		if (type instanceof ParameterizedType generic) {
			return raw(generic.getRawType());
		}
		return (type instanceof Class<?> plain) ? plain : Object.class;
	}

	record Choice(@Nullable SchemaText schema, @Nullable Integer id, boolean latest, boolean register,
			boolean normalize, boolean inHeader, boolean validate) {

	}

	/** All that writing a row of one class to one topic takes. */
	record Binding(String topic, Class<?> rowClass, SchemaId id, byte[] idBytes, @Nullable RowValidator validator) {

	}

}
