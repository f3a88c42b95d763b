package dev.sluice.schema.avro;

import java.util.Arrays;
import java.util.Collection;
import java.util.IdentityHashMap;
import java.util.Map;
import java.util.Set;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import org.apache.avro.Schema;

import dev.sluice.schema.internal.MismatchException;
import dev.sluice.schema.internal.Scalars;

/**
 * Compiles the {@link ValueWriter} of a schema.
 */
final class ValueWriters {

	static final ValueWriter NULL = new NullWriter();

	private final IdentityHashMap<Schema, ValueWriter> records = new IdentityHashMap<>();

	ValueWriter compile(Schema schema) {
		return switch (schema.getType()) {
			case NULL -> NULL;
			case RECORD -> record(schema);
			case UNION -> new UnionWriter(schema, this::compile);
			case ARRAY -> array(compile(schema.getElementType()));
			case MAP -> map((key, out, depth) -> out.writeString(Scalars.toText(key)), compile(schema.getValueType()));
			default -> AvroScalar.of(schema).writer(schema);
		};
	}

	private ValueWriter record(Schema schema) {
		ValueWriter known = this.records.get(schema);
		if (known != null) {
			return known;
		}
		ValueWriter[] fields = new ValueWriter[schema.getFields().size()];
		ValueWriter writer = new FieldsWriter(schema, fields);
		this.records.put(schema, writer);
		Arrays.setAll(fields, (i) -> compile(schema.getFields().get(i).schema()));
		return writer;
	}

	static ValueWriter array(ValueWriter items) {
		return (value, out, depth) -> {
			if (!(value instanceof Collection || value instanceof ArrayNode)) {
				throw new MismatchException("must be an array");
			}
			startBlock((value instanceof ArrayNode array) ? array.size() : ((Collection<?>) value).size(), out);
			int index = 0;
			for (Object item : (Iterable<?>) value) {
				ValueWriter.writeUnder(items, index++, item, out, depth);
			}
			out.writeZigZag(0);
		};
	}

	static ValueWriter map(ValueWriter keys, ValueWriter values) {
		return (value, out, depth) -> {
			if (!(value instanceof Map || value instanceof ObjectNode)) {
				throw new MismatchException("must be an object");
			}
			Set<? extends Map.Entry<?, ?>> entries = (value instanceof ObjectNode object) ? object.properties()
					: ((Map<?, ?>) value).entrySet();
			startBlock(entries.size(), out);
			for (Map.Entry<?, ?> entry : entries) {
				ValueWriter.write(keys, entry.getKey(), out, depth);
				ValueWriter.writeUnder(values, "*", entry.getValue(), out, depth);
			}
			out.writeZigZag(0);
		};
	}

	private static void startBlock(int count, AvroOutput out) {
		if (count > 0) {
			out.writeZigZag(count);
		}
	}

	private static final class NullWriter implements ValueWriter {

		@Override
		public void writePresent(Object value, AvroOutput out, int depth) {
			throw new MismatchException("must be null");
		}

		@Override
		public void writeNull(AvroOutput out) {
			// A null takes no bytes.
		}

	}

}
