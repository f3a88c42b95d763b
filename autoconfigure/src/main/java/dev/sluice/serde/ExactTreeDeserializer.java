package dev.sluice.serde;

import java.io.IOException;
import java.math.BigDecimal;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.deser.std.StdDeserializer;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.BigIntegerNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.DecimalNode;
import com.fasterxml.jackson.databind.node.IntNode;
import com.fasterxml.jackson.databind.node.LongNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;

/**
 * Builds trees whose fractions are written as they were read. Jackson's own trees turn
 * {@code 0.0000001} into {@code 1E-7} and lose the sign of {@code -0.0}.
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
			case VALUE_NUMBER_INT -> switch (parser.getNumberType()) {
				case INT -> IntNode.valueOf(parser.getIntValue());
				case LONG -> LongNode.valueOf(parser.getLongValue());
				default -> BigIntegerNode.valueOf(parser.getBigIntegerValue());
			};
			case VALUE_NUMBER_FLOAT -> DecimalNode.valueOf(asSpelled(parser.getDecimalValue(), parser.getText()));
			case VALUE_TRUE -> BooleanNode.TRUE;
			case VALUE_FALSE -> BooleanNode.FALSE;
			case VALUE_NULL -> NullNode.getInstance();
			default -> (JsonNode) context.handleUnexpectedToken(JsonNode.class, parser);
		};
	}

	private static BigDecimal asSpelled(BigDecimal value, String text) {
		return value.toString().equals(text) ? value : new Spelled(text);
	}

	// DecimalNode writes its value's toString(), and cannot be told otherwise.
	private static final class Spelled extends BigDecimal {

		private final String text;

		Spelled(String text) {
			super(text);
			this.text = text;
		}

		@Override
		public String toString() {
			return this.text;
		}

	}

}
