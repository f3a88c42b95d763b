package dev.sluice.schema.json;

import java.lang.reflect.Modifier;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.util.Map;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;

import com.fasterxml.jackson.databind.JsonNode;
import dev.sluice.schema.internal.BoundedCache;
import dev.sluice.schema.internal.PayloadWriter;
import dev.sluice.schema.internal.ResolvedSchema;
import dev.sluice.serde.JsonCodec;
import dev.sluice.serde.JsonException;
import dev.sluice.serde.JsonMapping;
import org.apache.kafka.common.errors.InvalidConfigurationException;
import org.apache.kafka.common.errors.SerializationException;
import org.jspecify.annotations.Nullable;

/**
 * Writes rows as JSON, validates them, and generates schemas from their classes.
 *
 * @param <T> the type of the rows; a {@code byte[]} is JSON already
 */
public final class JsonPayloadWriter<T> implements PayloadWriter<T> {

	private final Type declaredType;

	private final JsonMapping mapping;

	private final JsonCodec<T> codec;

	private final boolean validate;

	private final BoundedCache<Type, String> generatedSchemas = new BoundedCache<>();

	public JsonPayloadWriter(Type declaredType, JsonMapping mapping, boolean validate, boolean generatesSchemas) {
		this.declaredType = declaredType;
		this.mapping = mapping;
		this.codec = mapping.codecFor(declaredType);
		this.validate = validate;
		if (validate) {
			OptionalDependency.VALIDATOR.require();
		}
		if (generatesSchemas && raw(declaredType) != Object.class && hasFields(raw(declaredType))) {
			OptionalDependency.GENERATOR.require();
		}
	}

	@Override
	public @Nullable String generateSchema(Class<?> rowClass, boolean subjectPerClass) {
		Type type = describedType(rowClass, subjectPerClass);
		return hasFields(raw(type)) ? this.generatedSchemas.get(type, this::generate) : null;
	}

	@Override
	public @Nullable String recordName(@Nullable String schema, Class<?> rowClass) {
		if (schema != null) {
			return JsonSchemaText.parseSchema(schema).path("title").textValue();
		}
		Class<?> named = raw(describedType(rowClass, true));
		return hasFields(named) ? named.getSimpleName() : null;
	}

	@Override
	public Function<T, byte[]> encoder(Supplier<ResolvedSchema> schema, String schemaName, Class<?> rowClass) {
		RowValidator validator = this.validate ? RowValidator.of(schema.get()) : null;
		Predicate<String> isProperty = (name) -> hasFields(rowClass)
				&& this.mapping.shapeOf(rowClass).properties().stream().anyMatch((each) -> each.name().equals(name));
		return (row) -> {
			try {
				byte[] json = (row instanceof byte[] raw) ? raw : this.codec.write(row);
				if (validator != null) {
					validator.check(JsonSchemaText.parse(json, 0, json.length), schemaName, isProperty);
				}
				return json;
			}
			catch (JsonException ex) {
				throw new SerializationException(ex.getMessage(), ex);
			}
		};
	}

	// The subclasses of an abstract type share its schema, unless each
	// has its own subject.
	private Type describedType(Class<?> rowClass, boolean subjectPerClass) {
		boolean shared = Modifier.isAbstract(raw(this.declaredType).getModifiers()) && !subjectPerClass;
		if (shared || this.declaredType instanceof ParameterizedType) {
			return this.declaredType;
		}
		return (rowClass.getSuperclass() != null && rowClass.getSuperclass().isEnum()) ? rowClass.getSuperclass()
				: rowClass;
	}

	private String generate(Type type) {
		OptionalDependency.GENERATOR.require();
		try {
			return ClassSchemaGenerator.generate(type, raw(type).getSimpleName(), this.mapping);
		}
		catch (RuntimeException | StackOverflowError ex) {
			throw new InvalidConfigurationException(
					"Cannot generate a schema from " + type.getTypeName() + ". Give the writer a schema", ex);
		}
	}

	private static boolean hasFields(Class<?> type) {
		return type != byte[].class && !JsonNode.class.isAssignableFrom(type) && !Map.class.isAssignableFrom(type);
	}

	private static Class<?> raw(Type type) {
		if (type instanceof ParameterizedType generic) {
			return raw(generic.getRawType());
		}
		return (type instanceof Class<?> plain) ? plain : Object.class;
	}

}
