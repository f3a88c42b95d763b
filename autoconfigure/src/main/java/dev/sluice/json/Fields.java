package dev.sluice.json;

import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

import dev.sluice.json.JsonPath.Step;

/**
 * Compiles the paths of one {@link Stage}. A path with wildcards becomes a field for each
 * array on its way, so the pass over a record never meets a wildcard.
 */
final class Fields {

	private final PathTree.Builder paths = new PathTree.Builder();

	private final List<Wildcard> wildcards = new ArrayList<>();

	private final Map<SharedPrefix, Wildcard> shared = new HashMap<>();

	Field input(JsonPath path) {
		return field(path, path.size(), false);
	}

	OutputField output(JsonPath path) {
		return (OutputField) field(path, path.size(), true);
	}

	/** Compiles a path for {@link RecordEditor#findArray}. */
	OutputField outputArray(JsonPath path) {
		return (OutputField) field(path.append(Step.WILDCARD), path.size(), true);
	}

	/** Returns a wildcard over an array that no other path shares. */
	Wildcard over(Field array) {
		Wildcard wildcard = new Wildcard(this.wildcards.size(), array, new PathTree.Builder());
		this.wildcards.add(wildcard);
		return wildcard;
	}

	/** Gives the paths that follow wildcards of their own. */
	void endSharing() {
		this.shared.clear();
	}

	/** Ends the declarations, and returns an editor for each thread. */
	ThreadLocal<RecordEditor> editors() {
		PathTree tree = this.paths.build();
		List<PathTree> inElements = this.wildcards.stream().map((wildcard) -> wildcard.paths().build()).toList();
		return ThreadLocal.withInitial(() -> new RecordEditor(tree, inElements));
	}

	private Field field(JsonPath path, int length, boolean output) {
		JsonPath elements = path.prefix(length).elements();
		if (elements.size() > 0) {
			return wildcard(path, elements, output).field(path, length);
		}
		return output ? new OutputField(path, length, null, this.paths) : new Field(path, length, null, this.paths);
	}

	private Wildcard wildcard(JsonPath path, JsonPath elements, boolean output) {
		Field array = field(path, elements.size() - 1, output);
		List<Step> steps = elements.steps().stream().map((step) -> new Step(step.name(), step.kind(), false)).toList();
		return this.shared.computeIfAbsent(new SharedPrefix(steps, output), (key) -> over(array));
	}

	private record SharedPrefix(List<Step> steps, boolean output) {
	}

}
