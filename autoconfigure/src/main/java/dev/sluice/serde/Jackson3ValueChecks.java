package dev.sluice.serde;

import java.util.OptionalInt;
import java.util.OptionalLong;

import dev.sluice.serde.internal.KnownClasses;
import tools.jackson.core.JsonParser;
import tools.jackson.core.JsonToken;
import tools.jackson.core.util.JsonParserDelegate;
import tools.jackson.databind.BeanDescription;
import tools.jackson.databind.DeserializationConfig;
import tools.jackson.databind.DeserializationContext;
import tools.jackson.databind.DeserializationFeature;
import tools.jackson.databind.ValueDeserializer;
import tools.jackson.databind.cfg.CoercionAction;
import tools.jackson.databind.cfg.CoercionInputShape;
import tools.jackson.databind.deser.DeserializerFactory;
import tools.jackson.databind.deser.ValueDeserializerModifier;
import tools.jackson.databind.deser.std.DelegatingDeserializer;
import tools.jackson.databind.ext.jdk8.OptionalIntDeserializer;
import tools.jackson.databind.ext.jdk8.OptionalLongDeserializer;
import tools.jackson.databind.module.SimpleDeserializers;
import tools.jackson.databind.type.ArrayType;
import tools.jackson.databind.type.LogicalType;
import tools.jackson.databind.type.ReferenceType;

/**
 * Wraps Jackson 3's deserializers of numbers and times in {@link ValueChecks}.
 */
final class Jackson3ValueChecks extends ValueDeserializerModifier {

	private final boolean truncatesFractions;

	private Jackson3ValueChecks(boolean truncatesFractions) {
		this.truncatesFractions = truncatesFractions;
	}

	/** Gives a factory in which the checks come after the application's own modifiers. */
	static DeserializerFactory addTo(DeserializerFactory factory, boolean truncatesFractions) {
		// Jackson passes these two to modifiers only if a module supplies them.
		return factory
			.withAdditionalDeserializers(
					new SimpleDeserializers().addDeserializer(OptionalInt.class, new OptionalIntDeserializer())
						.addDeserializer(OptionalLong.class, new OptionalLongDeserializer()))
			.withDeserializerModifier(new Jackson3ValueChecks(truncatesFractions));
	}

	@Override
	public ValueDeserializer<?> modifyDeserializer(DeserializationConfig config, BeanDescription.Supplier description,
			ValueDeserializer<?> deserializer) {
		Class<?> type = description.getBeanClass();
		boolean integers = ValueChecks.holdsIntegers(type) && !this.truncatesFractions
				&& config.without(DeserializationFeature.ACCEPT_FLOAT_AS_INT)
					.findCoercionAction(LogicalType.Integer, type.isArray() ? type.getComponentType() : type,
							CoercionInputShape.Float) == CoercionAction.Fail;
		return ((integers || ValueChecks.hasRange(type)) && KnownClasses.isJacksons(deserializer.getClass()))
				? new Checked(deserializer, type, integers) : deserializer;
	}

	@Override
	public ValueDeserializer<?> modifyArrayDeserializer(DeserializationConfig config, ArrayType type,
			BeanDescription.Supplier description, ValueDeserializer<?> deserializer) {
		return modifyDeserializer(config, description, deserializer);
	}

	@Override
	public ValueDeserializer<?> modifyReferenceDeserializer(DeserializationConfig config, ReferenceType type,
			BeanDescription.Supplier description, ValueDeserializer<?> deserializer) {
		return modifyDeserializer(config, description, deserializer);
	}

	private static final class Checked extends DelegatingDeserializer {

		private final Class<?> type;

		private final boolean integers;

		Checked(ValueDeserializer<?> delegate, Class<?> type, boolean integers) {
			super(delegate);
			this.type = type;
			this.integers = integers;
		}

		@Override
		protected ValueDeserializer<?> newDelegatingInstance(ValueDeserializer<?> delegate) {
			return new Checked(delegate, this.type, this.integers);
		}

		@Override
		public Object deserialize(JsonParser parser, DeserializationContext context) {
			if (this.integers) {
				boolean mayHaveFraction = parser.hasToken(JsonToken.VALUE_NUMBER_FLOAT)
						|| parser.isExpectedStartArrayToken();
				return super.deserialize(mayHaveFraction ? new WholeNumbers(parser, this.type) : parser, context);
			}
			Object value = super.deserialize(parser, context);
			if (ValueChecks.isOutOfRange(value)) {
				ValueChecks.requireIntended(value, parser.getString());
			}
			return value;
		}

	}

	/** Refuses fractions, and converts {@code 1.0} without going through a double. */
	private static final class WholeNumbers extends JsonParserDelegate {

		private final Class<?> type;

		WholeNumbers(JsonParser parser, Class<?> type) {
			super(parser);
			this.type = type;
			check(parser.currentToken());
		}

		@Override
		public JsonToken nextToken() {
			return check(super.nextToken());
		}

		private JsonToken check(JsonToken token) {
			if (token == JsonToken.VALUE_NUMBER_FLOAT) {
				ValueChecks.requireWhole(getDecimalValue(), this.type);
			}
			return token;
		}

		@Override
		public long getValueAsLong() {
			return hasToken(JsonToken.VALUE_NUMBER_FLOAT) ? getDecimalValue().longValueExact() : super.getValueAsLong();
		}

	}

}
