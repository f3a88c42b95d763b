package dev.sluice.serde.internal;

import java.util.Map;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.DecimalNode;
import com.fasterxml.jackson.databind.node.IntNode;
import com.fasterxml.jackson.databind.node.LongNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;

/**
 * Writes dynamic rows, as the default mapper does.
 *
 * @param texts writes names and strings
 * @param otherwise writes the nodes of other classes
 */
record TreeWriter(TextWriter texts, OfMapper otherwise) implements ValueWriter {

	@Override
	public void write(Object value, Draft draft) {
		JsonNode node = (JsonNode) value;
		Class<?> type = node.getClass();
		if (type == ObjectNode.class) {
			object((ObjectNode) node, draft);
		}
		else if (type == ArrayNode.class) {
			array((ArrayNode) node, draft);
		}
		else if (type == TextNode.class) {
			this.texts.write(node.textValue(), draft);
		}
		else if (type == IntNode.class || type == LongNode.class) {
			draft.addWhole(node.longValue());
		}
		else if (type == BooleanNode.class || type == NullNode.class) {
			draft.addLiteral(node.asText());
		}
		else if (type != DecimalNode.class || !draft.addDecimal(node.decimalValue())) {
			this.otherwise.write(node, draft);
		}
	}

	private void object(ObjectNode object, Draft draft) {
		draft.open('{');
		for (Map.Entry<String, JsonNode> member : object.properties()) {
			this.texts.write(member.getKey(), draft);
			draft.endName();
			write(member.getValue(), draft);
			draft.endMember();
		}
		draft.close('}');
	}

	private void array(ArrayNode array, Draft draft) {
		draft.open('[');
		for (int i = 0; i < array.size(); i++) {
			write(array.get(i), draft);
			draft.endMember();
		}
		draft.close(']');
	}

}
