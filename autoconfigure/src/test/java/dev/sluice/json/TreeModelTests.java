package dev.sluice.json;

import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;

import net.jqwik.api.Assume;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;

import static dev.sluice.json.TreeModel.tree;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.catchThrowable;

/**
 * Compares random chains with the same edits made to a plain tree.
 */
class TreeModelTests {

	@Property(tries = 4000, seed = "2", maxDiscardRatio = 20)
	void aChainGivesWhatEditingATreeGives(@ForAll long seed) {
		compare(new RandomJson(seed), false);
	}

	@Property(tries = 8000, seed = "3", maxDiscardRatio = 20)
	void aChainWithWildcardsGivesWhatEditingEachElementOfATreeGives(@ForAll long seed) {
		compare(new RandomJson(seed), true);
	}

	private static void compare(RandomJson random, boolean wildcards) {
		JsonChainBuilder builder = JsonChain.builder();
		List<Consumer<TreeModel>> edits = new ArrayList<>();
		if (random.below(3) > 0) {
			builder.copyInput();
			edits.add((model) -> model.put("$", model.input));
		}
		for (int i = random.below(wildcards ? 3 : 5); i >= 0; i--) {
			edits.add((wildcards && random.below(5) > 0) ? addWithWildcards(builder, random)
					: addProcessor(builder, random));
		}
		JsonChain chain = build(builder);
		// Several records, since a chain reuses its working space.
		for (int i = 0; i < 12; i++) {
			String json = (wildcards && i > 1) ? random.withArrays() : random.value(3);
			TreeModel model = new TreeModel(tree(json));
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

	private static Consumer<TreeModel> addWithWildcards(JsonChainBuilder builder, RandomJson random) {
		String path = random.wildcardPath();
		switch (random.below(6)) {
			case 0 -> {
				builder.staticJson(path, "[7]");
				return (model) -> model.forEachIndex("$", path, (none, each) -> model.put(each, tree("[7]")));
			}
			case 1 -> {
				builder.removeField(path);
				return (model) -> {
					Deque<String> lastFirst = new ArrayDeque<>();
					model.forEachIndex("$", path, (none, each) -> lastFirst.push(model.checkShape(each)));
					lastFirst.forEach(model::remove);
				};
			}
			case 2 -> {
				builder.add("mask_field", Map.of("field", path, "allow_copies", true));
				return (model) -> model.forEachIndex("$", path, (none, each) -> model.mask(model.checkShape(each)));
			}
			case 3 -> {
				String elements = path.substring(0, path.lastIndexOf("[*]") + 3);
				String from = (random.below(2) == 0) ? ".a" : ".b.a";
				builder.renameField(elements + from, elements + ".b.c");
				return (model) -> {
					model.renameSkipped = true;
					TreeModel.expand(model.output, elements)
						.forEach((each) -> model.put(each + ".b.c", model.remove(each + from)));
				};
			}
			default -> {
				String from = (random.below(4) == 0) ? random.path() : random.wildcardPath();
				String to = (random.below(4) == 0) ? "$.c" : ((random.below(3) == 0) ? "$.c[*].d" : path);
				builder.copyField(from, to);
				return (model) -> model.forEachIndex(from, to,
						(source, target) -> model.put(target, model.read(source)));
			}
		}
	}

	private static Consumer<TreeModel> addProcessor(JsonChainBuilder builder, RandomJson random) {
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
					model.renameSkipped |= TreeModel.meetsOtherShape(model.output, from);
					model.put(to, model.remove(from));
				};
			}
			case 3 -> {
				builder.add("mask_field", Map.of("field", from, "allow_copies", true));
				return (model) -> model.mask(model.checkShape(from));
			}
			default -> {
				builder.copyField(from, to);
				return (model) -> model.put(to, TreeModel.get(model.input, JsonPath.parse(from).steps()));
			}
		}
	}

}
