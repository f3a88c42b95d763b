package dev.sluice.json;

import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Stream;

import com.fasterxml.jackson.databind.JsonNode;
import net.jqwik.api.Assume;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

import dev.sluice.flow.Message;

import static org.assertj.core.api.Assertions.assertThat;

/**
 * Builds random chains around one mask, and looks for the masked values in all that comes
 * out. Each value of the input is unique, so any sight of one is a leak.
 */
class LeakPropertyTests {

	private static final String INPUT = """
			{"card":"<1>","id":"<2>","items":[{"card":"<3>","id":"<4>","items":[{"card":"<5>"},{"card":"<6>"}]},
			{"card":"<7>","id":"<8>","items":[{"card":"<9>"}]}]}""";

	private static final List<String> CARDS = List.of("$.card", "$.items[*].card", "$.items[0].card", "$.item.card",
			"$.items[*].items[*].card", "$.item.items[*].card", "$.x", "$.x.card", "$.x[*].card", "$.x[*]",
			"$.items[*].x", "$.item.x", "$.items[1].card", "$.x[0].card", "$.r", "$.r.card", "$.r[*].card",
			"$.items[*].r");

	private static final List<String> CONTAINERS = List.of("$", "$.items", "$.items[0]", "$.items[*]", "$.item",
			"$.items[*].items", "$.item.items", "$.x");

	private static final List<String> EXPRESSIONS = List.of("card", "card + '!'", "items", "items.![card]",
			"items[*].card", "items[*].items[*].card", "items.?[id != '<4>']", "items.$[true]", "items.$[true].card",
			"{card: card, id: id}", "{item}", "x ?: id", "item.card.toUpperCase() + '!'", "$.card", "#this",
			"items.![id]", "join(items.![items[0].card], '') + '!'", "items[size(items) - 1]", "$['ca' + 'rd']",
			"id > '' ? x : card");

	@Property(tries = 10_000, seed = "4", maxDiscardRatio = 50)
	void aChainThatStartsNeverShowsAMaskedValue(@ForAll long seed) {
		Random random = new Random(seed);
		List<Map<String, String>> processors = new ArrayList<>(List.of(Map.of("generator", "copy_input")));
		random.ints(random.nextInt(4)).forEach((i) -> processors.add(processor(random)));
		String masked = pick(random, CARDS);
		List<String> secrets = run(processors).stream()
			.map((message) -> new TreeModel(TreeModel.tree(text(message))).read(masked))
			.flatMap((found) -> found.isArray() ? found.valueStream() : Stream.of(found))
			.filter(JsonNode::isTextual)
			.map(JsonNode::asText)
			.filter((value) -> value.matches("<\\d>") && !"<2><4><8>".contains(value))
			.toList();
		// A mask behind a rename is not traced to the value that the rename replaces.
		Assume.that(!secrets.isEmpty()
				&& processors.stream().filter((each) -> each.containsValue("rename_field")).count() < 2);
		processors.add(Map.of("generator", "mask_field", "field", masked));
		random.ints(random.nextInt(3)).forEach((i) -> processors.add(processor(random)));
		for (Message<byte[]> message : run(processors)) {
			assertThat(text(message) + message.key()).as("%s", processors).doesNotContain(secrets);
		}
	}

	private static Map<String, String> processor(Random random) {
		String source = pick(random, random.nextBoolean() ? CARDS : CONTAINERS);
		String target = pick(random, List.of("$.x", "$.x", "$.x[*].card", "$.items[*].x", "$.item.x", "$.item"));
		return switch (random.nextInt(8)) {
			case 0 -> Map.of("generator", "copy_field", "source_field", source, "target_field", target);
			case 1 -> Map.of("generator", "rename_field", "source_field", source, "target_field",
					pick(random, List.of("$.r", "$.items[*].r")));
			case 2 -> Map.of("generator", "set_key", "field", source);
			case 3 -> Map.of("generator", "remove_field", "field", source);
			case 4, 5 -> Map.of("generator", "compute_field", "field", target, "expression", pick(random, EXPRESSIONS));
			default -> Map.of("generator", "split", "field", pick(random, List.of("$.items", "$.item.items", "$.x")),
					"target_field", pick(random, List.of("$", "$.item")));
		};
	}

	/** Returns nothing if the chain or the record is refused. */
	private static List<Message<byte[]>> run(List<Map<String, String>> processors) {
		JsonChainBuilder builder = JsonChain.builder();
		processors.forEach(builder::add);
		List<Message<byte[]>> outputs = new ArrayList<>();
		try {
			builder.build().step().apply(Message.of(INPUT.getBytes(StandardCharsets.UTF_8)), outputs::add);
			return outputs;
		}
		catch (TemplateException | JsonRecordException ex) {
			return List.of();
		}
	}

	private static String text(Message<byte[]> message) {
		return new String(message.value(), StandardCharsets.UTF_8);
	}

	private static String pick(Random random, List<String> choices) {
		return choices.get(random.nextInt(choices.size()));
	}

}
