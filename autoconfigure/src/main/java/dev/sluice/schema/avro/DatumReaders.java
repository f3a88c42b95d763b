package dev.sluice.schema.avro;

import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;

import org.apache.avro.AvroRuntimeException;
import org.apache.avro.Conversions;
import org.apache.avro.LogicalType;
import org.apache.avro.LogicalTypes;
import org.apache.avro.Resolver;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.IndexedRecord;
import org.apache.avro.specific.SpecificData;
import org.apache.avro.specific.SpecificRecordBase;
import org.jspecify.annotations.Nullable;

import dev.sluice.schema.internal.MismatchException;

/**
 * Compiles readers that give generic rows and generated classes, as Avro's own readers
 * do. Avro resolves the two schemas, but its decoder is not used, because it allocates
 * whatever a length claims.
 */
final class DatumReaders {

	private final GenericData model;

	private final IdentityHashMap<Resolver.Action, ValueReader> records = new IdentityHashMap<>();

	private final SkippingReaders skipping = new SkippingReaders();

	private DatumReaders(GenericData model) {
		this.model = model;
	}

	static ValueReader generic(Schema schema, boolean logicalTypes) {
		return new DatumReaders(AvroModels.generic(logicalTypes)).compile(schema, schema);
	}

	/**
	 * Creates a reader that resolves the writer's schema to that of a generated class.
	 */
	static ValueReader specific(Schema writer, SpecificRecordBase prototype) {
		Schema reader = prototype.getSchema();
		try {
			return new DatumReaders(AvroModels.specific(prototype)).compile(Schema.applyAliases(writer, reader),
					reader);
		}
		catch (AvroRuntimeException ex) {
			throw new MismatchException("cannot be read as " + prototype.getClass().getName() + ": " + ex.getMessage());
		}
	}

	/**
	 * Tells whether a schema has a generated class's name, in any namespace, or an alias.
	 */
	static boolean hasNameOf(Schema writer, Schema reader) {
		return writer.getName().equals(reader.getName()) || reader.getAliases().contains(writer.getFullName());
	}

	private ValueReader compile(Schema writer, Schema reader) {
		return compile(Resolver.resolve(writer, reader, this.model));
	}

	private ValueReader compile(Resolver.Action action) {
		return switch (action.type) {
			case DO_NOTHING, PROMOTE -> scalar(action);
			case ENUM -> converted(action, symbol((Resolver.EnumAdjust) action));
			case RECORD -> converted(action, record((Resolver.RecordAdjust) action));
			case CONTAINER -> converted(action, container((Resolver.Container) action));
			case WRITER_UNION -> ValueReader.union(Stream.of(((Resolver.WriterUnion) action).actions)
				.map((branch) -> (branch instanceof Resolver.ErrorAction) ? ValueReader.failing(branch.toString())
						: compile(branch)));
			case READER_UNION -> compile(((Resolver.ReaderUnion) action).actualAction);
			case SKIP -> this.skipping.compile(action.writer);
			case ERROR -> throw new MismatchException(action.toString());
		};
	}

	private ValueReader record(Resolver.RecordAdjust action) {
		ValueReader known = this.records.get(action);
		if (known != null) {
			return known;
		}
		int written = action.fieldActions.length;
		FieldReader[] fields = new FieldReader[written + action.defaults.length];
		ValueReader reader = (in) -> {
			in.enter(written);
			IndexedRecord row = (IndexedRecord) action.instanceSupplier.newInstance(null, action.reader);
			for (FieldReader field : fields) {
				Object value = ValueReader.readUnder(field.reader(), field.name(), in);
				if (field.position() >= 0) {
					row.put(field.position(), value);
				}
			}
			in.leave();
			return row;
		};
		this.records.put(action, reader);
		Arrays.setAll(fields, (i) -> (i < written) ? writtenField(action, action.writer.getFields().get(i))
				: defaultOf(action.readerOrder[action.firstDefault + i - written]));
		return reader;
	}

