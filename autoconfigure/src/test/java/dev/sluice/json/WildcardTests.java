package dev.sluice.json;

import java.util.List;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

import dev.sluice.serde.JsonMapping;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

class WildcardTests {

	@ParameterizedTest
	@CsvSource(delimiter = '|', quoteCharacter = '`',
			textBlock = """
					copy_input ~ mask_field, field: '$.a[*].b[*].c', keep_last: 1 | {"a":[{"b":[{"c":"12"},{}]},null,{"b":[{"c":34}]}]} | {"a":[{"b":[{"c":"****2"},{}]},null,{"b":[{"c":"****4"}]}]}
					copy_input ~ mask_field, field: ['$.a[*].x', $.z, '$.a[*].y']  | {"a":[{"x":1,"y":2}],"z":3}      | {"a":[{"x":"****","y":"****"}],"z":"****"}
					copy_input ~ mask_field, field: '$[*].c'                       | [{"c":"secret","c":null}]        | [{"c":null}]
					copy_input ~ remove_field, field: '$.a[*]'                     | {"a":[1,null,{}]}                | {"a":[]}
					copy_input ~ remove_field, field: ['$[*][0]', '$[1][1]']       | [[1,2],[3,4,5]]                  | [[2],[5]]
					copy_input ~ rename_field, source_field: '$[*]', target_field: '$[*].v' | [1,null]                | [{"v":1},{"v":null}]
					copy_field, source_field: '$.a[*].b[*]', target_field: all     | {"a":[{"b":[1,2]},{},{"b":[3]}]} | {"all":[1,2,3]}
					copy_field, source_field: '$.a[*].x', target_field: '$.b[*].y' | {"a":[{},{"x":2},{}]}            | {"b":[null,{"y":2}]}
					copy_input ~ copy_field, source_field: id, target_field: '$.a[*].of' | {"id":7,"a":[{},{}]}       | {"id":7,"a":[{"of":7},{"of":7}]}
					copy_regex, source_field: '$[*]', target_field: '$[*]', pattern: '\\d+' | ["a1","b22"]            | ["1","22"]
					copy_input ~ mask_field, field: "$['*']"                       | {"*":1,"a":2}                    | {"*":"****","a":2}
					""")
	void aWildcardStandsForEachElement(String processors, String input, String output) {
		assertThat(Chains.of(processors).process(input)).contains(output);
	}

