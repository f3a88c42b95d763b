package dev.sluice.json;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;

import dev.sluice.json.JsonPath.Kind;

/**
 * Follows values through a chain's copies and renames at start-up, to find a value that
 * escapes the mask or removal that was meant for it.
 */
final class LeakCheck {

	private final List<Operation> operations = new ArrayList<>();

	private final List<MaskedValue> maskedValues = new ArrayList<>();

	private final List<JsonPath> editedInputPaths = new ArrayList<>();

	/** Notes that a processor copies a whole value from the input to the output. */
	void copied(String processor, JsonPath source, JsonPath target) {
		this.operations.add(new Copy(processor, source, target));
	}

	/**
	 * Notes that a processor copies a whole value from the input to the key or a header.
	 */
	void exported(String processor, JsonPath source, String target) {
		this.operations.add(new Export(processor, source, target));
	}

	void moved(String processor, OutputField source, JsonPath target) {
		this.operations.add(new Move(processor, source, target));
	}

	void written(JsonPath path) {
		this.operations.add(new Overwrite(path));
	}

	/**
	 * Notes an edit or a removal. A rename that brings the value there must then not be
	 * skipped because of the record's shape, and one that took it away is a mistake.
	 */
	void edited(JsonPath path) {
		JsonPath current = path;
		boolean rewritten = false;
		for (int i = this.operations.size() - 1; i >= 0; i--) {
			Operation operation = this.operations.get(i);
			if (operation instanceof Overwrite overwrite) {
				rewritten |= overwrite.path().overlaps(current);
			}
			else if (operation instanceof Move move && move.target().overlaps(current)) {
				move.source().refusesOtherShapes = true;
				current = move.origin(current);
				rewritten = true;
			}
			else if (operation instanceof Move move && !rewritten && move.empties(current)) {
				throw new TemplateException("it edits " + path + ", which " + move.processor() + " has moved away",
						"Edit " + current.relocated(move.source().path, move.target())
								+ " instead, or swap the two processors");
			}
		}
		this.editedInputPaths.addAll(inputPaths(path));
		written(path);
	}

	/** Notes that the input values at an output path must appear nowhere else. */
	void masked(String processor, JsonPath path) {
		inputPaths(path).forEach((input) -> this.maskedValues.add(new MaskedValue(processor, path, input)));
	}

	/** Returns the paths in the input whose values are edited or removed. */
	List<JsonPath> editedInputPaths() {
		return List.copyOf(this.editedInputPaths);
	}

	/**
	 * Finds the input values that the operations so far can have put at an output path.
	 */
	private List<JsonPath> inputPaths(JsonPath outputPath) {
		List<JsonPath> found = new ArrayList<>();
		JsonPath current = outputPath;
		for (int i = this.operations.size() - 1; i >= 0; i--) {
			Operation operation = this.operations.get(i);
			if (operation instanceof Move move) {
				current = move.origin(current);
			}
			else if (operation instanceof Copy copy && copy.target().contains(current)) {
				found.add(current.relocated(copy.target(), copy.source()));
			}
		}
		return found;
	}

	/** Refuses the finished chain if it writes a masked value elsewhere in the clear. */
	void refuseUnmaskedCopies() {
		this.maskedValues.forEach(this::refuseUnmaskedCopies);
	}

	private void refuseUnmaskedCopies(MaskedValue value) {
		List<Map.Entry<JsonPath, String>> copies = new ArrayList<>();
		for (Operation operation : this.operations) {
			if (operation instanceof Export export && export.source().contains(value.inputPath())) {
				throw value.leakedBy(export.processor(), export.target());
			}
			if (operation instanceof Copy copy && copy.source().contains(value.inputPath())) {
				copies.add(Map.entry(value.inputPath().relocated(copy.source(), copy.target()), copy.processor()));
			}
			else if (operation instanceof Move move) {
				copies.replaceAll((each) -> Map.entry(move.destination(each.getKey()), each.getValue()));
			}
			else if (operation instanceof Overwrite overwrite) {
				copies.removeIf((each) -> overwrite.path().contains(each.getKey()));
			}
		}
		if (!copies.isEmpty()) {
			throw value.leakedBy(copies.get(0).getValue(), copies.get(0).getKey().toString());
		}
	}

	private sealed interface Operation {

	}

	private record Copy(String processor, JsonPath source, JsonPath target) implements Operation {
	}

	private record Export(String processor, JsonPath source, String target) implements Operation {
	}

	private record Overwrite(JsonPath path) implements Operation {
	}

	private record Move(String processor, OutputField source, JsonPath target) implements Operation {

		JsonPath origin(JsonPath after) {
			return this.target.contains(after) ? after.relocated(this.target, this.source.path) : after;
		}

		JsonPath destination(JsonPath before) {
			return this.source.path.contains(before) ? before.relocated(this.source.path, this.target) : before;
		}

		// The place of an array element is taken by the next one.
		boolean empties(JsonPath path) {
			List<JsonPath.Step> steps = this.source.path.steps();
			return this.source.path.contains(path)
					&& (steps.isEmpty() || steps.get(steps.size() - 1).kind() == Kind.KEY);
		}

	}

	private record MaskedValue(String processor, JsonPath outputPath, JsonPath inputPath) {

		TemplateException leakedBy(String copier, String place) {
			return new TemplateException(
					this.processor + " masks " + this.outputPath + ", but " + copier
							+ " puts the same value of the input, unmasked, in " + place,
					"Mask or remove that copy too. If it is intended, give the mask the option allow_copies: true");
		}

	}

}
