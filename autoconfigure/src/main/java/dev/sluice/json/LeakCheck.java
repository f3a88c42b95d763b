package dev.sluice.json;

import java.util.ArrayList;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

import dev.sluice.json.OutputChange.Effect;
import dev.sluice.json.OutputChange.Export;
import dev.sluice.json.OutputChange.Move;
import dev.sluice.json.OutputChange.Write;

/**
 * Follows values through a chain's copies, renames and splits at start-up, to find a
 * value that escapes the mask or removal that was meant for it.
 */
final class LeakCheck {

	private static final int INPUT = -1;

	private final List<OutputChange> changes = new ArrayList<>();

	private final List<MaskedValue> maskedValues = new ArrayList<>();

	private final List<JsonPath> editedInputPaths = new ArrayList<>();

	void written(String processor, JsonPath path, Effect effect) {
		this.changes.add(new Write(processor, path, effect, new ArrayList<>()));
	}

	/** Notes a value that the last write takes along. */
	void copied(ValueCopy copy) {
		((Write) this.changes.get(this.changes.size() - 1)).copies().add(copy);
	}

	/** Notes that a processor copies a whole value to the key or a header. */
	void exported(String processor, Field source, String target) {
		this.changes.add(new Export(processor, source, target));
	}

	void moved(String processor, OutputField source, JsonPath target) {
		this.changes.add(new Move(processor, source.path, target, source));
	}

	void removed(String processor, JsonPath path) {
		this.changes.add(new OutputChange.Gap(processor, path));
	}

	/** Notes a split, after which the output is the input too. */
	void split(String processor, JsonPath array, JsonPath target) {
		this.changes.add(new Move(processor, array.append(JsonPath.Step.WILDCARD), target, null));
	}

	/**
	 * Notes an edit or a removal. A rename that brings the value there must then not be
	 * skipped because of the record's shape, and one that took it away is a mistake.
	 */
	void edited(String processor, JsonPath path) {
		Set<JsonPath> places = Set.of(path);
		// Only a new value can fill the place that a split has emptied. A copy of the
		// input or a rename finds nothing to bring there.
		boolean rewritten = false;
		boolean replaced = false;
		for (int i = this.changes.size() - 1; i >= 0; i--) {
			if (this.changes.get(i) instanceof Write write) {
				boolean overlaps = places.stream().anyMatch(write.path()::overlaps);
				rewritten |= overlaps;
				replaced |= overlaps && write.effect() != Effect.PROTECTS && !write.copiesInput();
			}
			else if (this.changes.get(i) instanceof Move move) {
				// A split into the elements alone writes every place.
				boolean arrives = places.stream().anyMatch(move.target()::overlaps)
						&& !(move.splits() && move.target().size() == 0);
				if (!arrives && !(move.splits() ? replaced : rewritten)) {
					places.forEach((place) -> refuseIfMovedAway(path, place, move));
				}
				if (arrives && move.renamed() != null) {
					move.renamed().refuseOtherShapes();
					rewritten = true;
				}
				places = places.stream().flatMap((place) -> move.origins(place).stream()).collect(Collectors.toSet());
			}
		}
		origins(path).stream()
			.filter((origin) -> origin.change() == INPUT)
			.forEach((origin) -> this.editedInputPaths.add(origin.path()));
		written(processor, path, Effect.PROTECTS);
	}

	private static void refuseIfMovedAway(JsonPath path, JsonPath place, Move move) {
		if (move.empties(place)) {
			throw new TemplateException("it edits " + path + ", which " + move.processor() + " has moved away",
					"Edit " + move.destinations(place).stream().findFirst().orElse(move.target())
							+ " instead, or swap the two processors");
		}
	}

	/** Notes that the values at an output path must appear nowhere else. */
	void masked(String processor, JsonPath path) {
		origins(path).forEach((origin) -> this.maskedValues.add(new MaskedValue(processor, path, origin)));
	}

	/** Returns the paths in the input whose values are edited or removed. */
	List<JsonPath> editedInputPaths() {
		return List.copyOf(this.editedInputPaths);
	}

