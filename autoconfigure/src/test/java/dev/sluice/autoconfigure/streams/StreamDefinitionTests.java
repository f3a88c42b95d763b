package dev.sluice.autoconfigure.streams;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

import dev.sluice.autoconfigure.SluiceConfigurationException;
import dev.sluice.json.Generator;
import dev.sluice.json.JsonChain;
import dev.sluice.json.JsonRecord;
import dev.sluice.json.JsonStream;
import dev.sluice.json.OutputField;
import dev.sluice.json.TemplateException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

import org.springframework.boot.diagnostics.FailureAnalysis;
import org.springframework.context.ApplicationContext;
import org.springframework.core.env.SystemEnvironmentPropertySource;

import static org.assertj.core.api.Assertions.assertThat;

class StreamDefinitionTests {

	@TempDir
	Path folder;

	@Test
	void anApplicationWithoutStreamsHasNone() {
		StreamApps.with(this.folder, "")
			.withPropertyValues("KAFKA_PROCESSOR_CONFIG_PATH=absent.properties")
			.run((context) -> assertThat(context.getBean(Streams.class).names()).isEmpty());
	}

	@ParameterizedTest
	@CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
			007        | 007
			no         | no
			1.10       | 1.10
			0x1F       | 0x1F
			1_000      | 1_000
			12:30      | 12:30
			2024-01-31 | 2024-01-31
			null       | null
			&a 1e3     | 1e3
			``         | ``
			'${shop}'  | north
			""")
	void applicationYamlKeepsAValueAsItWasTyped(String typed, String written) {
		StreamApps.idle(this.folder, """
				\uFEFFshop: north
				---
				sluice.streams.clean:
				  input-topic: 2024_01
				  output-topic: off
				  processors:
				    - { generator: static_field, field: é😀, value: %1$s }
				    - generator: static_field
				      value: %1$s
				      field: b
				""".formatted(typed).replace("\n", "\r\n")).run((context) -> {
			JsonStream stream = streams(context).get(0).stream();
			assertThat(stream.chain().process("{}")).contains("{\"é😀\":\"%1$s\",\"b\":\"%1$s\"}".formatted(written));
			assertThat(stream.inputTopic() + " " + stream.outputTopic()).isEqualTo("2024_01 off");
		});
	}

	@Test
	void aGeneratorBeanIsNamedLikeABuiltInOneAndGetsItsOptionsInAnySpelling() {
		Generator joinWords = (setup) -> {
			OutputField target = setup.writesText(setup.options().text("target_field"));
			String text = String.join(setup.options().text("wordSeparator"), setup.options().texts("words"));
			return (record) -> record.set(target, text);
		};
		StreamApps.idle(this.folder, """
				sluice.streams.clean:
				  input-topic: a
				  output-topic: b
				  processors:
				    - { generator: join_words, target-field: x, word_separator: "+", words: [01, no, c] }
				    - { generator: copy_field, sourceField: a, target_field: y }
				""")
			.withBean("joinWords", Generator.class, () -> joinWords)
			.run((context) -> assertThat(streams(context).get(0).stream().chain().process("{\"a\":1}"))
				.contains("{\"x\":\"01+no+c\",\"y\":1}"));
	}

	@Test
	void aGeneratorBeanGetsEveryOptionOfEachSection() {
		List<Map<String, Object>> rules = new ArrayList<>();
		Generator generator = (setup) -> {
			rules.addAll(setup.options().sections("rules"));
			return JsonRecord::drop;
		};
		StreamApps.idle(this.folder, """
				sluice.streams.clean:
				  input-topic: a
				  output-topic: b
				  processors:
				    - { generator: own, rules: [ { from: 01, to: x }, { from: [a, b], to: y } ] }
				""")
			.withBean("own", Generator.class, () -> generator)
			.run((context) -> assertThat(rules).containsExactly(Map.of("from", "01", "to", "x"),
					Map.of("from", List.of("a", "b"), "to", "y")));
	}

	@Test
	void streamsOfATemplateAndOfBeansTakeSettingsByNameAlsoFromVariables() throws IOException {
		Path template = Files.writeString(this.folder.resolve("template.yaml"),
				"streams: [{input_topic: raw.v1, output_topic: clean, processors: []}]");
		Map<String, Object> variables = Map.of("SLUICE_STREAMS_MYCOPY_WORKERS", "2", "SLUICE_STREAMS_JAVA_WORKERS",
				"5");
		StreamApps.idle(this.folder, """
				sluice:
				  template: %s
				  stream-defaults: { workers: 7, mode: once }
				  streams:
				    my-copy: { input-topic: a, output-topic: b }
				    "[raw.v1_clean]": { mode: continuous }
				""".formatted(template))
			.withInitializer((context) -> context.getEnvironment()
				.getPropertySources()
				.addFirst(new SystemEnvironmentPropertySource("more-systemEnvironment", variables)))
			.withBean(JsonStream.class, () -> new JsonStream("java", "c", "d", JsonChain.builder().build()))
			.run((context) -> assertThat(streams(context))
				.extracting((stream) -> stream.name() + " " + stream.workers() + " " + stream.options().bounded())
				.containsExactly("my-copy 2 true", "raw.v1_clean 7 false", "java 5 true"));
	}

	@ParameterizedTest
	@CsvSource(delimiter = '|', quoteCharacter = '`',
			textBlock = """
					streams.s: {input-topic: a, output-topic: b, processors: [{generator: nope}]} | stream 's': processor 1: the generator nope is unknown
					streams.s: {input-topic: a, output-topic: b, processors: [{generator: static_field, field: a, json: {b: 1}}]} | Put its value in quotes
					streams.s: {input-topic: a}                     | stream 's': its output-topic is missing
					streams.s: {workers: 2}                         | stream 's' has settings, but no topics
					streams.java: {input-topic: a, output-topic: b} | two streams are named 'java'
					streams: {java: {mode: once}, '[ja.va]': {workers: 2}} | stream 'java' has settings under several names
					template: absent.yaml                           | absent.yaml: the file cannot be read
					""")
	void aMistakeInADefinitionIsReportedWithoutAStackTrace(String yaml, String words) {
		StreamApps.idle(this.folder, "sluice." + yaml)
			.withBean(JsonStream.class, () -> new JsonStream("java", "c", "d", JsonChain.builder().build()))
			.run((context) -> {
				FailureAnalysis report = new TemplateFailureAnalyzer().analyze(context.getStartupFailure());
				assertThat(report.getDescription() + report.getAction()).contains(words);
			});
	}

	@ParameterizedTest
	@CsvSource(delimiter = '|', textBlock = """
			s.on-eror=skip          | Did you mean sluice.streams.s.on-error?
			s.workers=0             | Set sluice.streams.s.workers to 1 or more
			s.output-topic=a        | records would go round for ever
			s.dead-letter-topic=bad | Set sluice.streams.s.on-error to dead-letter
			s.group-id=g            | in the same group as stream
			s.output-cluster=absent | the cluster 'absent', which is not declared
			s.input-format=thrift   | the format 'thrift', which is unknown
			""")
	void aMistakeInTheSettingsStopsStartUp(String property, String words) {
		StreamApps.idle(this.folder, """
				sluice.streams:
				  s: { input-topic: a, output-topic: b }
				  t: { input-topic: a, output-topic: c, group-id: g }
				""")
			.withPropertyValues("sluice.streams." + property)
			.run((context) -> assertThat(context.getStartupFailure()).rootCause()
				.isInstanceOf(SluiceConfigurationException.class)
				.hasMessageContaining(words));
	}

	@ParameterizedTest
	@CsvSource({ "a, would read its own dead letters", "bad rows, cannot be the name of a topic" })
	void aDeadLetterTopicThatCannotWorkStopsStartUp(String topic, String words) {
		StreamApps.idle(this.folder, "sluice.streams.s: { input-topic: a, output-topic: b, on-error: dead-letter }")
			.withPropertyValues("sluice.streams.s.dead-letter-topic=" + topic)
			.run((context) -> assertThat(context.getStartupFailure()).rootCause()
				.hasMessageContainingAll("sluice.streams.s.dead-letter-topic", words));
	}

	@Test
	void aNamedProcessorPropertiesFileMustExist() {
		StreamApps.idle(this.folder, "sluice.streams.s: { input-topic: a, output-topic: b }")
			.withPropertyValues("KAFKA_PROCESSOR_CONFIG_PATH=absent.properties")
			.run((context) -> assertThat(context.getStartupFailure()).cause()
				.cause()
				.isInstanceOf(TemplateException.class)
				.hasMessageContaining("absent.properties: there is no such file"));
	}

	private static List<DeclaredStream> streams(ApplicationContext context) {
		return context.getBean(StreamCatalog.class).streams();
	}

}
