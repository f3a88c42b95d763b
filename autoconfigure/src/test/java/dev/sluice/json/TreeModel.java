package dev.sluice.json;

import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.function.BiConsumer;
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

/**
 * What the processors do, done to a plain tree in the plainest way.
 */
final class TreeModel {

	final JsonNode input;

	JsonNode output = NullNode.getInstance();

	boolean misfit;

	boolean renameSkipped;

	TreeModel(JsonNode input) {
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

	/**
	 * Does something for each index of the target's wildcards, with that index in both
	 * paths. The longer of the two arrays says how many there are.
	 */
	void forEachIndex(String source, String target, BiConsumer<String, String> action) {
		if (!target.contains("[*]")) {
			action.accept(source, target);
			return;
		}
		int count = length(this.output, target);
		if (source.contains("[*]")) {
			count = Math.max(count, length(this.input, source));
		}
		if (JsonPath.parse(target).wildcards() > JsonPath.parse(source).wildcards()) {
			checkShape(target.substring(0, target.indexOf("[*]")) + "[0]");
		}
		for (int i = 0; i < count; i++) {
			forEachIndex(withIndex(source, i), withIndex(target, i), action);
		}
	}

	/** Lists the paths of all the elements that a path's wildcards stand for. */
	static List<String> expand(JsonNode root, String path) {
		return !path.contains("[*]") ? List.of(path)
				: IntStream.range(0, length(root, path))
					.mapToObj((i) -> expand(root, withIndex(path, i)))
					.flatMap(List::stream)
					.toList();
	}

	/** Reads the input, and gathers the values of a path that has wildcards. */
	JsonNode read(String path) {
		if (!path.contains("[*]")) {
			return get(this.input, JsonPath.parse(path).steps());
		}
		return !array(this.input, path).isArray() ? MissingNode.getInstance() : JsonNodeFactory.instance.arrayNode()
			.addAll(expand(this.input, path).stream().map(this::read).filter((each) -> !each.isMissingNode()).toList());
	}

	private static int length(JsonNode root, String path) {
		return array(root, path).isArray() ? array(root, path).size() : 0;
	}

	private static JsonNode array(JsonNode root, String path) {
		return get(root, JsonPath.parse(path.substring(0, path.indexOf("[*]"))).steps());
	}

	private static String withIndex(String path, int index) {
		return path.replaceFirst("\\[\\*]", "[" + index + "]");
	}

	static JsonNode tree(String json) {
		return JsonMapping.standard().codec(JsonNode.class).read(json.getBytes(StandardCharsets.UTF_8));
	}

}
