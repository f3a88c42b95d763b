package dev.sluice.schema.json;

import java.nio.charset.StandardCharsets;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.NullNode;
import dev.sluice.serde.JsonCodec;
import dev.sluice.serde.JsonException;
import dev.sluice.serde.JsonMapping;
import org.apache.kafka.common.config.ConfigException;

/**
 * Parses the text of JSON Schemas and of the rows to validate.
 */
public final class JsonSchemaText {

	private static final JsonCodec<JsonNode> TREES = JsonMapping.standard().codec(JsonNode.class);

	private JsonSchemaText() {
	}

	/**
	 * Removes a schema's white space, so that a reformatted file is not a new version.
	 * @param schema the schema
	 * @return the text to register
	 * @throws ConfigException if it is not a JSON Schema
	 */
	public static String compact(String schema) {
		JsonNode tree = parseSchema(schema);
		if (!tree.isObject() && !tree.isBoolean()) {
			throw new ConfigException("A JSON Schema is an object, and the given one is not");
		}
		return tree.toString();
	}

	static JsonNode parseSchema(String schema) {
		byte[] bytes = schema.getBytes(StandardCharsets.UTF_8);
		try {
			return parse(bytes, 0, bytes.length);
		}
		catch (JsonException ex) {
			throw new ConfigException("The schema is not JSON. " + ex.getMessage());
		}
	}

	static JsonNode parse(byte[] json, int offset, int length) {
		JsonNode tree = TREES.read(json, offset, length);
		return (tree != null) ? tree : NullNode.getInstance();
	}

}
