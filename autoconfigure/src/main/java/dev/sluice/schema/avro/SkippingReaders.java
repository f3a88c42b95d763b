package dev.sluice.schema.avro;

import java.util.Arrays;
import java.util.IdentityHashMap;
import java.util.function.Consumer;

import org.apache.avro.Schema;

/**
 * Compiles readers that check a value's encoding and build nothing. Avro's own decoder
 * allocates whatever a length claims, so it sees only records that have passed one.
 */
final class SkippingReaders {

	private final IdentityHashMap<Schema, ValueReader> records = new IdentityHashMap<>();

	ValueReader compile(Schema schema) {
		return switch (schema.getType()) {
			case NULL -> (in) -> null;
			case RECORD -> record(schema);
			case UNION -> ValueReader.union(schema, this::compile);
			case ARRAY -> {
				ValueReader items = compile(schema.getElementType());
				yield skipping((in) -> items.readItems(in, (item) -> {
				}));
			}
			case MAP -> {
				ValueReader values = compile(schema.getValueType());
				yield skipping((in) -> values.readEntries(in, (key, value) -> {
				}));
			}
			default -> scalar(schema);
		};
	}

	private static ValueReader scalar(Schema schema) {
		// A big-decimal has a length of its own inside its bytes.
		AvroScalar type = (AvroScalar.of(schema) == AvroScalar.BIG_DECIMAL) ? AvroScalar.BIG_DECIMAL
				: AvroScalar.underlying(schema);
		return switch (type) {
			case STRING -> skipping(AvroInput::skipString);
			case BYTES -> skipping((in) -> in.skipBytes(schema));
			default -> (in) -> type.read(schema, in);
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
				fields[i].readUnder(names[i], in);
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
