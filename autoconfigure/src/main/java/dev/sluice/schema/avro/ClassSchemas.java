package dev.sluice.schema.avro;

import java.lang.invoke.MethodType;
import java.lang.reflect.ParameterizedType;
import java.lang.reflect.RecordComponent;
import java.lang.reflect.Type;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Supplier;
import java.util.stream.Stream;

import org.apache.avro.LogicalType;
import org.apache.avro.LogicalTypes;
import org.apache.avro.AvroRuntimeException;
import org.apache.avro.Schema;
import org.apache.kafka.common.config.ConfigException;
import org.jspecify.annotations.Nullable;

import dev.sluice.schema.internal.RowTypes;
import dev.sluice.schema.internal.Scalars;

/**
 * Generates the Avro schema of a Java record or of a single value's class.
 */
final class ClassSchemas {

	private static final Map<Class<?>, Supplier<Schema>> SCALARS = Map.ofEntries(
			plain(Boolean.class, Schema.Type.BOOLEAN), plain(Byte.class, Schema.Type.INT),
			plain(Short.class, Schema.Type.INT), plain(Integer.class, Schema.Type.INT),
			plain(Long.class, Schema.Type.LONG), plain(Float.class, Schema.Type.FLOAT),
			plain(Double.class, Schema.Type.DOUBLE), plain(String.class, Schema.Type.STRING),
			plain(byte[].class, Schema.Type.BYTES), plain(ByteBuffer.class, Schema.Type.BYTES),
			logical(BigDecimal.class, LogicalTypes.decimal(38, 9), Schema.Type.BYTES),
			logical(BigInteger.class, LogicalTypes.decimal(38, 0), Schema.Type.BYTES),
			logical(UUID.class, LogicalTypes.uuid(), Schema.Type.STRING),
			logical(LocalDate.class, LogicalTypes.date(), Schema.Type.INT),
			logical(LocalTime.class, LogicalTypes.timeMicros(), Schema.Type.LONG),
			logical(Instant.class, LogicalTypes.timestampMicros(), Schema.Type.LONG),
			logical(OffsetDateTime.class, LogicalTypes.timestampMicros(), Schema.Type.LONG),
			logical(LocalDateTime.class, LogicalTypes.localTimestampMicros(), Schema.Type.LONG));

	private final Map<String, Class<?>> classesByName = new HashMap<>();

	private final Map<Class<?>, Schema> named = new HashMap<>();

	private ClassSchemas() {
	}

	/**
	 * Generates a schema, or throws {@code ConfigException} with the type that has none.
	 */
	static Schema generate(Type type) {
		try {
			return new ClassSchemas().schemaOf(type, null);
		}
		catch (AvroRuntimeException | IllegalArgumentException ex) {
			throw new ConfigException("Cannot use " + type.getTypeName() + " with Avro: " + ex.getMessage());
		}
	}

	static Class<?> boxed(Class<?> type) {
		return MethodType.methodType(type).wrap().returnType();
	}

	/** Returns a type argument, or {@code Object} for a raw type. */
	static Type argument(Type type, int index) {
		return (type instanceof ParameterizedType generic) ? generic.getActualTypeArguments()[index] : Object.class;
	}

	private Schema schemaOf(Type type, @Nullable AvroDecimal decimal) {
		Class<?> raw = boxed(RowTypes.raw(type));
		if (raw == BigDecimal.class && decimal != null) {
			return LogicalTypes.decimal(decimal.precision(), decimal.scale())
				.addToSchema(Schema.create(Schema.Type.BYTES));
		}
		Supplier<Schema> scalar = SCALARS.get(raw);
		if (scalar != null) {
			return scalar.get();
		}
		if (raw == Optional.class) {
			return nullable(schemaOf(argument(type, 0), decimal));
		}
		if (raw == List.class || raw == Set.class || raw == Collection.class) {
			return Schema.createArray(schemaOf(argument(type, 0), decimal));
		}
		if (raw == Map.class && argument(type, 0) == String.class) {
			return Schema.createMap(schemaOf(argument(type, 1), decimal));
		}
		if (raw.isEnum() || raw.isRecord()) {
			return named(raw);
		}
		if (raw.isSealed()) {
			return Schema.createUnion(
					RowTypes.concreteClasses(raw, List.of()).stream().map((each) -> schemaOf(each, null)).toList());
		}
		throw new IllegalArgumentException(
				type.getTypeName() + " has no Avro type. Use a generated class, or a Java record "
						+ "of numbers, strings, times, enums, records, lists and maps with string keys");
	}

	private Schema named(Class<?> type) {
		Schema known = this.named.get(type);
		if (known != null) {
			return known;
		}
		Class<?> other = this.classesByName.put(type.getPackageName() + "." + type.getSimpleName(), type);
		if (other != null) {
			throw new IllegalArgumentException(
					type.getName() + " and " + other.getName() + " would have the same Avro name");
		}
		Schema schema = type.isEnum()
				? Schema.createEnum(type.getSimpleName(), null, type.getPackageName(),
						Stream.of(type.getEnumConstants()).map(Scalars::toText).toList())
				: Schema.createRecord(type.getSimpleName(), null, type.getPackageName(), false);
		this.named.put(type, schema);
		if (type.isRecord()) {
			JavaRecord record = JavaRecord.of(type);
			record.aliases().forEach(schema::addAlias);
			schema.setFields(record.components().stream().map(this::field).toList());
		}
		return schema;
	}

	// Every field has a default, so that adding or removing one is compatible.
	private Schema.Field field(JavaRecord.Component component) {
		RecordComponent declaration = component.declaration();
		Schema schema = schemaOf(declaration.getGenericType(), declaration.getAnnotation(AvroDecimal.class));
		Schema.Field field = declaration.getType().isPrimitive()
				? new Schema.Field(component.name(), schema, null, zero(schema))
				: new Schema.Field(component.name(), nullable(schema), null, Schema.Field.NULL_DEFAULT_VALUE);
		component.aliases().forEach(field::addAlias);
		return field;
	}

	private static Object zero(Schema schema) {
		return switch (schema.getType()) {
			case BOOLEAN -> false;
			case FLOAT, DOUBLE -> 0.0;
			default -> 0;
		};
	}

	private static Schema nullable(Schema schema) {
		if (schema.isNullable()) {
			return schema;
		}
		Stream<Schema> branches = schema.isUnion() ? schema.getTypes().stream() : Stream.of(schema);
		return Schema.createUnion(Stream.concat(Stream.of(Schema.create(Schema.Type.NULL)), branches).toList());
	}

	private static Map.Entry<Class<?>, Supplier<Schema>> plain(Class<?> type, Schema.Type avro) {
		return Map.entry(type, () -> Schema.create(avro));
	}

	private static Map.Entry<Class<?>, Supplier<Schema>> logical(Class<?> type, LogicalType logical, Schema.Type avro) {
		return Map.entry(type, () -> logical.addToSchema(Schema.create(avro)));
	}

}
