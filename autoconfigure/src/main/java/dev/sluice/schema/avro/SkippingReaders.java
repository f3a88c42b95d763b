package dev.sluice.schema.avro;

import java.util.Arrays;
import java.util.IdentityHashMap;
import java.util.function.Consumer;

import org.apache.avro.Schema;

/**
 * Compiles readers for the fields that a class lacks. They check a value's encoding and
 * build nothing.
 */
final class SkippingReaders {

	private final IdentityHashMap<Schema, ValueReader> records = new IdentityHashMap<>();

	ValueReader compile(Schema schema) {
		return switch (schema.getType()) {
			case NULL -> (in) -> null;
			case RECORD -> record(schema);
			case UNION -> ValueReader.union(schema.getTypes().stream().map(this::compile));
			case ARRAY -> {
				ValueReader items = compile(schema.getElementType());
				yield skipping((in) -> items.readItems(in, (item) -> {
				}));
			}
			case MAP -> {
				ValueReader values = compile(schema.getValueType());
				yield skipping((in) -> values.readEntries(in, AvroInput::skipString, (key, value) -> {
				}));
			}
			case STRING -> skipping(AvroInput::skipString);
			case BYTES, FIXED -> skipping((in) -> in.skipBytes(schema));
			default -> AvroScalar.underlying(schema).reader(schema);
		};
	}

	private ValueReader record(Schema schema) {
		ValueReader known = this.records.get(schema);
		if (known != null) {
			return known;
		}
		String[] names = schema.getFields().stream().map(Schema.Field::name).toArray(String[]::new);
		ValueReader[] fields = new ValueReader[names.length];
		ValueReader reader = (in) -> {
			in.enter(fields.length);
			for (int i = 0; i < fields.length; i++) {
				ValueReader.readUnder(fields[i], names[i], in);
			}
			in.leave();
			return null;
		};
		this.records.put(schema, reader);
		Arrays.setAll(fields, (i) -> compile(schema.getFields().get(i).schema()));
		return reader;
	}

	private static ValueReader skipping(Consumer<AvroInput> skip) {
		return (in) -> {
			skip.accept(in);
			return null;
		};
	}

}
