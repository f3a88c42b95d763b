package dev.sluice.schema.avro;

import java.io.IOException;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.Set;
import java.util.stream.Stream;

import org.apache.avro.LogicalType;
import org.apache.avro.LogicalTypes;
import org.apache.avro.Resolver;
import org.apache.avro.AvroRuntimeException;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericDatumReader;
import org.apache.avro.io.DatumReader;
import org.apache.avro.io.FastReaderBuilder;
import org.apache.avro.specific.SpecificData;
import org.apache.avro.specific.SpecificRecordBase;
import org.jspecify.annotations.Nullable;

import dev.sluice.schema.internal.MismatchException;

/**
 * Creates Avro's own readers, for generic rows and generated classes.
 */
final class DatumReaders {

	private DatumReaders() {
	}

	static DatumReader<Object> generic(Schema schema, boolean logicalTypes) {
		return new GenericDatumReader<>(schema, schema, AvroModels.generic(logicalTypes));
	}

	/**
	 * Tells whether a schema has a generated class's name, in any namespace, or an alias.
	 */
	static boolean hasNameOf(Schema writer, Schema reader) {
		return writer.getName().equals(reader.getName()) || reader.getAliases().contains(writer.getFullName());
	}

	/**
	 * Creates a reader that resolves the writer's schema to that of a generated class.
	 */
	static DatumReader<Object> specific(Schema writer, SpecificRecordBase prototype) {
		SpecificData model = AvroModels.specific(prototype);
		Schema reader = prototype.getSchema();
		try {
			Schema renamed = Schema.applyAliases(writer, reader);
			check(Resolver.resolve(renamed, reader, model), Collections.newSetFromMap(new IdentityHashMap<>()));
			return new FastReaderBuilder(model).createDatumReader(renamed, reader);
		}
		catch (IOException | AvroRuntimeException ex) {
			throw new MismatchException("cannot be read as " + prototype.getClass().getName() + ": " + ex.getMessage());
		}
	}

	// Avro resolves without looking at logical types. It would read milliseconds as
	// microseconds, and move a decimal point.
	private static void check(Resolver.Action action, Set<Resolver.Action> seen) {
		if (!seen.add(action)) {
			return;
		}
		if (action instanceof Resolver.RecordAdjust record) {
			for (Schema.Field field : record.writer.getFields()) {
				try {
					check(record.fieldActions[field.pos()], seen);
				}
				catch (MismatchException ex) {
					throw ex.under(field.name());
				}
			}
		}
		else if (action instanceof Resolver.WriterUnion union) {
			Stream.of(union.actions)
				.filter((branch) -> !(branch instanceof Resolver.ErrorAction))
				.forEach((branch) -> check(branch, seen));
		}
		else if (action instanceof Resolver.ReaderUnion union) {
			check(union.actualAction, seen);
		}
		else if (action instanceof Resolver.Container container) {
			check(container.elementAction, seen);
		}
		else if (action instanceof Resolver.ErrorAction) {
			throw new MismatchException(action.toString());
		}
		else if (!(action instanceof Resolver.Skip)
				&& !haveSameMeaning(action.writer.getLogicalType(), action.reader.getLogicalType())) {
			throw new MismatchException("is " + AvroSchemas.describe(action.writer) + ", and the class has "
					+ AvroSchemas.describe(action.reader));
		}
	}

	private static boolean haveSameMeaning(@Nullable LogicalType written, @Nullable LogicalType read) {
		if (written instanceof LogicalTypes.Decimal one && read instanceof LogicalTypes.Decimal other) {
			return one.getScale() == other.getScale();
		}
		return written == null || read == null || written.getName().equals(read.getName());
	}

}
