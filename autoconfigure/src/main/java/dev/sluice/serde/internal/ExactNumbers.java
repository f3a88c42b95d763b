package dev.sluice.serde.internal;

import java.math.BigDecimal;
import java.math.BigInteger;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.BigIntegerNode;
import com.fasterxml.jackson.databind.node.DecimalNode;
import com.fasterxml.jackson.databind.node.IntNode;
import com.fasterxml.jackson.databind.node.LongNode;

/**
 * Creates tree nodes for numbers that are written as they were read. Jackson's own nodes
 * turn {@code 0.0000001} into {@code 1E-7}, and lose the sign of {@code -0} and
 * {@code -0.0}. They write their value's {@code toString()}, so that is overridden.
 */
public final class ExactNumbers {

	private static final JsonNode NEGATIVE_ZERO = BigIntegerNode.valueOf(new NegativeZero());

	private ExactNumbers() {
	}

	public static JsonNode integer(BigInteger value, String text) {
		if (value.bitLength() < Integer.SIZE) {
			return text.equals("-0") ? NEGATIVE_ZERO : IntNode.valueOf(value.intValue());
		}
		return (value.bitLength() < Long.SIZE) ? LongNode.valueOf(value.longValue()) : BigIntegerNode.valueOf(value);
	}

	public static JsonNode fraction(BigDecimal value, String text) {
		return DecimalNode.valueOf(value.toString().equals(text) ? value : new DecimalWithText(value, text));
	}

	private static final class NegativeZero extends BigInteger {

		NegativeZero() {
			super("0");
		}

		@Override
		public String toString() {
			return "-0";
		}

	}

	private static final class DecimalWithText extends BigDecimal {

		private final String text;

		DecimalWithText(BigDecimal value, String text) {
			super(value.unscaledValue(), value.scale());
			this.text = text;
		}

		@Override
		public String toString() {
			return this.text;
		}

	}

}
