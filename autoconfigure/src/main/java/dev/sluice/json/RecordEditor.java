package dev.sluice.json;

import java.nio.charset.StandardCharsets;

import dev.sluice.json.JsonPath.Kind;
import org.jspecify.annotations.Nullable;

/**
 * One record's input and its output so far. Both are trees of {@link PathValue slots} over the
 * same paths and the same buffer. One thread uses it, for record after record.
 */
final class RecordEditor {

	/** The highest index for which a write pads an array. */
	static final int MAX_PADDED_INDEX = 10_000;

	private static final byte[] NULL = "null".getBytes(StandardCharsets.UTF_8);

	final RecordBuffer buffer = new RecordBuffer();

	private final JsonScanner scanner = new JsonScanner(this.buffer);

	private final PathValue input;

	private final PathValue output;

	/** Where the buffer has the text {@code null}. */
	private int nullAt;

	RecordEditor(PathTree paths) {
		this.input = new PathValue(paths);
		this.output = new PathValue(paths);
	}

	void load(byte[] record) {
		this.scanner.scan(record, this.input);
		this.nullAt = this.buffer.size;
		this.buffer.append(NULL);
		holdNull(this.output);
	}

	PathValue input() {
		return this.input;
	}

	byte[] output() {
		this.output.close(this.buffer);
		return this.buffer.copy(this.output.start, this.output.end);
	}

	/** Gives the slot whose span is a field's value, or null if the field is missing. */
	@Nullable PathValue find(Field field) {
		if (!(field instanceof OutputField)) {
			return descend(this.input, field);
		}
		PathValue slot = descend(this.output, field);
		if (slot != null) {
			slot.close(this.buffer);
		}
		return slot;
	}

	void put(OutputField field, int start, int end) {
		PathValue slot = this.output;
		PathValue twin = this.input;
		for (int i = 0; i < field.positions.length; i++) {
			if (!slot.isOpen() && this.buffer.bytes[slot.start] == 'n') {
				// Nobody means $.codes.200404 to be an array that long.
				slot.open(
						field.kinds[i] == Kind.KEY || slot.children[field.positions[i]].path.index > MAX_PADDED_INDEX);
			}
			else if (!open(slot, twin) || !fits(slot, field.kinds[i])) {
				throw new JsonRecordException("Cannot write " + field + ": step " + (i + 1) + " needs "
						+ ((field.kinds[i] == Kind.KEY) ? "an object" : "an array")
						+ ", and the output holds another kind of value there");
			}
			slot = child(slot, field.positions[i]);
			twin = below(twin, field.positions[i]);
		}
		slot.hold(start, end);
	}

	void remove(OutputField field) {
		int last = field.positions.length - 1;
		if (last < 0) {
			holdNull(this.output);
		}
		else if (descend(this.output, field) != null) {
			PathValue parent = this.output;
			for (int i = 0; i < last; i++) {
				parent = parent.children[field.positions[i]];
			}
			parent.remove(field.positions[last]);
			if (!parent.isObject()) {
				// The later elements move up, so the children no longer match their
				// paths.
				parent.close(this.buffer);
			}
		}
	}

	private @Nullable PathValue descend(PathValue root, Field field) {
		PathValue slot = root;
		PathValue twin = this.input;
		for (int i = 0; i < field.positions.length; i++) {
			int position = field.positions[i];
			if (!open(slot, twin) || !fits(slot, field.kinds[i]) || !slot.has(position)) {
				return null;
			}
			slot = slot.children[position];
			twin = below(twin, position);
		}
		return slot;
	}

	private static @Nullable PathValue below(@Nullable PathValue slot, int position) {
		return (slot != null && slot.isOpen() && slot.has(position)) ? slot.children[position] : null;
	}

	/**
	 * Opens a slot if it holds an object or array. One that holds what the input has at
	 * the same path, its twin, was scanned already.
	 */
	private boolean open(PathValue slot, @Nullable PathValue twin) {
		if (slot.isOpen()) {
			return true;
		}
		if (twin != null && twin.isOpen() && twin.start == slot.start) {
			slot.openLike(twin);
		}
		else if (this.buffer.bytes[slot.start] == '{' || this.buffer.bytes[slot.start] == '[') {
			this.scanner.open(slot);
		}
		return slot.isOpen();
	}

	private static boolean fits(PathValue container, Kind step) {
		return step != (container.isObject() ? Kind.INDEX : Kind.KEY);
	}

	/** Gives a child, which is added, after any padding, if it is missing. */
	private PathValue child(PathValue parent, int position) {
		if (parent.has(position)) {
			return parent.children[position];
		}
		int index = parent.isObject() ? 0 : parent.children[position].path.index;
		if (index > Math.max(parent.count(), MAX_PADDED_INDEX)) {
			throw new JsonRecordException("Cannot pad an array with nulls up to index " + index);
		}
		while (parent.count() < index) {
			int named = parent.path.element(parent.count());
			if (named != PathTree.NONE) {
				holdNull(parent.add(named));
			}
			else {
				parent.addUnnamed(this.nullAt, this.nullAt + NULL.length, false);
			}
		}
		PathValue child = parent.add(position);
		holdNull(child);
		return child;
	}

	private void holdNull(PathValue slot) {
		slot.hold(this.nullAt, this.nullAt + NULL.length);
	}

}
