package dev.sluice.json;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.BooleanNode;
import com.fasterxml.jackson.databind.node.DecimalNode;
import com.fasterxml.jackson.databind.node.TextNode;
import org.springframework.expression.ParseException;
import org.springframework.expression.spel.SpelNode;
import org.springframework.expression.spel.ast.BooleanLiteral;
import org.springframework.expression.spel.ast.Literal;
import org.springframework.expression.spel.ast.NullLiteral;
import org.springframework.expression.spel.ast.StringLiteral;
import org.springframework.expression.spel.standard.SpelExpressionParser;

/**
 * Parses an expression with SpEL's parser. SpEL never evaluates it: its literals are
 * binary fractions, its division cuts off, and its time has no bound.
 */
final class ExpressionParser {

	/** The variable that stands for the asterisk of {@code [*]}. */
	static final String EACH = "#each";

	private static final int MAX_LENGTH = 2000;

	private static final int MAX_NESTING = 50;

	/** Strings and names, which stay as they are, and what SpEL would misread. */
	private static final Pattern TOKEN = Pattern.compile("'[^']*+'|\"[^\"]*+\"|(?<wildcard>\\[\\s*+\\*\\s*+])"
			+ "|\\.\\s*+\\$|(?<root>\\$(?=\\[))|(?<long>\\d{10,}+(?![\\w]|\\.\\d))|\\d++(?:\\.\\d++)?(?:[eE][+-]?\\d++)?|[\\p{L}\\w$]++"
			+ "|(?<open>[(\\[{])|(?<close>[)\\]}])");

	private ExpressionParser() {
	}

	static SpelNode parse(String text) {
		if (text.isBlank() || text.length() > MAX_LENGTH) {
			throw new TemplateException("the expression has " + text.strip().length() + " characters",
					"Give it from 1 to " + MAX_LENGTH + ", and compute its parts in fields of their own");
		}
		try {
			return new SpelExpressionParser().parseRaw(adapted(text)).getAST();
		}
		catch (ParseException | IllegalStateException ex) {
			String problem = (ex instanceof ParseException parse) ? parse.getSimpleMessage() : ex.getMessage();
			throw new TemplateException(
					"the expression " + text + " cannot be read ("
							+ String.valueOf(problem).replaceFirst("^EL\\d+E: ", "") + ")",
					"Write it like total * 1.19, status == 'paid' or ['odd-key'] > 1");
		}
	}

	static JsonNode value(Literal literal) {
		if (literal instanceof NullLiteral) {
			return Values.NULL;
		}
		Object value = literal.getLiteralValue().getValue();
		if (literal instanceof StringLiteral) {
			return TextNode.valueOf(String.valueOf(value));
		}
		if (literal instanceof BooleanLiteral) {
			return BooleanNode.valueOf(Boolean.TRUE.equals(value));
		}
		// A fraction is taken as it was written, since its double is not exact.
		String digits = (value instanceof Double || value instanceof Float)
				? String.valueOf(literal.getOriginalValue()).replaceFirst("[dDfF]$", "") : String.valueOf(value);
		return DecimalNode.valueOf(Values.bounded(NumberParser.parse(digits, "a literal"), new WorkLimit(0)));
	}

	/** Spells paths and long whole numbers so that SpEL accepts them. */
	private static String adapted(String text) {
		StringBuilder adapted = new StringBuilder();
		Matcher token = TOKEN.matcher(text);
		int nesting = 0;
		while (token.find()) {
			nesting += (token.group("open") != null) ? 1 : ((token.group("close") != null) ? -1 : 0);
			if (nesting > MAX_NESTING) {
				throw new TemplateException("the expression nests brackets more than " + MAX_NESTING + " deep",
						"Compute its parts in fields of their own");
			}
			token.appendReplacement(adapted, (token.group("wildcard") != null) ? "[" + EACH + "]"
					: (token.group("root") != null) ? "#root" : (token.group("long") != null) ? "$0e0" : "$0");
		}
		return token.appendTail(adapted).toString();
	}

}
