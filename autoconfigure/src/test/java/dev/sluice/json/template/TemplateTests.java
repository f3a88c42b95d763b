package dev.sluice.json.template;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

import dev.sluice.json.JsonStream;
import dev.sluice.json.TemplateException;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

class TemplateTests {

	private static final String TEMPLATE = """
			name: Order cleaner
			streams:
			  - input_topic: raw.orders
			    output_topic: clean-orders
			    processors:
			      - &origin
			        generator: static_field
			        field: $.origin
			        value: sklep żółty
			      - { <<: *origin, field: $.agent, value: 007 }
			      - { <<: *origin, field: $.gift, value: no }
			      - generator: copy_regex
			        source_field: $.line
			        target_field: $.order
			        pattern: 'order=(\\d+)'
			        group: 1
			""";

	@TempDir
	Path folder;

	@Test
	void scalarsAreTextHoweverTheFileIsSaved() throws IOException {
		String windows = "\uFEFF" + TEMPLATE.replace("\n", "  \r\n\r\n");
		for (byte[] bytes : List.of(TEMPLATE.getBytes(StandardCharsets.UTF_8), windows.getBytes(StandardCharsets.UTF_8),
				windows.getBytes(StandardCharsets.UTF_16LE))) {
			JsonStream stream = Template.read(Files.write(this.folder.resolve("t.yaml"), bytes)).get(0);
			assertThat(stream.name()).isEqualTo("raw.orders_clean-orders");
			assertThat(stream.chain().process("{\"line\":\"order=17\"}"))
				.contains("{\"origin\":\"sklep żółty\",\"agent\":\"007\",\"gift\":\"no\",\"order\":\"17\"}");
		}
	}

	@Test
	void aFileInALegacyEncodingIsRefusedByName() throws IOException {
		Path file = Files.write(this.folder.resolve("t.yaml"), TEMPLATE.getBytes(StandardCharsets.ISO_8859_1));
		assertThatExceptionOfType(TemplateException.class).isThrownBy(() -> Template.read(file))
			.withMessage(file + ": the file is not UTF-8. Save it as UTF-8.");
	}

	@Test
	void aStreamWithoutProcessorsWritesNull() {
		assertThat(parse("streams: [{input_topic: a, output_topic: b, processors: []}]").get(0).chain().process("{}"))
			.contains("null");
	}

	@ParameterizedTest
	@CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
			generator: copy_feld | the generator copy_feld is unknown | copy_field
			field: a | the option generator is missing | Add it
			generator: copy_field, source: a, target_field: b | source_field is missing | spelling of
			generator: set_key, field: a, deep: true | the option deep is unknown | Remove it
			generator: static_field, field: '$.b[', value: 1 | cannot be read from character 4 | $.a[0]
			generator: mask_field, field: '$.a.*.b' | has a wildcard | $.a[0]
			generator: static_field, field: '$.b[99999]', value: 1 | too many nulls | at most 10000
			generator: static_field, field: b | neither value nor json | Give one
			generator: static_field, field: b, json: '{a}' | Not valid JSON | Write it as JSON
			generator: static_field, field: b, json: {a: 1} | must be text | in quotes
			generator: static_field, field: $.a.x, value: 2 | processor 1 (static_field) writes | Swap
			generator: copy_field, source_field: b, target_field: a | it would erase it | Swap
			generator: static_field, field: $.a.x.y, value: 2 | not an object or an array | Change one
			generator: static_field, field: '$.a[0]', value: 2 | one needs an array | Change one
			generator: remove_field, field: $.b | no earlier processor | copy_input
			generator: copy_regex, pattern: '(a' | the pattern (a is not valid | Correct it
			generator: copy_regex, pattern: '(a)', group: 2 | no group 2 | from 0 to 1
			generator: filter, field: a | no condition | greater_than
			generator: filter, field: a, at_most: ten | at_most is 'ten' | a number
			generator: route, topic: 'a b' | cannot be the name of a topic | ASCII letters
			""")
	void aMistakeNamesTheStreamTheProcessorAndTheFix(String processor, String problem, String fix) {
		assertThatExceptionOfType(TemplateException.class).isThrownBy(() -> parse("""
				streams:
				  - input_topic: in
				    output_topic: out
				    processors:
				      - {generator: static_field, field: $.a.x, value: 1}
				      - {""" + processor + "}")).satisfies((ex) -> {
			assertThat(ex.problem()).startsWith("stream 'in_out': processor 2").contains(problem);
			assertThat(ex.fix()).contains(fix);
		});
	}

	@ParameterizedTest
	@CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
			`` | not one YAML document
			streams: [] | it has no stream
			streams: [ | line 1 is not valid YAML
			streams: &s [*s] | contains itself
			streams: [{input_topic: a, input_topic: b}] | line 1 repeats input_topic
			streams: [{input_topic: a}] | stream 1: the option output_topic is missing
			streams: [{input_topic: a, output_topic: b, processors: [], worker: 1}] | the option worker is unknown
			streams: [&s {input_topic: a, output_topic: b, processors: []}, *s] | two streams are named 'a_b'
			""")
	void aMistakeInTheLayoutIsNamed(String yaml, String problem) {
		assertThatExceptionOfType(TemplateException.class).isThrownBy(() -> parse(yaml)).withMessageContaining(problem);
	}

	private static List<JsonStream> parse(String yaml) {
		return Template.parse(yaml, Map.of());
	}

}
