package dev.sluice.json;

import java.nio.charset.StandardCharsets;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Function;
import java.util.stream.Stream;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

import dev.sluice.flow.DeadLetter;
import dev.sluice.flow.ErrorPolicy;
import dev.sluice.flow.MemoryDestination;
import dev.sluice.flow.MemorySource;
import dev.sluice.flow.Message;
import dev.sluice.flow.RunResult;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

class SplitTests {

	@ParameterizedTest
	@CsvSource(delimiter = '|', quoteCharacter = '`',
			textBlock = """
					split, field: $.a                                       | {"a":[ 1 , {"b":[2]},null]}   | 1 {"b":[2]} null
					split, field: '$[*]', target_field: $.x.y               | [1,2]                         | {"x":{"y":1}} {"x":{"y":2}}
					split, field: a, target_field: e                        | {"a":[0],"a":[1,2],"id":7}    | {"id":7,"e":1} {"id":7,"e":2}
					split, field: a, target_field: a                        | {"a":[1,2]}                   | {"a":1} {"a":2}
					split, field: a                                         | {"a":[]}                      | ``
					split, field: a, target_field: e                        | {}                            | ``
					split, field: a, target_field: e, on_empty: keep        | {"a":[],"id":7}               | {"id":7}
					split, field: a ~ split, field: b, target_field: e      | {"a":[{"b":[1,2]},{},{"b":[3]}]} | {"e":1} {"e":2} {"e":3}
					split, field: a ~ filter, field: n, at_least: 2 ~ mask_field, field: c | {"a":[{"n":1},{"n":2,"c":4}]} | {"n":2,"c":"****"}
					copy_input ~ mask_field, field: '$.a[*].c' ~ split, field: a, target_field: e ~ copy_field, source_field: $.e.c, target_field: c | {"a":[{"c":4}]} | {"e":{"c":"****"},"c":"****"}
					split, field: a, target_field: e ~ static_field, field: $, json: '{}' ~ copy_field, source_field: e, target_field: v | {"a":[1],"id":7} | {"v":1}
					""")
	void eachElementBecomesARecordThatLaterProcessorsSee(String processors, String input, String outputs) {
		assertThat(String.join(" ", Chains.of(processors).processAll(input))).isEqualTo(outputs);
	}

	@ParameterizedTest
	@CsvSource(delimiter = '|', quoteCharacter = '`',
			textBlock = """
					split, field: a, target_field: e ~ mask_field, field: '$.a[*].c'       | Edit $.e.c instead
					split, field: a ~ remove_field, field: '$.a[*].c'                      | Edit $.c instead
					split, field: a ~ copy_input ~ mask_field, field: '$.a[*].c'           | Edit $.c instead
					split, field: a, target_field: e ~ rename_field, source_field: '$.a[*].c', target_field: '$.a[*].d' ~ mask_field, field: '$.a[*].d' | has moved away
					split, field: a ~ mask_field, field: c ~ set_key, field: c             | unmasked, in the key
					set_header, name: h, field: a ~ split, field: a ~ mask_field, field: c | unmasked, in the header h
					copy_input ~ copy_field, source_field: a, target_field: all ~ split, field: a, target_field: e ~ mask_field, field: $.e.c | unmasked, in $.all[*].c
					copy_field, source_field: id, target_field: id ~ split, field: a       | no earlier processor
					split, field: '$.a[*].b'                                               | Split the outer array first
					split, field: a, on_empty: keep                                        | Add a target_field
					split, field: a, on_empty: skip                                        | keep, drop or fail
					""")
	void aMistakeOrALeakAroundASplitStopsStartUp(String processors, String problem) {
		assertThatExceptionOfType(TemplateException.class).isThrownBy(() -> Chains.of(processors))
			.withMessageContaining(problem);
	}

	@Test
	void theRecordsOfOneInputKeepTheirOrderAndAreWrittenAllOrNotAtAll() {
		JsonChain chain = Chains
			.of("set_header, name: order, field: id ~ route, topic: all, field: id, exists: true, copy: true"
					+ " ~ split, field: a ~ set_key, field: k ~ mask_field, field: $.c.n ~ route, topic: big, field: k, at_least: 3");
		Map<String, MemoryDestination<byte[]>> topics = new HashMap<>();
		MemoryDestination<DeadLetter> letters = new MemoryDestination<>();
		Stream<String> inputs = Stream.of("{'id':1,'a':[{'k':1},{'k':3},{'k':2}]}", "{'id':2,'a':[{'k':4},{'c':[]}]}",
				"{'id':3,'a':[]}", "{'id':4,'a':{}}", "{'id':5,'a':[{'k':0}]}");
		RunResult result = new JsonStream("s", "in", "out", chain)
			.network(
					MemorySource
						.of(inputs.map((json) -> json.replace('\'', '"').getBytes(StandardCharsets.UTF_8)).toList()),
					(topic) -> topics.computeIfAbsent(topic, (name) -> new MemoryDestination<>()))
			.onError(ErrorPolicy.deadLetter(letters))
			.execute();
		Function<Message<byte[]>, String> label = (message) -> message.header("order") + "/" + message.key();
		assertThat(topics.get("all").messages()).map(label).containsExactly("1/1", "1/3", "1/2", "5/0");
		assertThat(topics.get("out").messages()).map(label).containsExactly("1/1", "1/2", "5/0");
		assertThat(topics.get("big").messages()).map(label).containsExactly("1/3");
		assertThat(letters.rows()).hasSize(2);
		assertThat(result.filtered()).isOne();
	}

	@Test
	void aSplitThatWouldMultiplyARecordPastTheLimitIsRefusedBeforeItsFirstOutput() {
		String input = "{\"big\":\"" + "x".repeat(100_000) + "\",\"a\":[" + "1,".repeat(100_000) + "1]}";
		assertThatExceptionOfType(JsonRecordException.class)
			.isThrownBy(() -> Chains.of("split, field: a, target_field: e").processAll(input))
			.withMessageContaining("256 MiB");
		assertThat(Chains.of("split, field: a").processAll(input)).hasSize(100_001);
	}

	@Test
	void anEmptyArrayCanFailTheRecord() {
		assertThatExceptionOfType(JsonRecordException.class)
			.isThrownBy(() -> Chains.of("split, field: a, on_empty: fail").processAll("{}"))
			.withMessageContaining("no element to split at $.a[*]");
	}

}
