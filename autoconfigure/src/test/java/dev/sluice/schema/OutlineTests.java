package dev.sluice.schema;

import java.util.List;
import java.util.Random;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

import com.fasterxml.jackson.databind.JsonNode;
import com.networknt.schema.Schema;
import com.networknt.schema.SchemaRegistry;
import com.networknt.schema.SpecificationVersion;
import dev.sluice.serde.JsonMapping;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.statistics.Statistics;
import org.junit.jupiter.api.Test;

import static dev.sluice.testing.Choices.pick;
import static org.assertj.core.api.Assertions.assertThat;

class OutlineTests {

	private static final SchemaRegistry VALIDATORS = SchemaRegistry.withDefaultDialect(SpecificationVersion.DRAFT_7);

	@Test
	void theRowsOfAClassNeedNoValidator() {
		Outline outline = Outline.of(ClassSchemas.generate(Tree.class, "Tree", JsonMapping.standard()).tree());
		assertThat(outline.surelyFits(tree("{'size':1,'kind':'OAK','leaves':[{'area':1.5},null],"
				+ "'parent':{'size':2,'kind':null,'leaves':null,'parent':null}}")))
			.isTrue();
		assertThat(Stream.of("{'size':1.5}", "{'size':1,'kind':'ELM'}", "{'size':1,'leaves':[{'area':'x'}]}",
				"{'size':1,'parent':{'size':1,'age':2}}"))
			.noneMatch((row) -> outline.surelyFits(tree(row)));
	}

	@Property(tries = 1500, seed = "23")
	void whatSurelyFitsIsValid(@ForAll long seed) {
		Random random = new Random(seed);
		String draft = pick(random, SpecificationVersion.DRAFT_4, SpecificationVersion.DRAFT_7,
				SpecificationVersion.DRAFT_2020_12)
			.getDialectId();
		JsonNode schema = tree("{'$schema':'" + draft + "','definitions':{'d':" + schema(random, 1, false) + "},"
				+ schema(random, 3, true).substring(1));
		Schema validator = VALIDATORS.getSchema(schema);
		Outline outline = Outline.of(schema);
		for (int i = 0; i < 30; i++) {
			JsonNode row = tree(value(random, 2));
			boolean sure = outline.surelyFits(row);
			assertThat(sure ? validator.validate(row) : List.of()).as("%s against %s", row, schema).isEmpty();
			Statistics.collect(sure);
		}
		Statistics.coverage((rows) -> rows.check(true).percentage((share) -> share > 20));
	}

	private static String schema(Random random, int depth, boolean refers) {
		Supplier<String> inner = () -> (depth > 0) ? schema(random, depth - 1, refers) : "{}";
		return Stream.generate(() -> random.nextInt(12))
			.limit(1 + random.nextInt(3))
			.distinct()
			.map((keyword) -> switch (keyword) {
				case 0, 1 -> "'type':" + pick(random, "'object'", "'array'", "'integer'", "'number'", "'null'",
						"['string','null']", "['integer','boolean']");
				case 2 -> "'properties':{'a':" + inner.get() + "}";
				case 3 -> "'additionalProperties':" + pick(random, "false", "true", inner.get());
				case 4 -> "'required':['b']";
				case 5 -> "'items':" + inner.get();
				case 6 -> "'enum':['x',null,1]";
				case 7, 8 -> pick(random, "'oneOf':[", "'anyOf':[") + inner.get() + "," + inner.get() + "]";
				case 9 -> refers ? "'$ref':'#/definitions/d'" : "'title':'t'";
				case 10 -> pick(random, "'minimum':2", "'patternProperties':{'a':{'type':'null'}}", "'not':{}");
				default -> "'description':'d'";
			})
			.collect(Collectors.joining(",", "{", "}"));
	}

	private static String value(Random random, int depth) {
		return switch (random.nextInt((depth > 0) ? 5 : 1)) {
			case 0, 1 -> pick(random, "null", "true", "1", "1.0", "2.5", "1e30", "'x'", "'y'", "[]", "{}");
			case 2 -> "[" + value(random, depth - 1) + "," + value(random, depth - 1) + "]";
			default -> "{'a':" + value(random, depth - 1) + pick(random, "}", ",'b':" + value(random, depth - 1) + "}");
		};
	}

	private static JsonNode tree(String json) {
		return new SchemaText(json.replace('\'', '"'), List.of()).tree();
	}

	record Tree(int size, Kind kind, List<Leaf> leaves, Tree parent) {

	}

	record Leaf(double area) {

	}

	enum Kind {

		OAK

	}

}
