package dev.sluice.jdbc;

import org.jspecify.annotations.Nullable;
import tools.jackson.databind.JsonNode;
import tools.jackson.databind.node.POJONode;

/**
 * Reads the trees of Jackson 3. This class is loaded only if Jackson 3 is present.
 */
enum Jackson3Trees implements JsonTrees {

	INSTANCE;

	static boolean isNode(Class<?> type) {
		return JsonNode.class.isAssignableFrom(type);
	}

	@Override
	public String kind(Object node) {
		return ((JsonNode) node).getNodeType().name();
	}

	@Override
	public @Nullable Object field(Object node, String name) {
		JsonNode field = ((JsonNode) node).path(name);
		return field.isMissingNode() ? Absent.VALUE : (field.isNull() ? null : field);
	}

	@Override
	public @Nullable Object value(Object tree) {
		JsonNode node = (JsonNode) tree;
		return switch (node.getNodeType()) {
			case NULL, MISSING -> null;
			case STRING -> node.stringValue();
			case BOOLEAN -> node.booleanValue();
			case NUMBER -> node.numberValue();
			case BINARY -> node.binaryValue();
			case POJO -> ((POJONode) node).getPojo();
			case OBJECT, ARRAY -> node.toString();
		};
	}

}
