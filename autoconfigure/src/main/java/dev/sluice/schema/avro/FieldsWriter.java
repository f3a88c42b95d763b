package dev.sluice.schema.avro;

import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import org.apache.avro.Schema;
import org.jspecify.annotations.Nullable;
import org.springframework.stereotype.Component;

import dev.sluice.schema.internal.MismatchException;

/**
 * Writes an Avro record from a JSON object or a Java record. A field that the row lacks
 * gets its default, or else null. A value that the schema has no field for is refused,
 * because it would be lost.
 */
final class FieldsWriter implements ValueWriter {

	private final Schema schema;

	private final List<Schema.Field> fields;

	private final ValueWriter[] writers;

	private final Map<Class<?>, Pairing> pairings = new ConcurrentHashMap<>();

	private final Map<String, byte[]> encodedDefaults = new ConcurrentHashMap<>();

	/**
	 * Creates a writer. The caller fills the array afterwards, since schemas can be
	 * recursive.
	 */
	FieldsWriter(Schema schema, ValueWriter[] writers) {
		this.schema = schema;
		this.fields = schema.getFields();
		this.writers = writers;
	}

	@Override
	public void writePresent(Object value, AvroOutput out, int depth) {
		if (value instanceof ObjectNode object) {
			writeObject(object, out, depth);
		}
		else if (value instanceof Record) {
			writeRecord(value, out, depth);
		}
		else {
			throw new MismatchException("must be an object");
		}
	}

	private void writeObject(ObjectNode object, AvroOutput out, int depth) {
		// This comes first so that a wrong branch of a union fails before any deep work.
		for (Map.Entry<String, JsonNode> property : object.properties()) {
			if (this.schema.getField(property.getKey()) == null) {
				throw MismatchException.undeclaredProperty();
			}
		}
		for (Schema.Field field : this.fields) {
			JsonNode value = object.get(field.name());
			if (value != null) {
				ValueWriter.writeUnder(this.writers[field.pos()], field.name(), value, out, depth);
			}
			else {
				writeAbsent(field, out);
			}
		}
	}

	private void writeRecord(Object row, AvroOutput out, int depth) {
		Pairing pairing = this.pairings.get(row.getClass());
		if (pairing == null) {
			pairing = this.pairings.computeIfAbsent(row.getClass(), this::pair);
		}
		for (JavaRecord.Component component : pairing.withoutField()) {
			if (!Objects.equals(component.valueIn(row), component.absentValue())) {
				throw new MismatchException("the schema does not declare this property").under(component.name());
			}
		}
		for (int i = 0; i < this.writers.length; i++) {
			JavaRecord.Component component = pairing.byField()[i];
			if (component != null) {
				ValueWriter.writeUnder(this.writers[i], component.name(), component.valueIn(row), out, depth);
			}
			else {
				writeAbsent(this.fields.get(i), out);
			}
		}
	}

	private Pairing pair(Class<?> type) {
		JavaRecord record = JavaRecord.of(type);
		JavaRecord.@Nullable Component[] byField = record.componentsOf(this.schema);
		return new Pairing(byField,
				record.components().stream().filter((each) -> !Arrays.asList(byField).contains(each)).toList());
	}

	private void writeAbsent(Schema.Field field, AvroOutput out) {
		if (field.hasDefaultValue()) {
			byte[] encoded = this.encodedDefaults.computeIfAbsent(field.name(),
					(name) -> AvroModels.encodeDefault(field));
			out.write(encoded, 0, encoded.length);
		}
		else if (field.schema().isNullable()) {
			this.writers[field.pos()].writeNull(out);
		}
		else {
			throw new MismatchException("is missing, and has no default").under(field.name());
		}
	}

	private record Pairing(JavaRecord.@Nullable Component[] byField, List<JavaRecord.Component> withoutField) {
	}

}
