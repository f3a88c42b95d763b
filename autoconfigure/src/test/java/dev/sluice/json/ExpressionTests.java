package dev.sluice.json;

import java.math.BigDecimal;
import java.util.List;

import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

class ExpressionTests {

	private static final String ORDER = """
			{"total":0.10,"n":7,"cell":"12.50","name":" Zoë 😀","paid":true,"none":null,"odd-key":3,"größe":2,"card":"4111",
			"rates":{"USD":0.9},"currency":"USD","huge":1e999999999,"id":12345678901234567890,
			"items":[{"p":1.50,"q":2,"t":["a"]},{"p":0.25,"q":4,"t":["b","c"]},{"q":1}]}""";

	@ParameterizedTest
	@CsvSource(delimiter = ';', quoteCharacter = '`', textBlock = """
			total * 3                                   ; 0.30
			0.10 * 3                                    ; 0.30
			0.1 + 0.2 == 0.3                            ; true
			n / 2                                       ; 3.5
			100 / total                                 ; 1000
			1 / 3                                       ; 0.3333333333333333333333333333333333
			id * id / id                                ; 12345678901234567890
			id + 3000000000 + 1.2345678901234567890123  ; 12345678904234567891.2345678901234567890123
			2147483647 + n                              ; 2147483654
			-n % 4 + 2 ^ -2 + 1e2                       ; 97.25
			total ^ 8                                   ; 0.0000000100000000
			cell * 2 + number(cell)                     ; 37.50
			cell + n                                    ; "12.507"
			cell == 12.5 and cell != '12.5'             ; true
			{round(2.665, 2), round(total * 5), floor(-total), total.ceil(), abs(-n)} ; [2.67,1,-1,1,7]
			missing * 2                                 ; null
			'a' + none.deeper[0]                        ; null
			(missing ?: 1) + n                          ; 8
			missing < 5 or missing >= 5 or missing      ; false
			missing == null and !missing                ; true
			paid && n > 5 ? 'big' : 'small'             ; "big"
			n == 0 and 1 / (n - 7) > 0                  ; false
			['odd-key'] + $['odd-key'] + $.größe + #root.n ; 15
			rates[currency]                             ; 0.9
			name.trim().toUpperCase() + length(name)    ; "ZOË 😀6"
			name.substring(-1) + card.substring(1, 99)  ; "😀111"
			'it''s [*] 12345678901'.replace('s', '$')   ; "it'$ [*] 12345678901"
			card matches '4\\d+' and !(card matches '1+') ; true
			{'EUR', 'USD'}.contains(currency) and card.startsWith('4') ; true
			sum(items.![p * q])                         ; 4.00
			{min(items[*].p), max(items[*].q, n), sum(missing), min(missing)} ; [0.25,7,0,null]
			join(items[*].t[*], '-')                    ; "a-b-c"
			items.?[q > 1 and p < $.n].size()           ; 2
			items?.^[q > 1].p + items.$[q > 1].p        ; 1.75
			items.?[t.contains('c')].![{q: q, 'x y': #this.t[1]}] ; [{"q":4,"x y":"c"}]
			items[size(items) - 1] == {q: 1.0}          ; true
			""")
	void anExpressionIsExactAndTreatsAMissingFieldAsNull(String expression, String result) {
		assertThat(compute(expression).process(ORDER)).contains(result);
	}

	@Property(tries = 300, seed = "5")
	void arithmeticGivesWhatBigDecimalGives(@ForAll long a, @ForAll long b, @ForAll @IntRange(max = 25) int scale) {
		BigDecimal left = BigDecimal.valueOf(a, scale);
		BigDecimal right = BigDecimal.valueOf(b, 25 - scale);
		String expression = "(x + %1$s) * x - %1$s + x / 1024".formatted(right.toPlainString());
		assertThat(new BigDecimal(compute(expression).process("{\"x\":" + left + "}").orElseThrow()))
			.isEqualByComparingTo(
					left.add(right).multiply(left).subtract(right).add(left.divide(new BigDecimal(1024))));
	}

	@ParameterizedTest
	@CsvSource(delimiter = ';', quoteCharacter = '`', textBlock = """
			total *                           ; cannot be read
			'open                             ; cannot be read
			a & b                             ; cannot be read
			` `                               ; has 0 characters
			T(java.lang.Math).random()        ; function random is unknown|is not allowed
			new java.lang.String('a')         ; is not allowed
			@environment                      ; is not allowed
			#other                            ; is not allowed
			name.getClass()                   ; function getClass is unknown
			total = 5                         ; == to compare
			total++                           ; is not allowed
			a instanceof b                    ; is not allowed
			round()                           ; at least 1
			total / 0                         ; divides by zero
			total ^ 99999999                  ; 1000 digits
			9 ^ (9 ^ 9)                       ; 1000 digits
			1e99999999 + n                    ; 1000 digits
			round(total, 99999999)            ; 1000 digits
			total ^ 0.5                       ; whole number
			'ab' * 1000000                    ; needs a number
			(n > 1) + 1                       ; needs a number
			items[*].p > 1                    ; finds an array
			n + 1 ? 1 : 2                     ; true or false
			items[-1]                         ; Count from 0
			name matches '(a'                 ; is not valid
			name matches card                 ; is not fixed
			""")
	void aMistakeStopsStartUp(String expression, String problem) {
		assertThatExceptionOfType(TemplateException.class).isThrownBy(() -> compute(expression))
			.withMessageMatching("(?s)processor 1 \\(compute_field\\).*(" + problem + ").*");
	}

