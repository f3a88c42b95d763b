package dev.sluice.json;

import java.util.regex.Matcher;
import java.util.regex.Pattern;

import net.jqwik.api.Arbitraries;
import net.jqwik.api.Arbitrary;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.Provide;
import net.jqwik.api.constraints.Chars;
import net.jqwik.api.constraints.StringLength;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

class RegexTests {

	@ParameterizedTest
	@CsvSource(delimiter = ';', quoteCharacter = '`', textBlock = """
			order=(\\d+)              ; 1    ; order=17 order=18 ; 17
			order=(\\d+)              ; 1    ; order=٤٢          ; ٤٢
			user=(?P<name>\\w+)       ; name ; user=Żaneta_1!    ; Żaneta_1
			user=(?<name>\\w+)        ; 1    ; user=東京 x        ; 東京
			(?-u)\\w+                 ; 0    ; café              ; caf
			[^\\W\\d]+                ; 0    ; 12éa3             ; éa
			a\\sb                     ; 0    ; a\u2003b          ; a\u2003b
			\\bé\\w*\\b               ; 0    ; café été 😀       ; été
			\\bcaf\\b                 ; 0    ; café              ;
			(?i)ÉTÉ                   ; 0    ; un été            ; été
			(?x) (\\d{ 2 }) - x # why ; 1    ; 123-x             ; 23
			\\u00e9\\u{1F600}\\x41    ; 0    ; é😀A              ; é😀A
			\\p{Script=Greek}+\\pL    ; 0    ; 1αβc              ; αβc
			[[:digit:]\\]-]+          ; 0    ; a1-]b             ; 1-]
			(a)|(b)                   ; 1    ; b                 ;
			""")
	void followsRustsDialect(String pattern, String group, String text, String expected) {
		Regex regex = Regex.compile(pattern);
		assertThat(regex.firstMatch(text, regex.group(group))).isEqualTo(expected);
	}

	@ParameterizedTest
	@ValueSource(strings = { "(a", "a)", "[a", "a\\", "(?=a)", "(?<!a)b", "(a)\\1", "[a-z&&[^b]]", "[a[b]]", "\\<a",
			"*a", "\\p{Nonsense}" })
	void refusesWhatItWouldMisread(String pattern) {
		assertThatExceptionOfType(TemplateException.class).isThrownBy(() -> Regex.compile(pattern))
			.withMessageContaining(pattern);
	}

	@Test
	void aPatternThatWouldBacktrackForEverEnds() {
		assertThat(Regex.compile("(a+)+$").isFoundIn("a".repeat(20_000) + "!")).isFalse();
	}

	@Property(tries = 300, seed = "5")
	void agreesWithJavasUnicodeClassesAndBoundaries(@ForAll("patterns") String pattern,
			@ForAll @Chars({ 'a', 'é', '1', '٣', ' ', '-', '€' }) @StringLength(min = 1, max = 10) String text) {
		Matcher java = Pattern.compile(pattern, Pattern.UNICODE_CHARACTER_CLASS).matcher(text);
		assertThat(Regex.compile(pattern).firstMatch(text, 0)).isEqualTo(java.find() ? java.group() : null);
	}

	@Provide
	Arbitrary<String> patterns() {
		return Arbitraries.of("\\b", "\\B", "\\w+", "\\W", "\\d?", "\\S{2}", "[^\\w ]", "(é|a)", ".*?", "^", "$")
			.list()
			.ofMinSize(1)
			.ofMaxSize(4)
			.map((parts) -> String.join("", parts));
	}

}