	/** Finds the values that the changes so far can have put at an output path. */
	private Set<Origin> origins(JsonPath outputPath) {
		Set<Origin> found = new LinkedHashSet<>();
		Set<JsonPath> inInput = new LinkedHashSet<>();
		Set<JsonPath> inOutput = new LinkedHashSet<>(Set.of(outputPath));
		for (int i = this.changes.size() - 1; i >= 0; i--) {
			OutputChange change = this.changes.get(i);
			if (change instanceof Move move && move.splits()) {
				inOutput.addAll(inInput);
				inInput.clear();
			}
			List<JsonPath> before = inOutput.stream().flatMap((place) -> change.origins(place).stream()).toList();
			inOutput.clear();
			inOutput.addAll(before);
			if (change instanceof Write write) {
				for (JsonPath place : before) {
					if (write.effect() != Effect.PROTECTS && write.path().mayContain(place)) {
						found.add(new Origin(i, place));
					}
					write.copies()
						.forEach((copy) -> Optional.ofNullable(copy.origin(place))
							.ifPresent((copy.readsOutput() ? inOutput : inInput)::add));
				}
			}
		}
		inInput.forEach((path) -> found.add(new Origin(INPUT, path)));
		return found;
	}

	/** Refuses the finished chain if it writes a masked value elsewhere in the clear. */
	void refuseUnmaskedCopies() {
		for (MaskedValue value : this.maskedValues) {
			Places places = new Places(value);
			this.changes.subList(value.origin().change() + 1, this.changes.size()).forEach(places::apply);
			places.refuseCopies();
		}
	}

	/** A value of the chain's input, or one that the change with an index has written. */
	private record Origin(int change, JsonPath path) {
	}

	private record MaskedValue(String processor, JsonPath outputPath, Origin origin) {

		TemplateException leakedBy(String copier, String place) {
			return new TemplateException(
					this.processor + " masks " + this.outputPath + ", but " + copier + " puts the same value"
							+ ((this.origin.change() == INPUT) ? " of the input" : "") + ", unmasked, in " + place,
					"Mask or remove that copy too. If it is intended, give the mask the option allow_copies: true");
		}

	}

	/** Where one masked value is in the clear, as the changes are applied in order. */
	private static final class Places {

		private final MaskedValue value;

		private List<JsonPath> inInput = List.of();

		/** Each with the processor that copied it there, unless it is no copy. */
		private Map<JsonPath, Optional<String>> inOutput = new LinkedHashMap<>();

		Places(MaskedValue value) {
			this.value = value;
			if (value.origin().change() == INPUT) {
				this.inInput = List.of(value.origin().path());
			}
			else {
				this.inOutput.put(value.origin().path(), Optional.empty());
			}
		}

		void apply(OutputChange change) {
			if (change instanceof Export export
					&& in(export.source() instanceof OutputField).stream().anyMatch(export.source().path::mayContain)) {
				throw this.value.leakedBy(export.processor(), export.target());
			}
			if (change instanceof Write write) {
				List<JsonPath> copies = write.copies()
					.stream()
					.flatMap((copy) -> in(copy.readsOutput()).stream().map(copy::destination).filter(Objects::nonNull))
					.toList();
				this.inOutput.keySet()
					.removeIf((place) -> write.effect() != Effect.MAY_REPLACE && write.path().contains(place));
				copies.forEach((place) -> this.inOutput.put(place, Optional.of(write.processor())));
			}
			Map<JsonPath, Optional<String>> after = new LinkedHashMap<>();
			this.inOutput.forEach((place, copier) -> {
				List<JsonPath> places = change.destinations(place);
				boolean partly = places.size() > 1 && change instanceof Move;
				places.forEach((each) -> after.put(each, partly ? Optional.of(change.processor()) : copier));
			});
			this.inOutput = after;
			if (change instanceof Move move && move.splits()) {
				this.inInput = List.copyOf(after.keySet());
			}
		}

		private Collection<JsonPath> in(boolean output) {
			return output ? this.inOutput.keySet() : this.inInput;
		}

		void refuseCopies() {
			this.inOutput.forEach((place, copier) -> copier.ifPresent((name) -> {
				throw this.value.leakedBy(name, place.toString());
			}));
		}

	}

}
