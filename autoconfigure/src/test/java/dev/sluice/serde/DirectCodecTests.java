package dev.sluice.serde;

import java.io.IOException;
import java.math.BigDecimal;
import java.math.BigInteger;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.Random;
import java.util.function.Function;
import java.util.stream.Stream;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.sluice.serde.internal.DirectCodec;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

import static dev.sluice.serde.TestMapper.bytes;
import static dev.sluice.serde.TestMapper.text;
import static org.assertj.core.api.Assertions.assertThat;

/**
 * Whatever the mapper's settings, the row and the text, Sluice gives what the
 * application's own mapper gives.
 */
@Execution(ExecutionMode.CONCURRENT)
class DirectCodecTests {

	private static final JsonCodec<JsonNode> TREES = JsonMapping.standard().codec(JsonNode.class);

	private static final JsonCodec<JsonNode> MAPPER_TREES = JsonMapping.standard()
		.withoutDirectCodec()
		.codec(JsonNode.class);

	@Test
	void theUsualMappersAreOnTheDirectPathAndGiveTheSameResults() {
		Stream.concat(Jackson2Mappers.usual(), Jackson3Mappers.usual()).forEach((mapper) -> {
			assertThat(TestRows.CLASSES).as(mapper.name())
				.allMatch(mapper::readsDirectly)
				.allMatch(mapper::writesDirectly);
			compare(mapper, 100);
		});
	}

	@Test
	void noFeatureMakesADifference() {
		Stream.concat(Jackson2Mappers.withOneFeatureChanged(), Jackson3Mappers.withOneFeatureChanged())
			.forEach((mapper) -> compare(mapper, 12));
	}

	@Test
	void noModuleOverrideOrFactorySettingMakesADifference() {
		Stream
			.of(Jackson2Mappers.customized(), Jackson3Mappers.customized(),
					Stream.of(TestMapper.of("without modules", new ObjectMapper())))
			.flatMap(Function.identity())
			.forEach((mapper) -> compare(mapper, 40));
	}

	@Test
	void theResultsStayTheSameOnceTheCallsAreUnrolled() {
		compare(Jackson2Mappers.usual().findFirst().orElseThrow(), 700);
		compare(Jackson3Mappers.usual().findFirst().orElseThrow(), 700);
	}

	private static void compare(TestMapper mapper, int rows) {
		Random random = new Random(mapper.name().hashCode());
		for (int i = 0; i < rows; i++) {
			for (Class<?> type : TestRows.CLASSES) {
				compare(mapper, TestRows.row(type, random), random);
			}
			compare(mapper, TestRows.zoned(random), random);
		}
	}

	private static void compare(TestMapper mapper, Object row, Random random) {
		mapper.assertWritesAlike(() -> row);
		byte[] json;
		try {
			json = mapper.write().apply(row);
		}
		catch (IOException | RuntimeException ex) {
			json = JsonMapping.standard().codec(Object.class).write(row);
		}
		mapper.assertReadsAlike(row.getClass(), TestRows.disturbed(json, random));
	}

	@Property(tries = 2000, seed = "17")
	void aTreeIsReadAsWithoutTheDirectCodec(@ForAll long seed) {
		Random random = new Random(seed);
		String number = BigDecimal.valueOf(random.nextLong() >> random.nextInt(64), random.nextInt(20)).toPlainString();
		for (byte[] json : List.of(TestRows.disturbed(someRow(random), random),
				bytes("{\"" + number + "\":[" + number + "],\"ż\":0}"))) {
			// Equal nodes are of one class.
			assertThat(outcome(TREES, json)).as(() -> text(json)).isEqualTo(outcome(MAPPER_TREES, json));
		}
		assertThat(((DirectCodec<?>) TREES).readsDirectly()).isTrue();
		assertThat(MAPPER_TREES).isNotInstanceOf(DirectCodec.class);
	}

	private static List<Object> outcome(JsonCodec<JsonNode> codec, byte[] json) {
		try {
			JsonNode tree = codec.read(json);
			return List.of(tree, text(MAPPER_TREES.write(tree)));
		}
		catch (JsonException ex) {
			return List.of(ex.getMessage());
		}
	}

	@Property(tries = 1000, seed = "17")
	void aTreeIsWrittenAsWithoutTheDirectCodec(@ForAll long seed) {
		Random random = new Random(seed);
		ObjectNode tree = JsonNodeFactory.instance.objectNode().set("row", TREES.read(someRow(random)));
		tree.putArray(TestRows.text(random))
			.add(random.nextBoolean())
			.add(random.nextLong() >> random.nextInt(64))
			.add(BigInteger.valueOf(random.nextLong()).pow(3))
			.add(random.nextDouble() * 1e30)
			.add(BigDecimal.valueOf(random.nextInt(), random.nextInt(20) - 5))
			.add(TestRows.pick(random, tree.nullNode(), tree.objectNode(), tree.numberNode(Double.NaN),
					tree.binaryNode(new byte[] { 1, 2 }), tree.pojoNode(List.of(Instant.EPOCH))));
		assertThat(text(TREES.write(tree))).isEqualTo(text(MAPPER_TREES.write(tree)));
		assertThat(((DirectCodec<?>) TREES).writesDirectly()).isTrue();
	}

	private static byte[] someRow(Random random) {
		String json = text(
				JsonMapping.standard().codec(Object.class).write(TestRows.row(TestRows.Plain.class, random)));
		// Jackson refuses half a surrogate pair in a name.
		return bytes(json.replace("\\uD", "\\u0"));
	}

	@Property(tries = 2000, seed = "17")
	void doublesAreRoundedAsTheJdkDoes(@ForAll long digits, @ForAll @IntRange(max = 16) int scale) {
		String number = BigDecimal.valueOf(digits % 1_000_000_000_000_000_000L, scale).toPlainString();
		assertThat(JsonMapping.standard().codec(TestRows.Plain.class).read(bytes("{\"ratio\":" + number + "}")).ratio())
			.isEqualTo(Double.parseDouble(number));
	}

	@Test
	void theDeepestNestingFitsAnOrdinaryStack() {
		JsonCodec<Chain> codec = JsonMapping.standard().codec(Chain.class);
		int depth = JsonMapping.MAX_DEPTH - 1;
		String json = "{\"id\":1,\"next\":".repeat(depth) + "null" + "}".repeat(depth);
		for (int i = 0; i < 3; i++) {
			assertThat(Stream.iterate(codec.read(bytes(json)), Objects::nonNull, Chain::next)).hasSize(depth);
		}
	}

	@Test
	void aConstructorMayUseACodecItself() {
		JsonCodec<Nesting> codec = JsonMapping.standard().codec(Nesting.class);
		String json = "{\"first\":{\"text\":\"a\"},\"second\":{\"text\":\"b\"}}";
		assertThat(text(codec.write(codec.read(bytes(json))))).isEqualTo(json);
	}

	record Chain(int id, Chain next) {

	}

	record Nesting(Busy first, Busy second) {

	}

	record Busy(String text) {

		Busy {
			JsonCodec<Chain> rows = JsonMapping.standard().codec(Chain.class);
			Chain row = new Chain(1_234_567_890, null);
			assertThat(rows.read(rows.write(row))).isEqualTo(row);
		}

	}

}
