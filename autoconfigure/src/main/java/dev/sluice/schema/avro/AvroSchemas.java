package dev.sluice.schema.avro;

import java.nio.charset.StandardCharsets;
import java.util.Objects;
import java.util.stream.Stream;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import org.apache.avro.LogicalType;
import org.apache.avro.LogicalTypes;
import org.apache.avro.NameValidator;
import org.apache.avro.Schema;
import org.apache.avro.generic.GenericData;
import org.apache.kafka.common.errors.InvalidConfigurationException;
import org.jspecify.annotations.Nullable;

import dev.sluice.schema.internal.ResolvedSchema;
import dev.sluice.serde.JsonException;
import dev.sluice.serde.JsonMapping;

/**
 * Parses, prints and compares Avro schemas.
 */
final class AvroSchemas {

	private AvroSchemas() {
	}

	static Schema parse(ResolvedSchema schema, String schemaName) {
		return schema.compiled(Schema.class, (source) -> {
			// Registries hold names and defaults that Avro refuses, and records have been
			// written with them.
			Schema.Parser parser = new Schema.Parser(NameValidator.NO_VALIDATION).setValidateDefaults(false);
			try {
				source.references().values().forEach(parser::parse);
				return parser.parse(source.text());
			}
			catch (RuntimeException | StackOverflowError ex) {
				throw new InvalidConfigurationException(
						("Cannot parse " + schemaName + " as Avro: " + ex.getMessage()).replaceAll("\\p{Cntrl}", " "));
			}
		});
	}

	/** Returns a named schema's full name from its text alone, without its references. */
	static @Nullable String fullName(String text) {
		JsonNode schema = tree(text);
		String name = schema.path("name").textValue();
		String namespace = schema.path("namespace").asText("");
		return (name == null || name.contains(".") || namespace.isEmpty()) ? name : namespace + "." + name;
	}

	/**
	 * Prints a schema without the property that Avro's code generator adds to strings, so
	 * that it equals the schema that the class was generated from.
	 */
	static String print(Schema schema) {
		JsonNode plain = withoutJavaString(tree(schema.toString()));
		return new String(JsonMapping.standard().codec(JsonNode.class).write(plain), StandardCharsets.UTF_8);
	}

	private static JsonNode withoutJavaString(JsonNode schema) {
		if (schema instanceof ArrayNode list) {
			for (int i = 0; i < list.size(); i++) {
				list.set(i, withoutJavaString(list.get(i)));
			}
		}
		if (schema instanceof ObjectNode object) {
			if (object.remove(GenericData.STRING_PROP) != null && object.size() == 1) {
				return object.path("type");
			}
			Stream.of("type", "fields", "items", "values")
				.filter(object::has)
				.forEach((name) -> object.set(name, withoutJavaString(object.get(name))));
		}
		return schema;
	}

	private static JsonNode tree(String text) {
		try {
			JsonNode tree = JsonMapping.standard().codec(JsonNode.class).read(text.getBytes(StandardCharsets.UTF_8));
			return Objects.requireNonNullElse(tree, NullNode.getInstance());
		}
		catch (JsonException ex) {
			throw new InvalidConfigurationException("Cannot parse the given schema as Avro: " + ex.getMessage());
		}
	}

	/** Tells whether a schema is written without a length, as Confluent's serdes do. */
	static boolean isRawBytes(Schema schema) {
		return schema.getType() == Schema.Type.BYTES;
	}

	/** Names a schema's type in a message. */
	static String describe(Schema schema) {
		LogicalType logical = schema.getLogicalType();
		if (logical instanceof LogicalTypes.Decimal decimal) {
			return "decimal(" + decimal.getPrecision() + ", " + decimal.getScale() + ")";
		}
		return (logical != null) ? logical.getName() : schema.getFullName();
	}

}
