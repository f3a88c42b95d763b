package dev.sluice.serde.internal;

import java.math.BigDecimal;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.function.Predicate;

import com.fasterxml.jackson.core.io.NumberOutput;

/**
 * Writes the usual values of one declared type. For any other value, such as one of a
 * subclass, it throws, and the mapper writes the whole record.
 */
interface ValueWriter {

	void write(Object value, JsonOutputBuffer out) throws Throwable;

	/** Tells whether {@code NON_EMPTY} leaves the value out. */
	default boolean isEmpty(Object value) {
		return false;
	}

	/**
	 * Writes strings.
	 *
	 * @param combinesSurrogates whether an emoji is written as UTF-8, not as two escapes
	 */
	record OfString(boolean combinesSurrogates) implements ValueWriter {

		@Override
		public void write(Object value, JsonOutputBuffer out) {
			out.addString((String) value, this.combinesSurrogates);
		}

		@Override
		public boolean isEmpty(Object value) {
			return ((String) value).isEmpty();
		}

	}

	record OfFormatted(StringFormat format) implements ValueWriter {

		private static final UUID NIL = new UUID(0, 0);

		@Override
		public void write(Object value, JsonOutputBuffer out) {
			String text = this.format.print().apply(value);
			if (text == null) {
				throw NeedsMapperException.unusualValue();
			}
			out.addQuoted(text);
		}

		@Override
		public boolean isEmpty(Object value) {
			return NIL.equals(this.format.type().cast(value));
		}

	}

	record OfBoolean() implements ValueWriter {

		@Override
		public void write(Object value, JsonOutputBuffer out) {
			out.addLiteral((Boolean) value ? "true" : "false");
		}

	}

	/** Writes an {@code Integer} or a {@code Long}. */
	record OfInteger(Class<? extends Number> type) implements ValueWriter {

		@Override
		public void write(Object value, JsonOutputBuffer out) {
			out.addInteger(this.type.cast(value).longValue());
		}

	}

	/**
	 * Writes a {@code Double} or a {@code Float}.
	 *
	 * @param type which of the two
	 * @param shortest whether Jackson's own algorithm prints them, not the JDK's
	 */
	record OfFloatingPoint(Class<? extends Number> type, boolean shortest) implements ValueWriter {

		@Override
		public void write(Object value, JsonOutputBuffer out) {
			double number = this.type.cast(value).doubleValue();
			if (!Double.isFinite(number)) {
				throw NeedsMapperException.unusualValue();
			}
			out.addLiteral((value instanceof Float) ? NumberOutput.toString((float) number, this.shortest)
					: NumberOutput.toString(number, this.shortest));
		}

	}

	/**
	 * Writes a {@code BigDecimal}.
	 *
	 * @param plain whether the mapper never writes an exponent
	 */
	record OfDecimal(boolean plain) implements ValueWriter {

		@Override
		public void write(Object value, JsonOutputBuffer out) {
			BigDecimal number = (BigDecimal) value;
			if (number.getClass() != BigDecimal.class || (this.plain && !JsonOutputBuffer.isShortAndPlain(number))) {
				throw NeedsMapperException.unusualValue();
			}
			out.addDecimal(number);
		}

	}

	/**
	 * Writes enum constants.
	 *
	 * @param type the enum
	 * @param texts what the mapper writes for each constant, by ordinal
	 */
	record OfEnum(Class<?> type, List<byte[]> texts) implements ValueWriter {

		@Override
		@SuppressWarnings("EnumOrdinal") // The list was made from the same class.
		public void write(Object value, JsonOutputBuffer out) {
			out.add(this.texts.get(((Enum<?>) this.type.cast(value)).ordinal()));
		}

	}

	/**
	 * Writes collections.
	 *
	 * @param known tells the classes of collections that are on the list
	 * @param elements writes their elements
	 */
	record OfCollection(Predicate<Class<?>> known, ValueWriter elements) implements ValueWriter {

		@Override
		public void write(Object value, JsonOutputBuffer out) throws Throwable {
			out.open('[');
			for (Object element : (Collection<?>) checked(value, this.known)) {
				if (element == null) {
					out.addNull();
				}
				else {
					this.elements.write(element, out);
				}
				out.endMember();
			}
			out.close(']');
		}

		@Override
		public boolean isEmpty(Object value) {
			return ((Collection<?>) checked(value, this.known)).isEmpty();
		}

	}

	/**
	 * Writes maps whose keys are strings.
	 *
	 * @param known tells the classes of maps that are on the list
	 * @param keys writes their keys
	 * @param omission which entries are left out
	 * @param values writes their values
	 */
	record OfMap(Predicate<Class<?>> known, ValueWriter keys, Omission omission,
			ValueWriter values) implements ValueWriter {

		@Override
		public void write(Object map, JsonOutputBuffer out) throws Throwable {
			out.open('{');
			for (Map.Entry<?, ?> entry : ((Map<?, ?>) checked(map, this.known)).entrySet()) {
				Object value = entry.getValue();
				if (!this.omission.omits(value, this.values)) {
					this.keys.write(entry.getKey(), out);
					out.endName();
					if (value == null) {
						out.addNull();
					}
					else {
						this.values.write(value, out);
					}
					out.endMember();
				}
			}
			out.close('}');
		}

		@Override
		public boolean isEmpty(Object value) {
			Map<?, ?> map = (Map<?, ?>) checked(value, this.known);
			for (Object entryValue : map.values()) {
				if (!this.omission.omits(entryValue, this.values)) {
					return false;
				}
			}
			if (!map.isEmpty()) {
				// Jackson's versions differ on a map whose entries are all left out.
				throw NeedsMapperException.unusualValue();
			}
			return true;
		}

	}

	private static Object checked(Object container, Predicate<Class<?>> known) {
		if (!known.test(container.getClass())) {
			throw NeedsMapperException.unusualValue();
		}
		return container;
	}

}
