package dev.sluice.schema.avro;

import java.math.BigDecimal;
import java.util.Arrays;
import java.util.IdentityHashMap;
import java.util.List;

import org.apache.avro.AvroRuntimeException;
import org.apache.avro.Conversion;
import org.apache.avro.Conversions;
import org.apache.avro.LogicalType;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericContainer;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericEnumSymbol;
import org.apache.avro.generic.GenericFixed;
import org.apache.avro.generic.IndexedRecord;
import org.apache.avro.specific.SpecificData;
import org.apache.avro.specific.SpecificRecordBase;
import org.apache.avro.util.Utf8;

import dev.sluice.schema.internal.MismatchException;
import dev.sluice.schema.internal.Scalars;

/**
 * Compiles writers for generic rows and generated classes in their own schema. Avro's
 * writer would cut a value that is too large for its field, and its messages quote data.
 */
final class DatumWriters {

	private final GenericData model;

	private final IdentityHashMap<Schema, ValueWriter> records = new IdentityHashMap<>();

	private DatumWriters(GenericData model) {
		this.model = model;
	}

	/** Compiles the writer for rows that have the class and the schema of this one. */
	static ValueWriter forRowsLike(GenericContainer row) {
		return new DatumWriters((row instanceof SpecificRecordBase generated) ? AvroModels.specific(generated)
				: AvroModels.generic(true))
			.compile(row.getSchema());
	}

	private ValueWriter compile(Schema schema) {
		ValueWriter raw = switch (schema.getType()) {
			case NULL -> ValueWriters.NULL;
			case RECORD -> record(schema);
			case UNION -> new Union(schema, schema.getTypes().stream().map(this::compile).toList(), this.model);
			case ARRAY -> ValueWriters.array(compile(schema.getElementType()));
			case MAP -> ValueWriters.map(string(schema, SpecificData.KEY_CLASS_PROP), compile(schema.getValueType()));
			case STRING -> string(schema, SpecificData.CLASS_PROP);
			default -> scalar(schema);
		};
		return (schema.getLogicalType() != null) ? converted(schema, raw) : raw;
	}

	private ValueWriter record(Schema schema) {
		ValueWriter known = this.records.get(schema);
		if (known != null) {
			return known;
		}
		String[] names = fieldNames(schema);
		ValueWriter[] fields = new ValueWriter[names.length];
		ValueWriter writer = (value, out, depth) -> {
			if (!(value instanceof IndexedRecord row) || !hasFields(row.getSchema(), schema, names)) {
				throw new MismatchException("must be a record of the type " + schema.getFullName());
			}
			for (int i = 0; i < fields.length; i++) {
				ValueWriter.writeUnder(fields[i], names[i], row.get(i), out, depth);
			}
		};
		this.records.put(schema, writer);
		Arrays.setAll(fields, (i) -> compile(schema.getFields().get(i).schema()));
		return writer;
	}

	@SuppressWarnings("ReferenceEquality") // It only saves comparing the names.
	private static boolean hasFields(Schema actual, Schema expected, String[] names) {
		return actual == expected || Arrays.equals(fieldNames(actual), names);
	}

	private static String[] fieldNames(Schema schema) {
		List<Schema.Field> fields = schema.getFields();
		String[] names = new String[fields.size()];
		Arrays.setAll(names, (i) -> fields.get(i).name());
		return names;
	}

	private static ValueWriter string(Schema schema, String classProperty) {
		boolean anyClass = schema.getProp(classProperty) != null;
		return (value, out, depth) -> {
			if (value instanceof Utf8 utf8) {
				out.writeZigZag(utf8.getByteLength());
				out.write(utf8.getBytes(), 0, utf8.getByteLength());
			}
			else {
				out.writeString(Scalars.toText(anyClass ? value.toString() : value));
			}
		};
	}

	private static ValueWriter scalar(Schema schema) {
		AvroScalar type = AvroScalar.underlying(schema);
		ValueWriter writer = type.writer(schema);
		return (value, out, depth) -> {
			// Unlike in plain JSON, text stands for no other type.
			if (value instanceof String && type != AvroScalar.SYMBOL) {
				throw new MismatchException("must be " + schema.getFullName() + ", not a string");
			}
			writer.writePresent(unwrap(value), out, depth);
		};
	}

	@SuppressWarnings("EnumOrdinal") // A generated enum has the order of its schema.
	private static Object unwrap(Object value) {
		if (value instanceof Number) {
			return value;
		}
		if (value instanceof GenericEnumSymbol<?> symbol) {
			// A generated constant is renamed if its symbol is a word of Java's.
			return (value instanceof Enum<?> constant) ? symbol.getSchema().getEnumSymbols().get(constant.ordinal())
					: symbol.toString();
		}
		return (value instanceof GenericFixed fixed) ? fixed.bytes() : value;
	}

	/** Takes a value of a logical type either converted or as it is encoded. */
	private ValueWriter converted(Schema schema, ValueWriter raw) {
		LogicalType logical = schema.getLogicalType();
		if (AvroModels.convertsToBigDecimal(this.model.getConversionFor(logical))) {
			ValueWriter decimals = AvroScalar.of(schema).writer(schema);
			return (value, out, depth) -> ((value instanceof BigDecimal) ? decimals : raw).writePresent(value, out,
					depth);
		}
		return (value, out, depth) -> ValueWriter.write(raw, toRaw(value, schema), out, depth);
	}

	private Object toRaw(Object value, Schema schema) {
		Conversion<?> conversion = this.model.getConversionByClass(value.getClass(), schema.getLogicalType());
		try {
			return (conversion != null)
					? Conversions.convertToRawType(value, schema, schema.getLogicalType(), conversion) : value;
		}
		catch (RuntimeException ex) {
			throw new MismatchException("does not fit " + AvroSchemas.describe(schema));
		}
	}

	/** Lets Avro choose the branch, unless only one holds a value. */
	private static final class Union implements ValueWriter {

		private final Schema schema;

		private final ValueWriter[] branches;

		private final GenericData model;

		private final int nullIndex;

		Union(Schema schema, List<ValueWriter> branches, GenericData model) {
			this.schema = schema;
			this.branches = branches.toArray(ValueWriter[]::new);
			this.model = model;
			this.nullIndex = branches.indexOf(ValueWriters.NULL);
		}

		@Override
		public void writeNull(AvroOutput out) {
			if (this.nullIndex < 0) {
				ValueWriter.super.writeNull(out);
			}
			out.writeZigZag(this.nullIndex);
		}

		@Override
		public void writePresent(Object value, AvroOutput out, int depth) {
			int index = (this.nullIndex >= 0 && this.branches.length == 2) ? 1 - this.nullIndex : resolve(value);
			out.writeZigZag(index);
			this.branches[index].writePresent(value, out, depth);
		}

		private int resolve(Object value) {
			try {
				return this.model.resolveUnion(this.schema, value);
			}
			catch (AvroRuntimeException ex) {
				throw new MismatchException("fits no branch of the union");
			}
		}

	}

}
