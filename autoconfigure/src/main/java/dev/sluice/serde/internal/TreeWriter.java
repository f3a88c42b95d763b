package dev.sluice.serde.internal;

import java.util.Map;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.BigIntegerNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.DecimalNode;
import com.fasterxml.jackson.databind.node.DoubleNode;
import com.fasterxml.jackson.databind.node.IntNode;
import com.fasterxml.jackson.databind.node.LongNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;

/**
 * Writes {@link JsonNode} rows as Sluice's default mapper does.
 */
final class TreeWriter implements ValueWriter {

	@Override
	public void write(Object value, JsonOutputBuffer out) {
		JsonNode node = (JsonNode) value;
		Class<?> type = node.getClass();
		if (type == ObjectNode.class) {
			object((ObjectNode) node, out);
		}
		else if (type == ArrayNode.class) {
			array((ArrayNode) node, out);
		}
		else if (type == TextNode.class) {
			out.addString(node.textValue(), true);
		}
		else if (type == IntNode.class || type == LongNode.class) {
			out.addInteger(node.longValue());
		}
		else if (type == DecimalNode.class) {
			out.addDecimal(node.decimalValue());
		}
		else if (type == BooleanNode.class || type == NullNode.class || type == BigIntegerNode.class) {
			out.addLiteral(node.asText());
		}
		else if (type == DoubleNode.class && Double.isFinite(node.doubleValue())) {
			out.addLiteral(Double.toString(node.doubleValue()));
		}
		else {
			throw NeedsMapperException.unusualValue();
		}
	}

	private void object(ObjectNode object, JsonOutputBuffer out) {
		out.open('{');
		for (Map.Entry<String, JsonNode> member : object.properties()) {
			out.addString(member.getKey(), true);
			out.endName();
			write(member.getValue(), out);
			out.endMember();
		}
		out.close('}');
	}

	private void array(ArrayNode array, JsonOutputBuffer out) {
		out.open('[');
		for (int i = 0; i < array.size(); i++) {
			write(array.get(i), out);
			out.endMember();
		}
		out.close(']');
	}

}
