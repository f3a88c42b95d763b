package dev.sluice.json;

import java.math.BigDecimal;
import java.math.MathContext;
import java.math.RoundingMode;
import java.util.Map;
import java.util.function.BinaryOperator;
import java.util.function.IntPredicate;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.DecimalNode;
import com.fasterxml.jackson.databind.node.TextNode;
import org.jspecify.annotations.Nullable;

/**
 * The operators of expressions. Their arithmetic is decimal and exact.
 */
final class Operators {

	static final Operation NEGATE = Functions.ofNumber(BigDecimal::negate);

	private static final int QUOTIENT_DIGITS = MathContext.DECIMAL128.getPrecision();

	/** A power with more bits is past the limit of digits, and is not even computed. */
	private static final int MAX_BITS = 4 * Values.MAX_DIGITS;

	private static final Operation ADD = arithmetic(BigDecimal::add);

	private static final Map<String, Operation> BINARY = Map.ofEntries(
			Map.entry("+", Operation.value(2, 2, Operators::plus)), Map.entry("-", arithmetic(BigDecimal::subtract)),
			Map.entry("*", arithmetic(BigDecimal::multiply)), Map.entry("/", arithmetic(Operators::divide)),
			Map.entry("%", arithmetic((left, right) -> left.remainder(divisor(right)))),
			Map.entry("^", Operation.value(2, 2, Operators::power)), Map.entry("==", equality(true)),
			Map.entry("!=", equality(false)), Map.entry("<", comparison((order) -> order < 0)),
			Map.entry("<=", comparison((order) -> order <= 0)), Map.entry(">", comparison((order) -> order > 0)),
			Map.entry(">=", comparison((order) -> order >= 0)));

	private Operators() {
	}

	static @Nullable Operation binary(String symbol) {
		return BINARY.get(symbol);
	}

	static Operation matches(String pattern) {
		Regex regex = Regex.compileWhole(pattern);
		return Operation.test(1, (values, work) -> {
			String text = Values.text(values[0], work);
			work.countText((long) text.length() * regex.size() / 4);
			return regex.isFoundIn(text);
		});
	}

	private static Operation arithmetic(BinaryOperator<BigDecimal> operator) {
		return Operation.value(2, 2, (values, work) -> DecimalNode.valueOf(
				Values.bounded(operator.apply(Values.number(values[0], work), Values.number(values[1], work)), work)));
	}

	private static Operation equality(boolean equal) {
		return Operation.test(2, (values, work) -> Values.areEqual(values[0], values[1], work) == equal).ifNull(null);
	}

	private static Operation comparison(IntPredicate order) {
		return Operation.test(2, (values, work) -> order.test(Values.compare(values[0], values[1], work)));
	}

	private static JsonNode plus(JsonNode[] values, WorkLimit work) {
		return (values[0].isTextual() || values[1].isTextual())
				? TextNode.valueOf(Values.text(values[0], work) + Values.text(values[1], work))
				: ADD.body().apply(values, work);
	}

	/** A quotient that ends has no more digits than this precision, so it is exact. */
	private static BigDecimal divide(BigDecimal left, BigDecimal right) {
		int digits = Math.max(QUOTIENT_DIGITS, left.precision() + (10 * right.precision() + 2) / 3);
		return left.divide(divisor(right), new MathContext(digits, RoundingMode.HALF_UP));
	}

	private static BigDecimal divisor(BigDecimal number) {
		if (number.signum() == 0) {
			throw new JsonRecordException("it divides by zero");
		}
		return number;
	}

	private static JsonNode power(JsonNode[] values, WorkLimit work) {
		BigDecimal base = Values.number(values[0], work);
		int exponent = Values.whole(values[1], work);
		long times = Math.abs((long) exponent);
		if (times > MAX_BITS || times * (base.unscaledValue().bitLength() - 1) > MAX_BITS) {
			throw Values.tooManyDigits();
		}
		BigDecimal power = Values.bounded(base.pow(Math.abs(exponent)), work);
		return DecimalNode.valueOf((exponent >= 0) ? power : Values.bounded(divide(BigDecimal.ONE, power), work));
	}

}