	@ParameterizedTest
	@CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
			{"a":{"c":"4111"}}                 | $.a is an object, and the path needs an array
			{"a":"[{\\"c\\":4111}]"}           | $.a is a string
			{"a":[{"c":1},[{"c":"4111"}]]}     | $.a[*] is an array, and the path needs an object
			{"a":[{"c":1},"{\\"c\\":4111}"]}   | $.a[*] is a string
			[{"a":[{"c":"4111"}]}]             | $ is an array
			""")
	void aProtectiveEditRefusesAnotherShapeAndTheNextRecordIsUnharmed(String input, String problem) {
		for (String edit : List.of("mask_field, field: '$.a[*].c'", "remove_field, field: '$.a[*].c'",
				"rename_field, source_field: '$.a[*].c', target_field: '$.a[*].d' ~ mask_field, field: '$.a[*].d'")) {
			JsonChain chain = Chains.of("copy_input ~" + edit);
			assertThatExceptionOfType(JsonRecordException.class).isThrownBy(() -> chain.process(input))
				.withMessageContaining(problem)
				.withMessageNotContaining("4111");
			assertThat(chain.process("{\"a\":[{\"c\":4111},{\"e\":1}]}").orElseThrow()).endsWith(",{\"e\":1}]}")
				.doesNotContain("4111");
		}
	}

	@ParameterizedTest
	@CsvSource(delimiter = '|', quoteCharacter = '`',
			textBlock = """
					mask_field, field: '$.a[*].c' ~ set_key, field: '$.a[0].c'                               | unmasked, in the key
					mask_field, field: '$.a[0].c' ~ copy_field, source_field: '$.a[*].c', target_field: all  | unmasked, in $.all[*]
					mask_field, field: $.a ~ copy_field, source_field: '$.a[*]', target_field: '$.b[*]'      | unmasked, in $.b[*]
					rename_field, source_field: '$.a[0]', target_field: b ~ mask_field, field: '$.a[*].c'    | unmasked, in $.b.c
					rename_field, source_field: '$.a[*].c', target_field: '$.a[*].d' ~ mask_field, field: '$.a[*].c' | Edit $.a[*].d instead
					rename_field, source_field: '$.a[*].c', target_field: '$.b[*].c'                         | use copy_field and remove_field
					static_field, field: '$.a[0].c', value: x ~ static_field, field: '$.a[*].c', value: y    | it would erase it
					static_field, field: '$.a[*].c', value: x ~ static_field, field: $.a.c, value: y         | one needs an array
					static_field, field: '$.a[*]', value: x ~ static_field, field: '$.a[1].c', value: y      | not an object or an array
					set_key, field: '$.a[*].c'                                                               | stands for several values
					remove_field, field: ['$[*][0][1]', '$[0][*][1]']                                        | name one element twice
					""")
	void theChecksAtStartUpUnderstandWildcards(String processors, String problem) {
		assertThatExceptionOfType(TemplateException.class).isThrownBy(() -> Chains.of("copy_input ~" + processors))
			.withMessageContaining(problem);
	}

	@Test
	void aWriteToEachElementNeedsTheArrayInTheOutput() {
		assertThatExceptionOfType(TemplateException.class)
			.isThrownBy(() -> Chains.of("static_field, field: '$.a[*].c', value: x"))
			.withMessageContaining("copy_input");
	}

	@ParameterizedTest
	@CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
			at_least: 5                            | [{"n":1},{"n":5}]   | true
			at_least: 5, less_than: 6              | [{"n":1},{"n":7}]   | false
			at_least: 5, every: true               | [{"n":1},{"n":5}]   | false
			at_least: 1, every: true               | [{"n":1},{"n":5}]   | true
			at_least: 1, every: true               | []                  | false
			equals: 5, negate: true                | [{"n":1},{"n":5}]   | false
			equals: 5, negate: true                | null                | true
			exists: false                          | [{"n":1},{}]        | true
			exists: false, every: true             | [{"n":1},{}]        | false
			equals: 5                              | [[{"n":1}],{"n":5}] | true
			equals: 5                              | {"n":5}             | false
			equals: 5, negate: true                | {"n":5}             |
			equals: 5, negate: true                | [{"n":1},[{"n":5}]] |
			exists: false                          | [{"n":1},[{"n":5}]] |
			""")
	void aConditionAsksForAnyElementOrEveryOneAndRefusesWhatItCannotReach(String tests, String input, Boolean holds) {
		JsonChain chain = Chains.of("filter, field: '$[*].n', " + tests);
		if (holds == null) {
			assertThatExceptionOfType(JsonRecordException.class).isThrownBy(() -> chain.process(input))
				.withMessageContaining("Cannot test $[*].n");
		}
		else {
			assertThat(chain.process(input).isPresent()).isEqualTo(holds);
		}
	}

	@Test
	void yourOwnProcessorIsCalledForEachElement() {
		JsonChain chain = JsonChain.builder().copyInput().add((setup) -> {
			OutputField email = setup.edits("$.users[*].email");
			Field salt = setup.reads("$.salts[*]");
			return (record) -> record.set(email, record.string(email).length() + ":" + record.text(salt));
		}).removeField("salts").build();
		assertThat(chain.process("{\"users\":[{\"email\":\"a@b\"},{\"email\":\"cc@d\"}],\"salts\":[9]}"))
			.contains("{\"users\":[{\"email\":\"3:9\"},{\"email\":\"4:null\"}]}");
	}

	@Test
	void aLargeArrayIsEditedManyTimesAndACopyIntoEachElementIsBounded() {
		String input = "{\"big\":\"" + "x".repeat(100_000) + "\",\"a\":[" + "{\"c\":1},".repeat(200_000) + "{}]}";
		assertThat(Chains.of("copy_input" + "~ mask_field, field: '$.a[*].c', mask: m".repeat(5)).process(input))
			.contains(input.replace("1", "\"m\""));
		assertThatExceptionOfType(JsonRecordException.class).isThrownBy(
				() -> Chains.of("copy_input ~ copy_field, source_field: big, target_field: '$.a[*].c'").process(input))
			.withMessageContaining("limit");
	}

	@Test
	void theSpellingOfAPropertyIsCheckedInsideCollections() {
		JsonChain chain = JsonChain.builder().copyInput().maskField("$.cards[*].card_number").build();
		assertThatThrownBy(() -> chain.checkPaths(Wallet.class, JsonMapping.standard()))
			.hasMessageContaining("the mapper writes card_number as cardNumber");
	}

	record Wallet(List<Card> cards) {
	}

	record Card(String cardNumber) {
	}

}
