package dev.sluice.schema;

import java.nio.charset.StandardCharsets;
import java.util.List;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.NullNode;
import dev.sluice.serde.JsonCodec;
import dev.sluice.serde.JsonException;
import dev.sluice.serde.JsonMapping;
import org.apache.kafka.common.config.ConfigException;

/**
 * A schema as the registry takes and gives it.
 *
 * @param json the schema
 * @param references where its {@code $ref}s point
 */
record SchemaText(String json, List<SchemaReference> references) {

	private static final JsonCodec<JsonNode> TREES = JsonMapping.standard().codec(JsonNode.class);

	/** Drops the white space, so that a reformatted file is not a new version. */
	static SchemaText compact(String json, List<SchemaReference> references) {
		JsonNode tree = new SchemaText(json, references).tree();
		if (!tree.isObject() && !tree.isBoolean()) {
			throw new ConfigException("A JSON Schema is an object, and the given one is not");
		}
		return new SchemaText(tree.toString(), List.copyOf(references));
	}

	static JsonNode parse(byte[] json, int offset, int length) {
		JsonNode tree = TREES.read(json, offset, length);
		return (tree != null) ? tree : NullNode.getInstance();
	}

	JsonNode tree() {
		byte[] bytes = this.json.getBytes(StandardCharsets.UTF_8);
		try {
			return parse(bytes, 0, bytes.length);
		}
		catch (JsonException ex) {
			throw new ConfigException("The schema is not JSON. " + ex.getMessage());
		}
	}

}
