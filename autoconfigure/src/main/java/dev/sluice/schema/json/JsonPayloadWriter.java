package dev.sluice.schema.json;

import java.lang.reflect.Modifier;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.util.function.Predicate;
import java.util.function.Supplier;

import dev.sluice.schema.internal.BoundedCache;
import dev.sluice.schema.internal.JsonRows;
import dev.sluice.schema.internal.OptionalDependency;
import dev.sluice.schema.internal.PayloadWriter;
import dev.sluice.schema.internal.RowTypes;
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
		if (generatesSchemas && RowTypes.raw(declaredType) != Object.class && hasFields(RowTypes.raw(declaredType))) {
			OptionalDependency.GENERATOR.require();
		}
	}

	@Override
	public @Nullable GeneratedSchema generateSchema(T row, boolean subjectPerClass) {
		Type type = describedType(row.getClass(), subjectPerClass);
		return hasFields(RowTypes.raw(type)) ? new GeneratedSchema(this.generatedSchemas.get(type, this::generate))
				: null;
	}

	@Override
	public @Nullable String recordName(@Nullable String schema, T row) {
		if (schema != null) {
			return JsonSchemaText.parseSchema(schema).path("title").textValue();
		}
		Class<?> named = RowTypes.raw(describedType(row.getClass(), true));
		return hasFields(named) ? named.getSimpleName() : null;
	}

	@Override
	public Encoder<T> encoder(Supplier<ResolvedSchema> schema, String schemaName, T first) {
		Class<?> rowClass = first.getClass();
		RowValidator validator = this.validate ? RowValidator.of(schema.get()) : null;
		Predicate<String> isProperty = (name) -> hasFields(rowClass)
				&& this.mapping.shapeOf(rowClass).properties().stream().anyMatch((each) -> each.name().equals(name));
		return new Encoder<>((row) -> {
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
		});
	}

	// The subclasses of an abstract type share its schema, unless each
	// has its own subject.
	private Type describedType(Class<?> rowClass, boolean subjectPerClass) {
		boolean shared = Modifier.isAbstract(RowTypes.raw(this.declaredType).getModifiers()) && !subjectPerClass;
		if (shared || this.declaredType instanceof ParameterizedType) {
			return this.declaredType;
		}
		return (rowClass.getSuperclass() != null && rowClass.getSuperclass().isEnum()) ? rowClass.getSuperclass()
				: rowClass;
	}

	private String generate(Type type) {
		OptionalDependency.GENERATOR.require();
		try {
			return ClassSchemaGenerator.generate(type, RowTypes.raw(type).getSimpleName(), this.mapping);
		}
		catch (RuntimeException | StackOverflowError ex) {
			throw new InvalidConfigurationException(
					"Cannot generate a schema from " + type.getTypeName() + ". Give the writer a schema", ex);
		}
	}

	private static boolean hasFields(Class<?> type) {
		return type != byte[].class && !JsonRows.isTree(type);
	}

}
