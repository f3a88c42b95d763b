package dev.sluice.schema.avro;

import java.lang.reflect.Type;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.nio.ByteBuffer;
import java.time.Instant;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.function.Function;
import java.util.stream.Collectors;
import java.util.stream.Stream;

import org.apache.avro.Schema;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

import dev.sluice.schema.internal.MismatchException;
import dev.sluice.schema.internal.RowTypes;
import dev.sluice.schema.internal.Scalars;

/**
 * Compiles readers that turn Avro straight into Java records and single values. They
 * follow the writer's schema, logical types included, so a timestamp keeps its meaning
 * when its unit changes.
 */
final class JavaReaders {

	private final IdentityHashMap<Schema, Map<Class<?>, ValueReader>> records = new IdentityHashMap<>();

	private final SkippingReaders skipping = new SkippingReaders();

	ValueReader compile(Schema schema, Type type) {
		Class<?> raw = RowTypes.raw(type);
		if (raw == Optional.class) {
			ValueReader present = compile(schema, ClassSchemas.argument(type, 0));
			return (in) -> Optional.ofNullable(present.read(in));
		}
		return switch (schema.getType()) {
			case NULL -> raw.isPrimitive() ? mismatch(schema, type) : (in) -> null;
			case UNION -> ValueReader.union(schema.getTypes().stream().map((branch) -> branch(schema, branch, type)));
			case RECORD -> raw.isRecord() ? record(schema, raw) : namedRecord(schema, raw);
			case ARRAY -> Collection.class.isAssignableFrom(raw) ? collection(schema, type) : mismatch(schema, type);
			case MAP -> (raw == Map.class) ? map(schema, type) : mismatch(schema, type);
			default -> scalar(schema, raw);
		};
	}

	// Only its name tells a union's record from the others.
	private ValueReader branch(Schema union, Schema branch, Type type) {
		boolean oneOfSeveral = branch.getType() == Schema.Type.RECORD
				&& union.getTypes().stream().filter((each) -> each.getType() == Schema.Type.RECORD).count() > 1;
		return oneOfSeveral ? namedRecord(branch, RowTypes.raw(type)) : compile(branch, type);
	}

	private ValueReader namedRecord(Schema schema, Class<?> type) {
		return RowTypes.concreteClasses(type, List.of())
			.stream()
			.filter((each) -> each.isRecord() && JavaRecord.of(each).hasNameOf(schema))
			.findFirst()
			.map((each) -> record(schema, each))
			.orElseGet(() -> mismatch(schema, type));
	}

	private ValueReader record(Schema schema, Class<?> type) {
		Map<Class<?>, ValueReader> byClass = this.records.computeIfAbsent(schema, (key) -> new HashMap<>());
		ValueReader known = byClass.get(type);
		if (known != null) {
			return known;
		}
		JavaRecord record = JavaRecord.of(type);
		JavaRecord.@Nullable Component[] components = record.componentsOf(schema);
		@Nullable Object[] absent = record.components().stream().map(JavaRecord.Component::absentValue).toArray();
		FieldReader[] fields = new FieldReader[components.length];
		ValueReader reader = (in) -> {
			@Nullable Object[] values = absent.clone();
			in.enter(fields.length);
			for (FieldReader field : fields) {
				Object value = ValueReader.readUnder(field.reader(), field.name(), in);
				if (field.position() >= 0) {
					values[field.position()] = value;
				}
			}
			in.leave();
			return record.create(values);
		};
		byClass.put(type, reader);
		for (Schema.Field field : schema.getFields()) {
			JavaRecord.Component component = components[field.pos()];
			fields[field.pos()] = (component != null)
					? new FieldReader(field.name(), component.index(),
							compile(field.schema(), component.declaration().getGenericType()))
					: new FieldReader(field.name(), -1, this.skipping.compile(field.schema()));
		}
		return reader;
	}

	private ValueReader collection(Schema schema, Type type) {
		ValueReader items = compile(schema.getElementType(), ClassSchemas.argument(type, 0));
		boolean set = RowTypes.raw(type) == Set.class;
		return (in) -> {
			Collection<@Nullable Object> values = set ? new LinkedHashSet<>() : new ArrayList<>();
			items.readItems(in, values::add);
			return values;
		};
	}

	private ValueReader map(Schema schema, Type type) {
		ValueReader entries = compile(schema.getValueType(), ClassSchemas.argument(type, 1));
		return (in) -> {
			Map<String, @Nullable Object> values = new LinkedHashMap<>();
			entries.readEntries(in, AvroInput::readString, values::put);
			return values;
		};
	}

	private static ValueReader scalar(Schema schema, Class<?> declared) {
		Class<?> target = ClassSchemas.boxed(declared);
		AvroScalar logical = AvroScalar.of(schema);
		AvroScalar type = (logical.isTemporal() && (target == Long.class || target == Integer.class))
				? AvroScalar.underlying(schema) : logical;
		ValueReader reader = type.reader(schema);
		if (type.javaClass() == target) {
			return reader;
		}
		Function<Object, Object> conversion = conversion(type.javaClass(), target);
		return (conversion != null) ? reader.andThen(conversion) : mismatch(schema, declared);
	}

	private static @Nullable Function<Object, Object> conversion(Class<?> from, Class<?> to) {
		if (Number.class.isAssignableFrom(from)) {
			return numberConversion(to);
		}
		if (from == String.class && to.isEnum()) {
			Map<String, Object> constants = Stream.of(to.getEnumConstants())
				.collect(Collectors.toMap(Scalars::toText, (each) -> each));
			return (symbol) -> Optional.ofNullable(constants.get(symbol.toString()))
				.orElseThrow(() -> new MismatchException("is not a constant of " + to.getName()));
		}
		if (from == String.class && to == UUID.class) {
			return AvroScalar::toUuid;
		}
		if (from == Instant.class && to == OffsetDateTime.class) {
			return (time) -> ((Instant) time).atOffset(ZoneOffset.UTC);
		}
		if (from == byte[].class && to == ByteBuffer.class) {
			return (bytes) -> ByteBuffer.wrap((byte[]) bytes);
		}
		return (from == UUID.class && to == String.class) ? Object::toString : null;
	}

	private static @Nullable Function<Object, Object> numberConversion(Class<?> to) {
		Map<Class<?>, Function<Object, Object>> conversions = Map.of(Long.class, Scalars::toLong, Integer.class,
				Scalars::toInt, Double.class, Scalars::toDouble, Float.class, Scalars::toFloat, BigDecimal.class,
				Scalars::toDecimal, BigInteger.class, Scalars::toBigInteger, Short.class,
				(value) -> (short) narrow(value, Short.SIZE), Byte.class, (value) -> (byte) narrow(value, Byte.SIZE));
		return conversions.get(to);
	}

	private static long narrow(Object value, int bits) {
		long whole = Scalars.toLong(value);
		if (BigInteger.valueOf(whole).bitLength() >= bits) {
			throw new MismatchException("must fit in " + bits + " bits");
		}
		return whole;
	}

	private static ValueReader mismatch(Schema schema, Type type) {
		return ValueReader
			.failing("is " + AvroSchemas.describe(schema) + ", which cannot be read as " + type.getTypeName());
	}

}