	@Property(tries = 500, seed = "6")
	void aProjectionOfTheRecordsBytesGivesWhatOneOfATreeGives(@ForAll long seed) {
		String json = new RandomJson(seed).withArrays();
		for (String rest : List.of(".![#this]", "[*].a", "[*].a[*].b", ".![a.![{b, $.a.![1]}]]", ".![b.![a * 1]]")) {
			// The operator hides the path, so that its value is read as a tree.
			assertThat(outcome("a" + rest, json)).as(rest + json).isEqualTo(outcome("(true ? a : 0)" + rest, json));
		}
	}

	private static Object outcome(String expression, String json) {
		try {
			return TreeModel.tree(compute(expression).process(json).orElseThrow());
		}
		catch (JsonRecordException ex) {
			return "refused";
		}
	}

	@Test
	void anExpressionThatWouldOverflowTheStackStopsStartUp() {
		for (String expression : List.of("(".repeat(900) + "1" + ")".repeat(900), "n" + "+n".repeat(900),
				"!".repeat(1900) + "paid", "n?".repeat(490) + "1" + ":1".repeat(490), "n".repeat(2001))) {
			assertThatExceptionOfType(TemplateException.class).isThrownBy(() -> compute(expression));
		}
	}

	@ParameterizedTest
	@CsvSource(delimiter = ';', quoteCharacter = '`', textBlock = """
			1 / (n - 7)       ; divides by zero
			huge + 1          ; 1000 digits
			n ^ card          ; 1000 digits
			currency * n      ; needs a number and finds a string
			card.class        ; Cannot read $.card.class: $.card is a string
			items.p           ; $.items is an array
			card ? 1 : 2      ; true or false
			""")
	void aValueThatDoesNotFitFailsTheRecordWithoutBeingQuoted(String expression, String problem) {
		assertThatExceptionOfType(JsonRecordException.class).isThrownBy(() -> compute(expression).process(ORDER))
			.withMessageContainingAll(expression, problem)
			.withMessageNotContainingAny("4111", "USD");
	}

	@Test
	void workThatGrowsFasterThanTheRecordIsCutOff() {
		String input = "{\"s\":\"" + "a".repeat(50_000) + "\",\"a\":[" + "1,".repeat(2000) + "1]}";
		for (String expression : List.of("a.?[$.a.?[$.a.?[true].size() > 0].size() > 0]", "s.replace('a', s)",
				"a" + ".![{#this, #this}]".repeat(40), "{s}" + ".![#this + #this]".repeat(40), "join(a, s)",
				"s.contains(s.substring(25000) + 'b')", "s matches '(a?){900}a{900}b'",
				"{1}" + ".![{#this, #this}]".repeat(40) + " == a", "{1.1}" + ".![#this * #this]".repeat(40))) {
			assertThatExceptionOfType(JsonRecordException.class).as(expression)
				.isThrownBy(() -> compute(expression).process(input))
				.withMessageContaining("limit");
		}
		assertThat(compute("sum(a.![#this * 2])").process(input)).contains("4002");
		assertThat(compute("s matches '(a+)+b'").process(input)).contains("false");
	}

	@ParameterizedTest
	@CsvSource(delimiter = '|', quoteCharacter = '`',
			textBlock = """
					compute_field, field: g, expression: n * 2 ~ compute_field, field: g, expression: g + n ~ filter, field: g, equals: 6 | {"g":6}
					copy_input ~ rename_field, source_field: n, target_field: m ~ compute_field, field: a, expression: m + n | {"a":4,"m":2}
					filter, expression: n > 2                                            | ``
					filter, expression: n > 2, negate: true ~ copy_field, source_field: n, target_field: $ | 2
					copy_input ~ compute_field, field: '$.a[*].t', expression: p * $.n ~ compute_field, field: a, expression: 'a.?[t > 2]' | {"n":2,"a":[{"p":3,"c":"y","t":6}]}
					copy_input ~ mask_field, field: '$.a[*].c' ~ compute_field, field: n, expression: 'sum(a.?[c == "x"].![p])' | {"n":1,"a":[{"p":1,"c":"****"},{"p":3,"c":"****"}]}
					split, field: a, target_field: e ~ compute_field, field: $, expression: '{t: e.p * n}' | {"t":2} {"t":6}
					""")
	void anExpressionSeesTheInputAndWhatEarlierProcessorsWrote(String processors, String outputs) {
		assertThat(String.join(" ",
				Chains.of(processors).processAll("{\"n\":2,\"a\":[{\"p\":1,\"c\":\"x\"},{\"p\":3,\"c\":\"y\"}]}")))
			.isEqualTo(outputs);
	}

	@ParameterizedTest
	@ValueSource(strings = { "customer.card", "customer", "'x' + customer.card", "customer.card.substring(12)",
			"paid ? customer.card : ''", "{$}", "customer[key]", "customer.card.number" })
	void anExpressionThatCanGiveAwayAMaskedValueStopsStartUp(String expression) {
		assertThatExceptionOfType(TemplateException.class)
			.isThrownBy(() -> JsonChain.builder()
				.copyInput()
				.maskField("$.customer.card")
				.computeField("x", expression)
				.build())
			.withMessageContaining("unmasked, in $.x");
	}

	@Test
	void aConditionThatIsNeverTrueOrFalseStopsStartUp() {
		assertThatExceptionOfType(TemplateException.class)
			.isThrownBy(() -> JsonChain.builder().filter("total + 1").build())
			.withMessageContaining("true or false");
	}

	private static JsonChain compute(String expression) {
		return JsonChain.builder().computeField("$", expression).build();
	}

}
