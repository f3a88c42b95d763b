package dev.sluice.json;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.StringJoiner;
import java.util.stream.IntStream;

import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.statistics.Statistics;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

/**
 * Masks and removals fail closed. In the tables, 4111 is the value to protect.
 */
class MaskingTests {

	private static final List<String> PROTECTIVE = List.of("mask_field", "remove_field");

	@ParameterizedTest
	@CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
			$.cards.number | {"cards":[{"number":"4111"}]}         | $.cards is an array, and the path needs an object
			$.cards.number | {"cards":"{\\"number\\":\\"4111\\"}"} | $.cards is a string
			$.cards.number | {"cards":4111}                        | $.cards is a number
			$.cards[0]     | {"cards":{"0":"4111"}}                | $.cards is an object, and the path needs an array
			$.cards.0      | {"cards":"4111"}                      | needs an object or an array
			$.a.b.c        | {"a":{"b":{},"b":[{"c":"4111"}]}}     | $.a.b is an array
			card           | [{"card":"4111"}]                     | $ is an array
			card           | "{\\"card\\":4111}"                   | $ is a string
			""")
	void aPathThatMeetsAnotherShapeFailsTheRecord(String path, String input, String problem) {
		for (String generator : PROTECTIVE) {
			assertThatExceptionOfType(JsonRecordException.class).isThrownBy(() -> edit(generator, path).process(input))
				.withMessageContainingAll("Cannot edit " + path, problem)
				.withMessageNotContaining("4111");
		}
	}

	@ParameterizedTest
	@ValueSource(strings = { "null", "{}", "{\"a\":null}", "{\"a\":[]}", "{\"a\":[0,null]}", "{\"a\":[0,{\"c\":1}]}" })
	void anAbsentOrNullFieldIsSkipped(String input) {
		for (String generator : PROTECTIVE) {
			assertThat(edit(generator, "$.a[1].b").process(input)).contains(input);
		}
	}

	@ParameterizedTest
	@CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
			customer.email  | $.customer.email | $['customer.email']
			items[*].card   | $.items[*].card  | $['items[*].card']
			items[0]        | $.items[0]       | $['items[0]']
			[0].card        | $[0].card        | $['[0].card']
			/customer/email | $.customer.email | $['/customer/email']
			.card           | $.card           | $['.card']
			""")
	void aNestedPathWithoutItsDollarStopsStartUpAndShowsBothSpellings(String path, String nested, String literal) {
		for (String generator : PROTECTIVE) {
			assertThatExceptionOfType(TemplateException.class).isThrownBy(() -> edit(generator, path))
				.withMessageContainingAll("Write " + nested + " for", "or " + literal + " for");
			assertThat(edit(generator, literal).process("{\"" + path + "\":4111}").orElseThrow())
				.doesNotContain("4111");
		}
	}

	@ParameterizedTest
	@ValueSource(strings = { "*", "card*", "card,cvv", " card", "$.*", "$.*[0]", "$.**.card", "$..card", "$.card_*",
			"$.a[**]", "$.a[]", "$.a[0:2]", "$.a[-1]", "$.a.-1", "$.a[0,1]", "$.a[?(@.card)]", "$.a.#.card",
			"$.card, $.cvv", "$.card $.cvv", "$.card|$.cvv", "$.card ", "$.card\u00a0", "$.\u200bcard", "$.'card'",
			"$.\u201ccard\u201d", "$.{card,cvv}", "$.a\\.b", "a->b", "$card" })
	void aPathInAnotherSyntaxStopsStartUp(String path) {
		for (String generator : PROTECTIVE) {
			assertThatExceptionOfType(TemplateException.class).isThrownBy(() -> edit(generator, path))
				.withMessageContaining(path);
		}
	}

	@ParameterizedTest
	@CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
			first name       | first name
			$.@id            | @id
			$.dc:creator     | dc:creator
			$.$oid           | $oid
			$.numer-żółty    | numer-\\u017cółty
			$['c\\u0061rd']  | card
			$['a\\tb']       | a\\tb
			$['*']           | *
			""")
	void anOrdinaryOrQuotedKeyIsMaskedHoweverItIsEscaped(String path, String key) {
		assertThat(edit("mask_field", path).process("{\"" + key + "\":4111}").orElseThrow()).endsWith(":\"****\"}");
	}

	@Test
	void anEmptyListOfFieldsStopsStartUp() {
		assertThatExceptionOfType(TemplateException.class).isThrownBy(() -> edit("mask_field", List.of()))
			.withMessageContaining("empty list");
	}

	@Test
	void aBooleanIsNotGivenAwayByItsLastCharacters() {
		assertThat(chain("{generator: mask_field, field: hiv, keep_last: 2}").process("{\"hiv\":true}"))
			.contains("{\"hiv\":\"****\"}");
	}

	@ParameterizedTest
	@CsvSource(delimiter = '|', textBlock = """
			$.a[0] $.a[1]       | {"a":[{"x":2},3]}
			$.a[0] $.a.0        | {"a":[1,{"x":2},3]}
			$.a[0] $.a[2].x     | {"a":[1,{},3]}
			$.a[1].x $.a $.a[0] | {}
			""")
	void aListOfRemovalsNamesTheValuesAsTheyWereBeforeIt(String paths, String output) {
		assertThat(edit("remove_field", List.of(paths.split(" "))).process("{\"a\":[0,1,{\"x\":2},3]}"))
			.contains(output);
	}

	@Property(tries = 200, seed = "6")
	void anyIndexesInAnyOrderRemoveExactlyThoseElements(@ForAll long seed) {
		Random random = new Random(seed);
		List<Integer> elements = new ArrayList<>(IntStream.range(0, random.nextInt(14)).boxed().toList());
		String input = elements.toString().replace(" ", "");
		List<Integer> removed = random.ints(1 + random.nextInt(6), 0, 14).boxed().toList();
		elements.removeAll(removed);
		assertThat(edit("remove_field", removed.stream().map((i) -> "$[" + i + "]").toList()).process(input))
			.contains(elements.toString().replace(" ", ""));
	}

	@Property(tries = 1500, seed = "7")
	void noDuplicateEscapedOrWrappedKeyCarriesTheValuePastAnEdit(@ForAll long seed) {
		Random random = new Random(seed);
		String input = holder(random, 3);
		JsonChain chain = edit(PROTECTIVE.get(random.nextInt(2)), "$.a.a.a");
		try {
			assertThat(chain.process(input).orElseThrow()).as(input).doesNotContain("4111");
			Statistics.collect(input.contains("4111") ? "protected" : "absent");
		}
		catch (JsonRecordException ex) {
			assertThat(ex).hasMessageStartingWith("Cannot edit").hasMessageNotContaining("4111");
			Statistics.collect("refused");
		}
		Statistics.coverage((records) -> records.check("protected").percentage((share) -> share > 30));
	}

	/** Makes JSON in which the secret is only ever under that many keys named "a". */
	private static String holder(Random random, int depth) {
		if (depth == 0) {
			return List.of("4111", "\"4111\"", "[4111]", "{\"x\":4111}", "null").get(random.nextInt(5));
		}
		StringJoiner members = new StringJoiner(",", "{", "}");
		for (int i = random.nextInt(4); i > 0; i--) {
			members.add((random.nextBoolean() ? "\"a\":" : "\"\\u0061\" :") + holder(random, depth - 1));
			members.add("\"b\":0");
		}
		return switch (random.nextInt(20)) {
			case 0 -> "[" + members + "]";
			case 1 -> '"' + members.toString().replace("\\", "\\\\").replace("\"", "\\\"") + '"';
			case 2, 3 -> "null";
			default -> members.toString();
		};
	}

	@ParameterizedTest
	@CsvSource(delimiter = '|', textBlock = """
			copy_field, source_field: $.a.card, target_field: $.old  | $.old
			copy_field, source_field: $.a, target_field: $.billing   | $.billing.card
			copy_field, source_field: $, target_field: $.raw         | $.raw.a.card
			pretty_json, source_field: $.a.card, target_field: $.p   | $.p
			set_key, field: $.a.card                                 | the key
			set_header, name: all, field: $.a                        | the header all
			""")
	void anUnmaskedCopyOfAMaskedValueStopsStartUpUnlessItIsAllowed(String copier, String place) {
		String copy = "{generator: " + copier + "}";
		String mask = "{generator: mask_field, field: $.a.card}";
		for (String processors : List.of(copy + "," + mask, mask + "," + copy)) {
			assertThatExceptionOfType(TemplateException.class).isThrownBy(() -> chain(processors))
				.withMessageContainingAll("masks $.a.card", "unmasked, in " + place + ".", "allow_copies");
			assertThat(chain(processors.replace("mask_field,", "mask_field, allow_copies: true,"))
				.process("{\"a\":{\"card\":\"4111\"}}")
				.orElseThrow()).contains("\"a\":{\"card\":\"****\"}");
		}
	}

	@ParameterizedTest
	@ValueSource(strings = {
			"{generator: mask_field, field: card}, {generator: copy_field, source_field: card, target_field: card}",
			"{generator: copy_field, source_field: card, target_field: pan}, {generator: mask_field, field: pan}",
			"{generator: rename_field, source_field: card, target_field: pan}, {generator: mask_field, field: pan},"
					+ "{generator: set_key, field: card}" })
	void aMaskedValueIsFollowedThroughCopiesAndRenames(String processors) {
		assertThatExceptionOfType(TemplateException.class).isThrownBy(() -> chain(processors))
			.withMessageContaining("unmasked");
	}

	@Test
	void copiesThatAreMaskedOrRemovedAndPartsThatAreExtractedAreFine() {
		JsonChain chain = chain("""
				{generator: copy_field, source_field: card, target_field: pan},
				{generator: copy_field, source_field: card, target_field: old},
				{generator: copy_field, source_field: $.user.country, target_field: country},
				{generator: copy_regex, source_field: card, target_field: brand, pattern: '^.'},
				{generator: mask_field, field: [pan, old, user]}, {generator: remove_field, field: card}""");
		assertThat(chain.process("{\"card\":\"4111\",\"user\":{\"country\":\"PL\"}}"))
			.contains("{\"user\":\"****\",\"pan\":\"****\",\"old\":\"****\",\"country\":\"PL\",\"brand\":\"4\"}");
	}

	@Test
	void anEditOfAFieldThatWasRenamedAwayStopsStartUp() {
		for (String generator : PROTECTIVE) {
			assertThatExceptionOfType(TemplateException.class)
				.isThrownBy(() -> chain("{generator: rename_field, source_field: user, target_field: customer},"
						+ "{generator: " + generator + ", field: $.user.card}"))
				.withMessageContainingAll("has moved away", "Edit $.customer.card");
		}
	}

	@Test
	void aRenameFailsClosedOnlyWhereItFeedsAnEdit() {
		String rename = "{generator: rename_field, source_field: $.cards.number, target_field: pan}";
		String input = "{\"cards\":[{\"number\":4111}]}";
		assertThat(chain(rename + ", {generator: mask_field, field: cvv}").process(input)).contains(input);
		assertThatExceptionOfType(JsonRecordException.class)
			.isThrownBy(() -> chain(rename + ", {generator: mask_field, field: pan}").process(input));
	}

	@ParameterizedTest
	@ValueSource(strings = { "exists: false", "equals: secret, negate: true" })
	void aConditionDoesNotHoldBecauseItsFieldIsOutOfReach(String test) {
		JsonChain chain = chain("{generator: filter, field: $.a.level, " + test + "}");
		for (String hidden : List.of("[{\"level\":\"secret\"}]", "\"{\\\"level\\\":\\\"secret\\\"}\"")) {
			assertThatExceptionOfType(JsonRecordException.class)
				.isThrownBy(() -> chain.process("{\"a\":" + hidden + "}"))
				.withMessageStartingWith("Cannot test $.a.level");
		}
		for (String absent : List.of("{}", "{\"a\":null}", "{\"a\":\"text\"}", "{\"a\":[1]}", "7")) {
			assertThat(chain.process(absent)).contains(absent);
		}
	}

	@Test
	void aHashOfTheApplicationsOwnFailsClosedToo() {
		JsonChain chain = JsonChain.builder().copyInput().add((setup) -> {
			OutputField field = setup.edits("$.a.card");
			return (record) -> {
				String text = record.string(field);
				if (text != null) {
					record.set(field, Integer.toHexString(text.hashCode()));
				}
			};
		}).build();
		assertThat(chain.process("{\"a\":{\"card\":\"4111\"}}").orElseThrow()).doesNotContain("4111");
		assertThat(chain.process("{\"a\":{\"card\":null}}")).contains("{\"a\":{\"card\":null}}");
		for (String input : List.of("{\"a\":[{\"card\":\"4111\"}]}", "{\"a\":{\"card\":4111}}")) {
			assertThatExceptionOfType(JsonRecordException.class).isThrownBy(() -> chain.process(input))
				.withMessageStartingWith("Cannot edit $.a.card");
		}
	}

	private static JsonChain edit(String generator, Object field) {
		return JsonChain.builder().copyInput().add(generator, Map.of("field", field)).build();
	}

	private static JsonChain chain(String processors) {
		return ProcessorsTests.chain("{generator: copy_input}, " + processors);
	}

}
