package dev.sluice.jdbc;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.BinaryNode;
import com.fasterxml.jackson.databind.node.POJONode;
import org.jspecify.annotations.Nullable;
import org.springframework.util.ClassUtils;

/**
 * Reads the {@code JsonNode} trees of one major version of Jackson.
 */
interface JsonTrees {

	/** Returns the reader for a class of nodes, or null if it is another class. */
	static @Nullable JsonTrees of(Class<?> type) {
		if (JsonNode.class.isAssignableFrom(type)) {
			return Jackson2Trees.INSTANCE;
		}
		return (Jackson2Trees.HAS_JACKSON_3 && Jackson3Trees.isNode(type)) ? Jackson3Trees.INSTANCE : null;
	}

	/** Returns the name of the node's type, such as OBJECT or ARRAY. */
	String kind(Object node);

	/** Returns an object's field, null for a JSON null, or {@link Absent#VALUE}. */
	@Nullable Object field(Object node, String name);

	/** Returns a scalar's Java value, or the JSON text of an object or array. */
	@Nullable Object value(Object node);

	/** Reads the trees of Jackson 2. */
	enum Jackson2Trees implements JsonTrees {

		INSTANCE;

		private static final boolean HAS_JACKSON_3 = ClassUtils.isPresent("tools.jackson.databind.JsonNode",
				JsonTrees.class.getClassLoader());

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
				case STRING -> node.textValue();
				case BOOLEAN -> node.booleanValue();
				case NUMBER -> node.numberValue();
				case BINARY -> ((BinaryNode) node).binaryValue();
				case POJO -> ((POJONode) node).getPojo();
				case OBJECT, ARRAY -> node.toString();
			};
		}

	}

}
