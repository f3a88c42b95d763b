package dev.sluice.json;

import java.nio.charset.StandardCharsets;
import java.util.Map;
import java.util.Optional;

import com.fasterxml.jackson.databind.node.IntNode;
import dev.sluice.json.template.Template;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

class ProcessorsTests {

	@ParameterizedTest
	@CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
			$.a.b    | $.x.y    | {"a":{"b":1.10}}          | {"x":{"y":1.10}}
			$.a.1    | $.x[2]   | {"a":[0,{"k":[true]}]}    | {"x":[null,null,{"k":[true]}]}
			$.a.1    | $.x.1    | {"a":{"1":null}}          | {"x":[null,null]}
			$[0]     | $[1].k   | [1e400]                   | [null,{"k":1e400}]
			a.b      | c.d      | {"a.b":1,"a":{"b":2}}     | {"c.d":1}
			$['a.b'] | $["q'"]  | {"a.b":"é"}               | {"q'":"é"}
			$        | $.all    | [1]                       | {"all":[1]}
			$.a      | $.200404 | {"a":1}                   | {"200404":1}
			$.a      | $        | {"a":1,"a":2}             | 2
			$.a.b    | $.x      | {"a":{"b":1},"a":{"c":2}} | null
			$.a[0]   | $.x      | {"a":{"0":1}}             | null
			$.a.b    | $.x      | {"a":"text"}              | null
			""")
	void copyFieldCopiesAnyValueUnchanged(String source, String target, String input, String output) {
		assertThat(JsonChain.builder().copyField(source, target).build().process(input)).contains(output);
	}

	@Test
	void writesUnderOneParentAllStay() {
		JsonChain chain = JsonChain.builder().staticField("$.a.x", "1").staticJson("$.a.y", " [2] ").build();
		assertThat(chain.process("{}")).contains("{\"a\":{\"x\":\"1\",\"y\":[2]}}");
	}

	@Test
	void aStaticValueIsTheDefaultOfALaterCopy() {
		JsonChain chain = JsonChain.builder().staticField("a", "none").copyField("b", "a").build();
		assertThat(chain.process("{}")).contains("{\"a\":\"none\"}");
		assertThat(chain.process("{\"b\":1}")).contains("{\"a\":1}");
	}

	@Test
	void stringsAreConvertedAndOtherValuesSkipped() {
		String processors = """
				{generator: copy_regex, source_field: s, target_field: r, pattern: 'id=(\\S+)', group: 1},
				{generator: pretty_json, source_field: s, target_field: j},
				{generator: pretty_xml, source_field: x, target_field: x}""";
		assertThat(process(processors, "{\"s\":\"id=\\u00e9\\ud800😀 [1]\",\"x\":\"<a><b/></a>\"}"))
			.contains("{\"r\":\"é\\ud800😀\",\"j\":\"id=é\\ud800😀 [\\n  1\\n]\",\"x\":\"<a>\\n  <b/>\\n</a>\"}");
		assertThat(process(processors, "{\"s\":7}")).contains("null");
	}

	@Test
	void aMaskHoldsThroughARenameAndHidesEverySpellingOfItsKey() {
		JsonChain chain = JsonChain.builder().copyInput().maskField("$.card").renameField("$.card", "$.pan").build();
		assertThat(chain.process("{\"card\":\"4111\",\"n\":1,\"c\\u0061rd\":\"4222\"}"))
			.contains("{\"n\":1,\"pan\":\"****\"}");
	}

	@ParameterizedTest
	@CsvSource(delimiter = '|', textBlock = """
			"4111222233334444" | "#4444"
			123456             | "#3456"
			"a😀😀😀😀"        | "#😀😀😀😀"
			"1234"             | "#"
			{"pin":"123456"}   | "#"
			null               | null
			""")
	void aMaskKeepsTheLastCharactersButNeverAll(String value, String masked) {
		assertThat(process("{generator: copy_input}, {generator: mask_field, field: [a, b], mask: '#', keep_last: 4}",
				"{\"a\":" + value + "}"))
			.contains("{\"a\":" + masked + "}");
	}

	@ParameterizedTest
	@CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
			exists: true                 | {"a":null}             | true
			exists: true                 | {}                     | false
			exists: false                | {}                     | true
			equals: 7                    | {"a":7.00}             | true
			equals: 7                    | {"a":"007"}            | false
			equals: 007                  | {"a":"007"}            | true
			equals: [new, paid]          | {"a":"p\\u0061id"}     | true
			equals: true                 | {"a":true}             | true
			equals: null                 | {"a":null}             | true
			equals: null                 | {}                     | false
			equals: x, negate: true      | {}                     | true
			matches: '^\\d+$'            | {"a":12}               | true
			matches: '^\\d+$'            | {"a":"12a"}            | false
			greater_than: 9007199254740992 | {"a":9007199254740993} | true
			at_least: 1, less_than: 2    | {"a":"1.0"}            | true
			at_least: 1, less_than: 2    | {"a":2}                | false
			at_most: 1                   | {"a":-1e999999999}     | true
			at_most: 1                   | {"a":"none"}           | false
			""")
	void aFilterAlonePassesMatchingRecordsUnchanged(String condition, String input, boolean passes) {
		assertThat(process("{generator: filter, field: a, " + condition + "}", input))
			.isEqualTo(passes ? Optional.of(input) : Optional.empty());
	}

	@Test
	void aNumberTooLongToCompareFailsItsRecord() {
		assertThatExceptionOfType(JsonRecordException.class)
			.isThrownBy(() -> process("{generator: filter, field: a, at_most: 1}", "{\"a\":" + "9".repeat(1001) + "}"))
			.withMessageContaining("limit of 1000");
	}

	@Test
	void aWriteNeverReplacesAValueThatIsInItsWay() {
		JsonChain chain = JsonChain.builder().copyInput().staticField("$.meta.origin", "shop").build();
		assertThat(chain.process("{\"meta\":null}")).contains("{\"meta\":{\"origin\":\"shop\"}}");
		assertThatExceptionOfType(JsonRecordException.class).isThrownBy(() -> chain.process("{\"meta\":\"text\"}"))
			.withMessageContaining("Cannot write $.meta.origin");
	}

	@Test
	void aUsersOwnProcessorReadsTreesAndWhatEarlierOnesWrote() {
		JsonChain chain = JsonChain.builder().copyField("$.a", "$.out.a").add((setup) -> {
			Field items = setup.reads("$.items");
			OutputField out = setup.edits("$.out");
			OutputField size = setup.writes("$.out.size");
			return (record) -> record.set(size, IntNode
				.valueOf(100 * record.input().size() + 10 * record.node(items).size() + record.node(out).size()));
		}).build();
		assertThat(chain.process("{\"a\":1,\"items\":[1,2,3]}")).contains("{\"out\":{\"a\":1,\"size\":231}}");
		assertThat(chain.step().concurrent()).isFalse();
		assertThat(JsonChain.builder().copyInput().build().step().concurrent()).isTrue();
	}

	@Test
	void aGeneratorsOwnMistakesAreExplained() {
		assertThatExceptionOfType(TemplateException.class).isThrownBy(JsonChain.builder().add((setup) -> {
			throw new IllegalArgumentException("no rates");
		})::build).withMessageContainingAll("processor 1", "no rates");
		JsonChain late = JsonChain.builder().add((setup) -> (record) -> record.exists(setup.reads("a"))).build();
		assertThatExceptionOfType(JsonRecordException.class).isThrownBy(() -> late.process("{}"))
			.withMessageContaining("outside the processor");
		JsonChain undeclared = JsonChain.builder().add((setup) -> (record) -> record.setKey("k")).build();
		assertThatExceptionOfType(JsonRecordException.class).isThrownBy(() -> undeclared.process("{}"))
			.withMessageContaining("setup.setsKey()");
	}

	@Test
	void aSmallRecordAfterALargeOneSeesNothingOfIt() {
		JsonChain chain = JsonChain.builder().copyInput().removeField("$.big").build();
		String large = "{\"big\":\"" + "é".repeat(3 << 20) + "\",\"n\":1}";
		assertThat(large.getBytes(StandardCharsets.UTF_8)).hasSizeGreaterThan(6 << 20);
		assertThat(chain.process(large)).contains("{\"n\":1}");
		assertThat(chain.process("{}")).contains("{}");
	}

	static JsonChain chain(String processors) {
		return Template
			.parse("streams: [{input_topic: a, output_topic: b, processors: [" + processors + "]}]", Map.of())
			.get(0)
			.chain();
	}

	private static Optional<String> process(String processors, String input) {
		return chain(processors).process(input);
	}

}
