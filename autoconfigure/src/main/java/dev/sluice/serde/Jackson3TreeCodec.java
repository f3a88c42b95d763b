package dev.sluice.serde;

import java.util.Objects;

import com.fasterxml.jackson.databind.JsonNode;
import tools.jackson.databind.json.JsonMapper;
import tools.jackson.databind.node.ArrayNode;
import tools.jackson.databind.node.JsonNodeFactory;
import tools.jackson.databind.node.ObjectNode;

/**
 * Reads and writes rows that are Jackson 3's trees. They are converted from Jackson 2's,
 * so that both have the same exact numbers, limits and messages.
 */
final class Jackson3TreeCodec implements JsonCodec<Object> {

	private static final JsonNodeFactory NODES = JsonNodeFactory.instance;

	private static final JsonCodec<Object> WRITER = new Jackson3Mapping(JsonMapper.shared()).view()
		.codecOf(tools.jackson.databind.JsonNode.class);

	private final JsonCodec<JsonNode> trees;

	private Jackson3TreeCodec(JsonCodec<JsonNode> trees) {
		this.trees = trees;
	}

	static JsonCodec<Object> of(Class<?> type, JsonCodec<JsonNode> trees) {
		JsonCodec<Object> all = new Jackson3TreeCodec(trees);
		return (type == tools.jackson.databind.JsonNode.class) ? all : new TreeSubtypeCodec(all, type);
	}

	@Override
	public Object read(byte[] json, int offset, int length) {
		return convert(Objects.requireNonNull(this.trees.read(json, offset, length)));
	}

	private static tools.jackson.databind.JsonNode convert(JsonNode node) {
		if (node.isObject()) {
			ObjectNode object = NODES.objectNode();
			node.properties().forEach((member) -> object.set(member.getKey(), convert(member.getValue())));
			return object;
		}
		if (node.isArray()) {
			ArrayNode array = NODES.arrayNode(node.size());
			node.forEach((element) -> array.add(convert(element)));
			return array;
		}
		if (node.isNumber()) {
			return switch (node.numberType()) {
				case INT -> NODES.numberNode(node.intValue());
				case LONG -> NODES.numberNode(node.longValue());
				case BIG_INTEGER -> NODES.numberNode(node.bigIntegerValue());
				default -> NODES.numberNode(node.decimalValue());
			};
		}
		return node.isTextual() ? NODES.stringNode(node.textValue())
				: node.isBoolean() ? NODES.booleanNode(node.booleanValue()) : NODES.nullNode();
	}

	@Override
	public byte[] write(Object value) {
		return WRITER.write(value);
	}

}
