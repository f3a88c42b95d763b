package dev.sluice.json;

import java.lang.management.ManagementFactory;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

import com.sun.management.ThreadMXBean;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

class OutputLimitTests {

	private static final String LONG_TEXT = "x".repeat(900_000);

	static Stream<Arguments> growingChains() {
		String format = "{generator: pretty_%s, source_field: s, target_field: s}";
		return Stream.of(Arguments.of(format.formatted("json"), "[".repeat(99) + "1,".repeat(450_000)),
				Arguments.of(format.formatted("xml"), "<a>".repeat(99) + "<b/>".repeat(225_000)),
				Arguments.of(repeat(10, "{generator: copy_field, source_field: s, target_field: t#}"), LONG_TEXT),
				Arguments.of(repeat(300, "{generator: copy_field, source_field: s, target_field: t#}"), LONG_TEXT),
				Arguments.of(repeat(300, "{generator: set_header, field: s, name: h#}"), LONG_TEXT));
	}

	@ParameterizedTest(name = "{index}")
	@MethodSource("growingChains")
	void aRecordFailsAsSoonAsItsOutputPassesTheLimit(String processors, String text) {
		JsonChain chain = ProcessorsTests.chain(processors);
		ThreadMXBean threads = (ThreadMXBean) ManagementFactory.getThreadMXBean();
		long before = threads.getCurrentThreadAllocatedBytes();
		assertThatExceptionOfType(JsonRecordException.class).isThrownBy(() -> chain.process("{\"s\":\"" + text + "\"}"))
			.withMessageContaining("limit of 8 MiB");
		// Building the whole output first would allocate several times this.
		assertThat(threads.getCurrentThreadAllocatedBytes() - before).isLessThan(120 << 20);
		assertThat(chain.process("{\"s\":\"a\"}").orElseThrow()).contains("\"a\"");
	}

	@Test
	void theLimitGrowsWithALargeInput() {
		String input = '"' + "x".repeat(3 << 20) + '"';
		String copy = "{generator: copy_field, source_field: $, target_field: t#}";
		assertThat(ProcessorsTests.chain(repeat(3, copy)).process(input).orElseThrow().length()).isGreaterThan(9 << 20);
		assertThatExceptionOfType(JsonRecordException.class)
			.isThrownBy(() -> ProcessorsTests.chain(repeat(5, copy)).process(input));
	}

	@Test
	void aLongListOfRemovalsDoesNotCopyTheArrayForEach() {
		JsonChain chain = JsonChain.builder()
			.copyInput()
			.add("remove_field", Map.of("field", IntStream.range(0, 200).mapToObj((i) -> "$[" + i + "]").toList()))
			.build();
		assertThat(chain.process("[" + "0,".repeat(200) + '"' + LONG_TEXT + "\"]")).contains("[\"" + LONG_TEXT + "\"]");
	}

	// Quadratic time would take minutes on these.
	@Test
	void textThatOnlyLooksLikeMarkupIsScannedOnce() {
		String xml = "<a '='".repeat(500_000) + "'<";
		assertThat(Formatters.prettyXml(xml).length()).isEqualTo(xml.length());
		String json = "[1,".repeat(500_000) + "x";
		assertThat(Formatters.prettyJson(json).length()).isEqualTo(json.length());
	}

	@Test
	void aValueThatWritesHaveNestedTooDeeplyFailsItsRecord() {
		JsonChain chain = JsonChain.builder()
			.copyField("$", "$.a.b.c")
			.renameField("$.a", "$.z")
			.removeField("$.z.y")
			.build();
		assertThatExceptionOfType(JsonRecordException.class)
			.isThrownBy(() -> chain.process("[".repeat(500) + "]".repeat(500)))
			.withMessageContaining("500 levels");
	}

	private static String repeat(int times, String processor) {
		return IntStream.range(0, times)
			.mapToObj((i) -> processor.replace("#", String.valueOf(i)))
			.collect(Collectors.joining(","));
	}

}