	private FieldReader writtenField(Resolver.RecordAdjust action, Schema.Field field) {
		Schema.Field target = action.reader.getField(field.name());
		try {
			return new FieldReader(field.name(), (target != null) ? target.pos() : -1,
					compile(action.fieldActions[field.pos()]));
		}
		catch (MismatchException ex) {
			throw ex.under(field.name());
		}
	}

	// A default may be mutable, so each row decodes its own.
	private FieldReader defaultOf(Schema.Field field) {
		byte[] encoded = AvroModels.encodeDefault(field);
		ValueReader reader = compile(field.schema(), field.schema());
		return new FieldReader(field.name(), field.pos(),
				(in) -> reader.read(new AvroInput(encoded, 0, encoded.length)));
	}

	private ValueReader container(Resolver.Container action) {
		ValueReader elements = compile(action.elementAction);
		if (action.reader.getType() == Schema.Type.ARRAY) {
			return (in) -> {
				GenericData.Array<@Nullable Object> items = new GenericData.Array<>(4, action.reader);
				elements.readItems(in, items::add);
				return items;
			};
		}
		ValueReader keys = string(action.reader, SpecificData.KEY_CLASS_PROP);
		return (in) -> {
			Map<@Nullable Object, @Nullable Object> entries = new HashMap<>();
			elements.readEntries(in, keys::read, entries::put);
			return entries;
		};
	}

	private static ValueReader symbol(Resolver.EnumAdjust action) {
		return (in) -> {
			int index = in.readIndex(action.adjustments.length);
			if (action.adjustments[index] < 0) {
				throw new MismatchException("is not a symbol of " + action.reader.getFullName());
			}
			return action.values[index];
		};
	}

	private ValueReader scalar(Resolver.Action action) {
		Schema reader = action.reader;
		// Avro resolves without looking at logical types. It would read milliseconds as
		// microseconds, and move a decimal point.
		if (!haveSameMeaning(action.writer.getLogicalType(), reader.getLogicalType())) {
			throw new MismatchException("is " + AvroSchemas.describe(action.writer) + ", and the class has "
					+ AvroSchemas.describe(reader));
		}
		if (AvroModels.convertsToBigDecimal(action.conversion)) {
			return AvroScalar.of(reader).reader(reader);
		}
		return converted(action, switch (reader.getType()) {
			case NULL -> (in) -> null;
			case STRING -> string(reader, SpecificData.CLASS_PROP);
			case BYTES -> (in) -> ByteBuffer.wrap(in.readBytes(reader));
			case FIXED -> (in) -> this.model.createFixed(null, in.readBytes(reader), reader);
			default -> promoted(AvroScalar.underlying(action.writer).reader(action.writer), action);
		});
	}

	private static ValueReader promoted(ValueReader written, Resolver.Action action) {
		if (action.type != Resolver.Action.Type.PROMOTE) {
			return written;
		}
		return written.andThen(switch (action.reader.getType()) {
			case LONG -> (value) -> ((Number) value).longValue();
			case FLOAT -> (value) -> ((Number) value).floatValue();
			default -> (value) -> ((Number) value).doubleValue();
		});
	}

	private ValueReader string(Schema schema, String classProperty) {
		// Only a generated class's own schema may name the class of a field.
		if (this.model instanceof SpecificData && schema.getProp(classProperty) != null) {
			Function<String, Object> create = AvroModels.fromString(schema.getProp(classProperty), this.model);
			return (in) -> create.apply(in.readString());
		}
		return "String".equals(schema.getProp(GenericData.STRING_PROP)) ? AvroInput::readString : AvroInput::readUtf8;
	}

	private static ValueReader converted(Resolver.Action action, ValueReader raw) {
		return (action.conversion == null) ? raw : (in) -> Conversions.convertToLogicalType(raw.read(in), action.reader,
				action.logicalType, action.conversion);
	}

	private static boolean haveSameMeaning(@Nullable LogicalType written, @Nullable LogicalType read) {
		if (written instanceof LogicalTypes.Decimal one && read instanceof LogicalTypes.Decimal other) {
			return one.getScale() == other.getScale();
		}
		return written == null || read == null || written.getName().equals(read.getName());
	}

}
