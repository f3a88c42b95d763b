package dev.sluice.serde;

import java.io.IOException;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.util.JsonParserDelegate;
import com.fasterxml.jackson.databind.AbstractTypeResolver;
import com.fasterxml.jackson.databind.BeanDescription;
import com.fasterxml.jackson.databind.DeserializationConfig;
import com.fasterxml.jackson.databind.DeserializationContext;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonDeserializer;
import com.fasterxml.jackson.databind.cfg.CoercionAction;
import com.fasterxml.jackson.databind.cfg.CoercionInputShape;
import com.fasterxml.jackson.databind.cfg.DeserializerFactoryConfig;
import com.fasterxml.jackson.databind.deser.BeanDeserializerFactory;
import com.fasterxml.jackson.databind.deser.BeanDeserializerModifier;
import com.fasterxml.jackson.databind.deser.DeserializerFactory;
import com.fasterxml.jackson.databind.deser.Deserializers;
import com.fasterxml.jackson.databind.deser.KeyDeserializers;
import com.fasterxml.jackson.databind.deser.ValueInstantiators;
import com.fasterxml.jackson.databind.deser.std.DelegatingDeserializer;
import com.fasterxml.jackson.databind.type.ArrayType;
import com.fasterxml.jackson.databind.type.LogicalType;
import com.fasterxml.jackson.databind.type.ReferenceType;
import dev.sluice.serde.internal.KnownClasses;

/**
 * Wraps Jackson 2's deserializers of numbers and times in {@link ValueChecks}.
 */
final class Jackson2ValueChecks extends BeanDeserializerModifier {

	private final boolean truncatesFractions;

	private Jackson2ValueChecks(boolean truncatesFractions) {
		this.truncatesFractions = truncatesFractions;
	}

	/** Gives a factory in which the checks come after the application's own modifiers. */
	static DeserializerFactory addTo(DeserializerFactory factory, boolean truncatesFractions) {
		BeanDeserializerFactory original = (BeanDeserializerFactory) factory;
		return original
			.withConfig(new WithLastModifier(original.getFactoryConfig(), new Jackson2ValueChecks(truncatesFractions)));
	}

	@Override
	public JsonDeserializer<?> modifyDeserializer(DeserializationConfig config, BeanDescription description,
			JsonDeserializer<?> deserializer) {
		Class<?> type = description.getBeanClass();
		boolean integers = ValueChecks.holdsIntegers(type) && !this.truncatesFractions
				&& config.without(DeserializationFeature.ACCEPT_FLOAT_AS_INT)
					.findCoercionAction(LogicalType.Integer, type.isArray() ? type.getComponentType() : type,
							CoercionInputShape.Float) == CoercionAction.Fail;
		return ((integers || ValueChecks.hasRange(type)) && KnownClasses.isJacksons(deserializer.getClass()))
				? new Checked(deserializer, type, integers) : deserializer;
	}

	@Override
	public JsonDeserializer<?> modifyArrayDeserializer(DeserializationConfig config, ArrayType type,
			BeanDescription description, JsonDeserializer<?> deserializer) {
		return modifyDeserializer(config, description, deserializer);
	}

	@Override
	public JsonDeserializer<?> modifyReferenceDeserializer(DeserializationConfig config, ReferenceType type,
			BeanDescription description, JsonDeserializer<?> deserializer) {
		return modifyDeserializer(config, description, deserializer);
	}

	/** Jackson's own methods can add a modifier only in front of the others. */
	private static final class WithLastModifier extends DeserializerFactoryConfig {

		WithLastModifier(DeserializerFactoryConfig config, BeanDeserializerModifier last) {
			super(all(config.deserializers()).toArray(Deserializers[]::new),
					all(config.keyDeserializers()).toArray(KeyDeserializers[]::new),
					Stream.concat(all(config.deserializerModifiers()), Stream.of(last))
						.toArray(BeanDeserializerModifier[]::new),
					all(config.abstractTypeResolvers()).toArray(AbstractTypeResolver[]::new),
					all(config.valueInstantiators()).toArray(ValueInstantiators[]::new));
		}

		private static <T> Stream<T> all(Iterable<T> parts) {
			return StreamSupport.stream(parts.spliterator(), false);
		}

	}

	private static final class Checked extends DelegatingDeserializer {

		private final Class<?> type;

		private final boolean integers;

		Checked(JsonDeserializer<?> delegate, Class<?> type, boolean integers) {
			super(delegate);
			this.type = type;
			this.integers = integers;
		}

		@Override
		protected JsonDeserializer<?> newDelegatingInstance(JsonDeserializer<?> delegate) {
			return new Checked(delegate, this.type, this.integers);
		}

		@Override
		public Object deserialize(JsonParser parser, DeserializationContext context) throws IOException {
			if (this.integers) {
				boolean mayHaveFraction = parser.hasToken(JsonToken.VALUE_NUMBER_FLOAT)
						|| parser.isExpectedStartArrayToken();
				return super.deserialize(mayHaveFraction ? new WholeNumbers(parser, this.type) : parser, context);
			}
			Object value = super.deserialize(parser, context);
			if (ValueChecks.isOutOfRange(value)) {
				ValueChecks.requireIntended(value, parser.getText());
			}
			return value;
		}

	}

	/** Refuses fractions, and converts {@code 1.0} without going through a double. */
	private static final class WholeNumbers extends JsonParserDelegate {

		private final Class<?> type;

		WholeNumbers(JsonParser parser, Class<?> type) throws IOException {
			super(parser);
			this.type = type;
			check(parser.currentToken());
		}

		@Override
		public JsonToken nextToken() throws IOException {
			return check(super.nextToken());
		}

		private JsonToken check(JsonToken token) throws IOException {
			if (token == JsonToken.VALUE_NUMBER_FLOAT) {
				ValueChecks.requireWhole(getDecimalValue(), this.type);
			}
			return token;
		}

		@Override
		public long getValueAsLong() throws IOException {
			return hasToken(JsonToken.VALUE_NUMBER_FLOAT) ? getDecimalValue().longValueExact() : super.getValueAsLong();
		}

	}

}
