package dev.sluice.serde;

import java.io.IOException;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.deser.std.StdDeserializer;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.sluice.serde.internal.ExactNumbers;

/**
 * Builds trees with {@link ExactNumbers}, which are written as they were read.
 */
final class ExactTreeDeserializer extends StdDeserializer<JsonNode> {

	ExactTreeDeserializer() {
		super(JsonNode.class);
	}

	@Override
	public JsonNode getNullValue(DeserializationContext context) {
		return NullNode.getInstance();
	}

	@Override
	public JsonNode deserialize(JsonParser parser, DeserializationContext context) throws IOException {
		return switch (parser.currentToken()) {
			case START_OBJECT -> {
				ObjectNode object = context.getNodeFactory().objectNode();
				for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
					parser.nextToken();
					object.replace(name, deserialize(parser, context));
				}
				yield object;
			}
			case START_ARRAY -> {
				ArrayNode array = context.getNodeFactory().arrayNode();
				while (parser.nextToken() != JsonToken.END_ARRAY) {
					array.add(deserialize(parser, context));
				}
				yield array;
			}
			case VALUE_STRING -> TextNode.valueOf(parser.getText());
			case VALUE_NUMBER_INT -> ExactNumbers.integer(parser.getBigIntegerValue(), parser.getText());
			case VALUE_NUMBER_FLOAT -> ExactNumbers.fraction(parser.getDecimalValue(), parser.getText());
			case VALUE_TRUE -> BooleanNode.TRUE;
			case VALUE_FALSE -> BooleanNode.FALSE;
			case VALUE_NULL -> NullNode.getInstance();
			default -> (JsonNode) context.handleUnexpectedToken(JsonNode.class, parser);
		};
	}

}
