package dev.sluice.schema.avro;

import java.io.IOException;

import org.apache.avro.Schema;
import org.apache.avro.generic.GenericContainer;
import org.apache.avro.generic.GenericData;
import org.apache.avro.generic.GenericDatumWriter;
import org.apache.avro.generic.IndexedRecord;
import org.apache.avro.io.DatumWriter;
import org.apache.avro.io.EncoderFactory;
import org.apache.avro.specific.SpecificData;
import org.apache.avro.specific.SpecificDatumWriter;
import org.apache.avro.specific.SpecificRecordBase;
import org.jspecify.annotations.Nullable;

import dev.sluice.schema.internal.MismatchException;

/**
 * Writes generic rows and generated classes in their own schema, with Avro's writer.
 */
final class DatumEncoder {

	private final GenericData model;

	private final DatumWriter<Object> writer;

	DatumEncoder(GenericContainer first) {
		this.model = (first instanceof SpecificRecordBase generated) ? AvroModels.specific(generated)
				: AvroModels.generic(true);
		this.writer = writer(first.getSchema());
	}

	private DatumWriter<Object> writer(Schema schema) {
		return (this.model instanceof SpecificData specific) ? new SpecificDatumWriter<>(schema, specific)
				: new GenericDatumWriter<>(schema, this.model);
	}

	void write(Object row, AvroOutput out) {
		if (fits(this.writer, row, out)) {
			return;
		}
		// Avro's messages quote data, so the field is found by writing each one alone.
		MismatchException mismatch = new MismatchException("is null, or is not a value of its Avro type");
		if (row instanceof IndexedRecord record) {
			record.getSchema()
				.getFields()
				.stream()
				.filter((field) -> !fits(writer(field.schema()), record.get(field.pos()), new AvroOutput()))
				.findFirst()
				.ifPresent((field) -> mismatch.under(field.name()));
		}
		throw mismatch;
	}

	private static boolean fits(DatumWriter<Object> writer, @Nullable Object value, AvroOutput out) {
		try {
			writer.write(value, EncoderFactory.get().directBinaryEncoder(out, null));
			return true;
		}
		catch (IOException | RuntimeException | StackOverflowError ex) {
			return false;
		}
	}

}
