package dev.sluice.json;

import java.util.List;

import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

import static org.assertj.core.api.Assertions.assertThat;

// In the tables, ~ stands for a line break.
class FormattersTests {

	@ParameterizedTest
	@CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
			got {"id":7,"t":["a"]} in 3 ms  | got {~  "id": 7,~  "t": [~    "a"~  ]~} in 3 ms
			cut {"a":[1,2                   | cut {~  "a": [~    1,~    2
			cut {"a":"some te               | cut {~  "a": "some te
			cut {"a":tr                     | cut {~  "a": tr
			cut {"a":1,"b":... (9 more)     | cut {~  "a": 1,~  "b":... (9 more)
			{ "a": 1 }                      | {~  "a": 1~}
			[main thread] x={"p":"C:\\\\"}  | [main thread] x={~  "p": "C:\\\\"~}
			[see {"a":{},"b":[ ]}]          | [see {~  "a": {},~  "b": []~}]
			a={"x":"{,}"} b=[-1.5e+3,null]  | a={~  "x": "{,}"~} b=[~  -1.5e+3,~  null~]
			""")
	void indentsTheJsonInALine(String line, String expected) {
		assertThat(Formatters.prettyJson(line)).isEqualTo(expected.replace('~', '\n'));
	}

	@ParameterizedTest
	@CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
			sent <o><id>7</id><q>2</q></o> ok               | sent <o>~  <id>7</id>~  <q>2</q>~</o> ok
			<?xml version="1.0"?><a><!-- n --><b>1</b></a>  | <?xml version="1.0"?>~<a>~<!-- n -->~  <b>1</b>~</a>
			<a><b></b></a>                                  | <a>~  <b>~  </b>~</a>
			<a> <b>1</b></a>                                | <a> ~  <b>1</b>~</a>
			<a><b/><c/></a>                                 | <a>~  <b/>~  <c/>~</a>
			<a t="><"><b><![CDATA[<x><y>]]></b></a>         | <a t="><">~  <b>~  <![CDATA[<x><y>]]>~  </b>~</a>
			cut <a><b>1</b><c x="                           | cut <a>~  <b>1</b>~  <c x="
			""")
	void indentsTheXmlInALine(String line, String expected) {
		assertThat(Formatters.prettyXml(line)).isEqualTo(expected.replace('~', '\n'));
	}

	@ParameterizedTest
	@ValueSource(strings = { "<p>hi <b>you</b> there</p>", "<ping/>", "if x < 3", "<a>\n<b/>\n</a>", "",
			"[2024-01-31 12:00] [INFO] [true story] {name} [ ok ] [-]" })
	void leavesOtherTextAlone(String line) {
		assertThat(Formatters.prettyJson(line)).isEqualTo(line);
		assertThat(Formatters.prettyXml(line)).isEqualTo(line);
	}

	@Property(tries = 2000, seed = "3")
	void neverFailsAndChangesOnlyWhiteSpace(@ForAll("markup") String text) {
		for (String pretty : List.of(Formatters.prettyJson(text), Formatters.prettyXml(text))) {
			assertThat(pretty.replaceAll("\\s", "")).isEqualTo(text.replaceAll("\\s", ""));
		}
	}

	@Property(tries = 300, seed = "4")
	void formattingTwiceChangesNothingMore(@ForAll long seed) {
		String once = Formatters.prettyJson("log " + new RandomJson(seed).value(3) + " end");
		assertThat(Formatters.prettyJson(once)).isEqualTo(once);
	}

	@Test
	void deepNestingDoesNotSquareTheOutput() {
		assertThat(Formatters.prettyJson("[".repeat(100_000)).length()).isLessThan(120_000);
		assertThat(Formatters.prettyXml("<a>".repeat(100_000)).length()).isLessThan(320_000);
	}

	@Provide
	Arbitrary<String> markup() {
		return Arbitraries
			.of("{", "}", "[", "]", ",", ":", "\"", "\"k\":", "\\", " ", "1", "-", "e", "tru", "null", "<", ">", "<a>",
					"</a>", "/", "<!--", "-->", "<?", "<![CDATA[", "=", "'", "é😀")
			.list()
			.ofMaxSize(16)
			.map((parts) -> String.join("", parts));
	}

}
