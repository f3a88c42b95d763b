package dev.sluice.schema.avro;

import java.util.ArrayList;
import java.util.IdentityHashMap;
import java.util.List;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import org.apache.avro.Schema;

import dev.sluice.schema.internal.Scalars;

/**
 * Compiles readers that turn Avro into plain JSON: unions are not wrapped, decimals are
 * numbers, times are ISO 8601 and bytes are base64.
 */
final class JsonReaders {

	private final IdentityHashMap<Schema, ValueReader> records = new IdentityHashMap<>();

	/** Returns a reader whose values are {@link JsonNode}, and never {@code null}. */
	ValueReader compile(Schema schema) {
		return switch (schema.getType()) {
			case NULL -> (in) -> NullNode.getInstance();
			case RECORD -> record(schema);
			case UNION -> ValueReader.union(schema.getTypes().stream().map(this::compile));
			case ARRAY -> {
				ValueReader items = compile(schema.getElementType());
				yield (in) -> {
					ArrayNode array = JsonNodeFactory.instance.arrayNode();
					items.readItems(in, (item) -> array.add((JsonNode) item));
					return array;
				};
			}
			case MAP -> {
				ValueReader values = compile(schema.getValueType());
				yield (in) -> {
					ObjectNode object = JsonNodeFactory.instance.objectNode();
					values.readEntries(in, AvroInput::readString, (key, value) -> object.set(key, (JsonNode) value));
					return object;
				};
			}
			default -> AvroScalar.of(schema).reader(schema).andThen(Scalars::toJson);
		};
	}

	private ValueReader record(Schema schema) {
		ValueReader known = this.records.get(schema);
		if (known != null) {
			return known;
		}
		List<Schema.Field> fields = schema.getFields();
		List<ValueReader> readers = new ArrayList<>();
		ValueReader reader = (in) -> {
			ObjectNode object = JsonNodeFactory.instance.objectNode();
			in.enter(fields.size());
			for (Schema.Field field : fields) {
				object.set(field.name(), (JsonNode) ValueReader.readUnder(readers.get(field.pos()), field.name(), in));
			}
			in.leave();
			return object;
		};
		this.records.put(schema, reader);
		fields.forEach((field) -> readers.add(compile(field.schema())));
		return reader;
	}

}
