package dev.sluice.json;

import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import java.util.stream.IntStream;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.MissingNode;
import com.fasterxml.jackson.databind.node.NullNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import dev.sluice.json.JsonPath.Kind;
import dev.sluice.json.JsonPath.Step;
import dev.sluice.serde.JsonMapping;
import net.jqwik.api.Assume;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.catchThrowable;

/**
 * Compares random chains with the same edits made to a plain tree.
 */
class TreeModelTests {

	@Property(tries = 4000, seed = "2", maxDiscardRatio = 20)
	void aChainGivesWhatEditingATreeGives(@ForAll long seed) {
		RandomJson random = new RandomJson(seed);
		JsonChainBuilder builder = JsonChain.builder();
		List<Consumer<Model>> edits = new ArrayList<>();
		if (random.below(3) > 0) {
			builder.copyInput();
			edits.add((model) -> model.put("$", model.input));
		}
		for (int i = random.below(5); i >= 0; i--) {
			edits.add(addProcessor(builder, random));
		}
		JsonChain chain = build(builder);
		// Several records, since a chain reuses its working space.
		for (int i = 0; i < 12; i++) {
			String json = random.value(3);
			Model model = new Model(tree(json));
			edits.forEach((edit) -> edit.accept(model));
			if (model.misfit) {
				assertThatExceptionOfType(JsonRecordException.class).as(json).isThrownBy(() -> chain.process(json));
			}
			else if (!model.renameSkipped || catchThrowable(() -> chain.process(json)) == null) {
				// MaskingTests says which renames refuse a record instead of being
				// skipped.
				assertThat(tree(chain.process(json).orElseThrow()).toString()).as(json)
					.isEqualTo(model.output.toString());
			}
		}
	}

	private static JsonChain build(JsonChainBuilder builder) {
		JsonChain chain = null;
		try {
			chain = builder.build();
		}
		catch (TemplateException ex) {
			assertThat(ex.problem()).containsAnyOf("conflicts with", "no earlier processor", "has moved away");
		}
		Assume.that(chain != null);
		return chain;
	}

	private static Consumer<Model> addProcessor(JsonChainBuilder builder, RandomJson random) {
		String from = random.path();
		String to = (random.below(5) == 0) ? from : random.path();
		switch (random.below(6)) {
			case 0 -> {
				String json = random.value(2);
				builder.staticJson(to, json);
				return (model) -> model.put(to, tree(json));
			}
			case 1 -> {
				builder.removeField(from);
				return (model) -> model.remove(model.checkShape(from));
			}
			case 2 -> {
				builder.renameField(from, to);
				return (model) -> {
					model.renameSkipped |= Model.meetsOtherShape(model.output, from);
					model.put(to, model.remove(from));
				};
			}
			case 3 -> {
				builder.add("mask_field", Map.of("field", from, "allow_copies", true));
				return (model) -> model.mask(model.checkShape(from));
			}
			default -> {
				builder.copyField(from, to);
				return (model) -> model.put(to, Model.get(model.input, JsonPath.parse(from).steps()));
			}
		}
	}

	private static JsonNode tree(String json) {
		return JsonMapping.standard().codec(JsonNode.class).read(json.getBytes(StandardCharsets.UTF_8));
	}

	private static final class Model {

		final JsonNode input;

		JsonNode output = NullNode.getInstance();

		boolean misfit;

		boolean renameSkipped;

		Model(JsonNode input) {
			this.input = input;
		}

		static JsonNode get(JsonNode root, List<Step> steps) {
			JsonNode node = root;
			for (Step step : steps) {
				node = !fits(node, step) ? MissingNode.getInstance()
						: (node.isObject() ? node.path(step.name()) : node.path(Integer.parseInt(step.name())));
			}
			return node;
		}

		static boolean fits(JsonNode node, Step step) {
			return (node.isObject() && step.kind() != Kind.INDEX) || (node.isArray() && step.kind() != Kind.KEY);
		}

		static boolean meetsOtherShape(JsonNode root, String path) {
			List<Step> steps = JsonPath.parse(path).steps();
			return IntStream.range(0, steps.size()).anyMatch((i) -> {
				JsonNode node = get(root, steps.subList(0, i));
				return !node.isMissingNode() && !node.isNull() && !fits(node, steps.get(i));
			});
		}

		String checkShape(String path) {
			this.misfit |= meetsOtherShape(this.output, path);
			return path;
		}

		void mask(String path) {
			JsonNode value = get(this.output, JsonPath.parse(path).steps());
			if (!value.isMissingNode() && !value.isNull()) {
				put(path, TextNode.valueOf("****"));
			}
		}

		void put(String path, JsonNode value) {
			if (!value.isMissingNode()) {
				this.output = with(this.output, JsonPath.parse(path).steps(), value.deepCopy());
			}
		}

		JsonNode with(JsonNode old, List<Step> steps, JsonNode value) {
			if (steps.isEmpty()) {
				return value;
			}
			Step step = steps.get(0);
			JsonNode node = !(old.isNull() || old.isMissingNode()) ? old : ((step.kind() == Kind.KEY)
					? JsonNodeFactory.instance.objectNode() : JsonNodeFactory.instance.arrayNode());
			JsonNode child = with(get(node, List.of(step)), steps.subList(1, steps.size()), value);
			if (!fits(node, step)) {
				this.misfit = true;
			}
			else if (node instanceof ArrayNode array) {
				while (array.size() <= Integer.parseInt(step.name())) {
					array.addNull();
				}
				array.set(Integer.parseInt(step.name()), child);
			}
			else {
				((ObjectNode) node).set(step.name(), child);
			}
			return node;
		}

		JsonNode remove(String path) {
			List<Step> steps = JsonPath.parse(path).steps();
			JsonNode value = get(this.output, steps);
			if (steps.isEmpty()) {
				this.output = NullNode.getInstance();
			}
			else if (!value.isMissingNode()) {
				String name = steps.get(steps.size() - 1).name();
				JsonNode parent = get(this.output, steps.subList(0, steps.size() - 1));
				if (parent instanceof ArrayNode array) {
					array.remove(Integer.parseInt(name));
				}
				else {
					((ObjectNode) parent).remove(name);
				}
			}
			return value;
		}

	}

}
