package dev.sluice.schema.json;

import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

import com.fasterxml.jackson.databind.JsonNode;
import com.networknt.schema.SpecificationVersion;
import dev.sluice.schema.internal.ResolvedSchema;
import dev.sluice.serde.JsonMapping;
import net.jqwik.api.Assume;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.statistics.Statistics;
import org.apache.kafka.common.errors.InvalidConfigurationException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

import static dev.sluice.testing.Choices.pick;
import static org.assertj.core.api.Assertions.assertThat;

class StructureCheckTests {

	@Test
	void theRowsOfAClassNeedNoValidator() {
		StructureCheck check = StructureCheck
			.of(tree(ClassSchemaGenerator.generate(Tree.class, "Tree", JsonMapping.standard())));
		assertThat(check.passes(tree("{'size':1,'kind':'OAK','leaves':[{'area':1.5},null],"
				+ "'parent':{'size':2,'kind':null,'leaves':null,'parent':null}}")))
			.isTrue();
		assertThat(Stream.of("{'size':1.5}", "{'size':1,'kind':'ELM'}", "{'size':1,'leaves':[{'area':'x'}]}",
				"{'size':1,'parent':{'size':1,'age':2}}"))
			.noneMatch((row) -> check.passes(tree(row)));
	}

	@ParameterizedTest
	@ValueSource(strings = { "{'$schema':'https://shop.invalid/own-dialect'}", "{'x-anything':1}",
			"{'properties':{'a':{'maximum':1}}}", "{'definitions':{'unused':{'format':'email'}}}",
			"{'items':{'$id':'other'}}", "{'items':{'$schema':'http://json-schema.org/draft-04/schema#'}}",
			"{'items':[{}]}", "{'$ref':'other.json'}", "{'$ref':'#/definitions/absent'}", "{'$ref':'#anchor'}",
			"{'$defs':{'a':{'required':'b'}}}", "{'anyOf':[{'nullable':true}]}" })
	void oneThingThatIsNotOnTheListSendsEveryRowToTheValidator(String schema) {
		assertThat(StructureCheck.of(tree(schema))).isNull();
	}

	@Property(tries = 500, seed = "23")
	void aRowThatPassesIsValidInEveryDraft(@ForAll long seed) {
		Random random = new Random(seed);
		SpecificationVersion draft = pick(random, SpecificationVersion.DRAFT_4, SpecificationVersion.DRAFT_6,
				SpecificationVersion.DRAFT_7, SpecificationVersion.DRAFT_2019_09, SpecificationVersion.DRAFT_2020_12);
		String definitions = pick(random, "definitions", "definitions", "$defs");
		String schema = "{'$schema':'" + draft.getDialectId() + "',"
				+ pick(random, "", "", "'$id':'urn:a',", "'$id':'https://shop.invalid/a.json',") + "'" + definitions
				+ "':{'d':" + schema(random, 1, "'title':'t'") + "},"
				+ schema(random, 3, "'$ref':'#/" + definitions + "/d'").substring(1);
		RowValidator validator = compile(schema);
		for (int i = 0; i < 60; i++) {
			JsonNode row = tree(value(random, 2));
			boolean passes = validator.passesStructureCheck(row);
			assertThat(passes ? validator.validate(row) : List.of()).as("%s against %s", row, schema).isEmpty();
			Statistics.collect(passes);
		}
		Statistics.coverage((rows) -> rows.check(true).percentage((share) -> share > 10));
	}

	private static RowValidator compile(String schema) {
		RowValidator validator = null;
		try {
			validator = RowValidator.of(new ResolvedSchema(schema.replace('\'', '"'), Map.of()));
		}
		catch (InvalidConfigurationException ex) {
			// Draft 4 has no boolean schemas.
			assertThat(schema).contains("draft-04").containsAnyOf("true", "false");
		}
		Assume.that(validator != null);
		return validator;
	}

	private static String schema(Random random, int depth, String reference) {
		Supplier<String> inner = () -> (depth > 0 && random.nextInt(10) > 0) ? schema(random, depth - 1, reference)
				: pick(random, "{}", "{}", "{}", "true", "false");
		return Stream.generate(() -> random.nextInt(13))
			.limit(1 + random.nextInt(3))
			.distinct()
			.map((keyword) -> switch (keyword) {
				case 0, 1 -> "'type':" + pick(random, "'object'", "'array'", "'integer'", "'number'", "'null'",
						"'string'", "'boolean'", "['string','null']", "['integer','boolean']", "['number','object']");
				case 2 -> "'properties':{'a':" + inner.get() + "}";
				case 3 -> "'additionalProperties':" + pick(random, "false", "true", inner.get());
				case 4 -> "'required':['b']";
				case 5 -> "'items':" + inner.get();
				case 6 -> "'enum':" + pick(random, "['x',null,1]", "['1','true','null']", "[{},[],1.0]");
				case 7, 8 -> pick(random, "'oneOf':[", "'anyOf':[") + inner.get() + "," + inner.get() + "]";
				case 9 -> reference;
				case 10 -> pick(random, "'minimum':2", "'patternProperties':{'a':{'type':'null'}}", "'not':{}");
				case 11 -> pick(random, "'default':{'b':1}", "'examples':[1]", "'$comment':'c'");
				default -> "'description':'d'";
			})
			.collect(Collectors.joining(",", "{", "}"));
	}

	private static String value(Random random, int depth) {
		return switch (random.nextInt((depth > 0) ? 5 : 1)) {
			case 0, 1 -> pick(random, "null", "true", "1", "-0", "1.0", "2.5", "1e30", "12345678901234567890123", "'x'",
					"'1'", "'null'", "''", "[]", "{}");
			case 2 -> "[" + value(random, depth - 1) + "," + value(random, depth - 1) + "]";
			default -> "{'a':" + value(random, depth - 1) + pick(random, "}", ",'b':" + value(random, depth - 1) + "}");
		};
	}

	private static JsonNode tree(String json) {
		return JsonSchemaText.parseSchema(json.replace('\'', '"'));
	}

	record Tree(int size, Kind kind, List<Leaf> leaves, Tree parent) {
	}

	record Leaf(double area) {
	}

	enum Kind {

		OAK

	}

}
