package dev.sluice.json;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;

import org.jspecify.annotations.Nullable;

import dev.sluice.json.JsonPath.Kind;

/**
 * Checks the writes that a chain's processors declare, in order, and refuses those that
 * conflict in every record. Two writes to one path are fine when the later may be
 * skipped: the earlier is then its default.
 */
final class WriteConflictCheck {

	private final List<Write> writes = new ArrayList<>();

	/** Whether the output starts as a copy of the input, as it does after a split. */
	private final boolean startsAsCopy;

	private boolean used;

	WriteConflictCheck(boolean startsAsCopy) {
		this.startsAsCopy = startsAsCopy;
		this.used = startsAsCopy;
	}

	/** Tells whether any processor touches the output. */
	boolean isUsed() {
		return this.used;
	}

	/**
	 * Tells whether the output has a path's value, with a write of a kind in or around
	 * it.
	 */
	boolean holds(JsonPath path, Predicate<Write> kind) {
		boolean whole = path.size() > 0
				&& (this.startsAsCopy || this.writes.stream().anyMatch((write) -> write.path().contains(path)));
		return this.writes.stream()
			.filter(kind)
			.anyMatch((write) -> write.path().contains(path) || (whole && write.path().overlaps(path)));
	}

	void write(Write later) {
		this.used = true;
		for (Write earlier : this.writes) {
			if (earlier.processor().equals(later.processor())) {
				// A processor may choose between its own paths, record by record.
				continue;
			}
			int shared = earlier.path().sharedSteps(later.path());
			for (int i = 0; i <= shared && i < Math.min(earlier.path().size(), later.path().size()); i++) {
				Kind first = earlier.path().steps().get(i).kind();
				Kind second = later.path().steps().get(i).kind();
				if (first != second && first != Kind.EITHER && second != Kind.EITHER) {
					throw conflict(later, earlier, "one needs an array where the other needs an object",
							"Change one of the paths");
				}
			}
			if (later.path().contains(earlier.path()) && (later.always() || shared < earlier.path().size())) {
				throw conflict(later, earlier, "it would erase it",
						"Swap the two processors, or change one of the paths");
			}
			if (shared == earlier.path().size() && shared < later.path().size() && earlier.scalar()) {
				throw conflict(later, earlier, "that value is not an object or an array", "Change one of the paths");
			}
		}
		this.writes.add(later);
	}

	void edit(JsonPath path) {
		edit(null, path);
	}

	/**
	 * Requires that something is written at a path, by another than the one processor.
	 */
	void edit(@Nullable String processor, JsonPath path) {
		boolean written = this.startsAsCopy || this.writes.stream()
			.filter((write) -> !write.processor().equals(processor) && write.path().overlaps(path))
			.anyMatch((write) -> write.path().size() >= path.size() || !write.scalar());
		if (!written) {
			throw new TemplateException("it edits " + path + " in the output, where no earlier processor puts it",
					"The output starts empty: begin with \"generator: copy_input\", or copy the field first");
		}
	}

	/** Forgets the writes at and inside a path, whose value is removed or used up. */
	void forget(JsonPath path) {
		this.writes.removeIf((write) -> path.contains(write.path()));
	}

	void forgetInside(JsonPath path) {
		this.writes.removeIf((write) -> path.contains(write.path()) && write.path().size() > path.size());
	}

	private static TemplateException conflict(Write later, Write earlier, String reason, String fix) {
		return new TemplateException("writing " + later.path() + " conflicts with " + earlier.path() + ", which "
				+ earlier.processor() + " writes: " + reason, fix);
	}

	/**
	 * A declared write.
	 *
	 * @param processor the processor that declared it
	 * @param path its path
	 * @param always whether every record gets it
	 * @param scalar whether nothing can be written inside the value
	 * @param added whether later processors read the value, as they do a computed one
	 */
	record Write(String processor, JsonPath path, boolean always, boolean scalar, boolean added) {
	}

}
