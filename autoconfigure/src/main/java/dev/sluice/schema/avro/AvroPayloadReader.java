package dev.sluice.schema.avro;

import java.lang.reflect.ParameterizedType;
import java.lang.reflect.Type;
import java.util.Comparator;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.Stream;

import com.fasterxml.jackson.databind.JsonNode;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericData;
import org.jspecify.annotations.Nullable;

import dev.sluice.schema.internal.JsonRows;
import dev.sluice.schema.internal.MismatchException;
import dev.sluice.schema.internal.PayloadReader;
import dev.sluice.schema.internal.ResolvedSchema;
import dev.sluice.schema.internal.RowTypes;
import dev.sluice.serde.JsonMapping;

/**
 * Chooses how the records of each writer schema become rows of the configured type.
 *
 * @param <T> the type of the rows
 */
final class AvroPayloadReader<T> implements PayloadReader<T> {

	private final Type type;

	private final Class<?> raw;

	private final @Nullable JsonRows<T> json;

	private final boolean logicalTypes;

	/** The generated classes and Java records that a record's name chooses between. */
	private final List<Class<?>> classes;

	private final boolean generic;

	AvroPayloadReader(Type type, List<Class<?>> listed, JsonMapping mapping, boolean logicalTypes) {
		this.type = type;
		this.raw = RowTypes.raw(type);
		this.json = (type == byte[].class || JsonRows.isTree(this.raw)) ? new JsonRows<>(type, mapping) : null;
		this.logicalTypes = logicalTypes;
		this.generic = listed.isEmpty() && this.raw.isAssignableFrom(GenericData.Record.class);
		List<Class<?>> concrete = RowTypes.concreteClasses(this.raw, listed);
		this.classes = concrete.stream().filter((each) -> each.isRecord() || AvroModels.isGenerated(each)).toList();
		if (this.json == null && !this.generic) {
			// This refuses a class that Avro cannot hold at start-up.
			Stream<? extends Type> read = concrete.isEmpty() || type instanceof ParameterizedType ? Stream.of(type)
					: concrete.stream();
			read.filter((each) -> !AvroModels.isGenerated(RowTypes.raw(each))).forEach(ClassSchemas::generate);
		}
	}

	@Override
	public @Nullable Decoder<T> decoderWithoutSchema() {
		return null;
	}

	@Override
	public Decoder<T> decoder(ResolvedSchema source, String schemaName) {
		Schema schema = AvroSchemas.parse(source, schemaName);
		Decoder<Object> values = AvroSchemas.isRawBytes(schema) ? withLength(decoder(schema)) : decoder(schema);
		return (data, offset, length) -> {
			try {
				return row(values.decode(data, offset, length));
			}
			catch (MismatchException ex) {
				throw ex.whenReading(schemaName);
			}
		};
	}

	@SuppressWarnings("unchecked") // The value was read for the type.
	private @Nullable T row(@Nullable Object value) {
		return (this.json != null && value instanceof JsonNode tree) ? this.json.fromTree(tree) : (T) value;
	}

	private Decoder<Object> decoder(Schema schema) {
		if (this.json != null) {
			return whole(new JsonReaders().compile(schema));
		}
		if (schema.isUnion()) {
			return union(schema);
		}
		if (schema.getType() == Schema.Type.NULL) {
			return whole((in) -> null);
		}
		if (this.generic) {
			return generic(schema);
		}
		return this.classes.isEmpty() ? whole(new JavaReaders().compile(schema, this.type)) : named(schema);
	}

	private Decoder<Object> union(Schema schema) {
		List<Decoder<Object>> branches = schema.getTypes().stream().map(this::decoder).toList();
		return (data, offset, length) -> {
			AvroInput in = new AvroInput(data, offset, length);
			Decoder<Object> branch = branches.get(in.readIndex(branches.size()));
			return branch.decode(data, in.position(), offset + length - in.position());
		};
	}

	private Decoder<Object> generic(Schema schema) {
		if (schema.getType() != Schema.Type.RECORD && this.raw != Object.class) {
			return wrongType(schema, this.raw.getName());
		}
		// Confluent's deserializer gives these two as String and byte[].
		if (schema.getType() == Schema.Type.STRING || schema.getType() == Schema.Type.BYTES) {
			AvroScalar scalar = this.logicalTypes ? AvroScalar.of(schema) : AvroScalar.underlying(schema);
			return whole(scalar.reader(schema));
		}
		return datums(DatumReaders.generic(schema, this.logicalTypes));
	}

	private Decoder<Object> named(Schema schema) {
		// Two classes may differ only in their package.
		Optional<Class<?>> match = this.classes.stream()
			.filter((each) -> each.isRecord() ? JavaRecord.of(each).hasNameOf(schema)
					: DatumReaders.hasNameOf(schema, AvroModels.prototype(each).getSchema()))
			.min(Comparator
				.comparing((each) -> !schema.getFullName().equals(each.getPackageName() + "." + each.getSimpleName())));
		if (match.isEmpty()) {
			return wrongType(schema, this.classes.stream().map(Class::getName).collect(Collectors.joining(" or "))
					+ ". List each class of the topic in types, or give the class that name as an alias");
		}
		if (match.get().isRecord()) {
			return whole(new JavaReaders().compile(schema, match.get()));
		}
		try {
			return datums(DatumReaders.specific(schema, AvroModels.prototype(match.get())));
		}
		catch (MismatchException ex) {
			return (data, offset, length) -> {
				throw ex;
			};
		}
	}

	private static Decoder<Object> wrongType(Schema schema, String expected) {
		return whole(ValueReader.failing("is " + AvroSchemas.describe(schema) + ", not " + expected));
	}

	private static Decoder<Object> whole(ValueReader reader) {
		return (data, offset, length) -> {
			AvroInput in = new AvroInput(data, offset, length);
			Object value = reader.read(in);
			in.requireEnd();
			return value;
		};
	}

	private static Decoder<Object> datums(ValueReader reader) {
		return whole((in) -> {
			try {
				return reader.read(in);
			}
			catch (MismatchException ex) {
				throw ex;
			}
			catch (RuntimeException ex) {
				// A conversion's message may quote data, so only the class is named.
				throw new MismatchException(
						"a value does not fit its logical type or the class (" + ex.getClass().getSimpleName() + ")");
			}
		});
	}

	private static Decoder<Object> withLength(Decoder<Object> bytes) {
		return (data, offset, length) -> {
			AvroOutput out = new AvroOutput();
			out.writeZigZag(length);
			out.write(data, offset, length);
			return bytes.decode(out.toByteArray(), 0, out.size());
		};
	}

}
