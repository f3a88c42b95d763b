package dev.sluice.json;

import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.Locale;
import java.util.Objects;

import com.fasterxml.jackson.databind.node.JsonNodeType;
import org.jspecify.annotations.Nullable;

import dev.sluice.json.JsonPath.Kind;

/**
 * One record's input and its output so far. Both are trees of {@link PathValue} over the
 * same paths and the same buffer. A field with a wildcard is found in the element on
 * which that wildcard's cursor stands. One thread reuses an editor for all its records.
 */
final class RecordEditor {

	/** The highest index for which a write pads an array. */
	static final int MAX_PADDED_INDEX = 10_000;

	static final byte[] NULL = "null".getBytes(StandardCharsets.UTF_8);

	final RecordBuffer buffer = new RecordBuffer();

	private final JsonScanner scanner = new JsonScanner(this.buffer);

	private final PathValue input;

	private final PathValue output;

	private final ElementCursor[] cursors;

	/** Where the buffer has the text {@code null}. */
	private int nullAt;

	RecordEditor(PathTree paths, List<PathTree> pathsInElements) {
		this.input = new PathValue(paths);
		this.output = new PathValue(paths);
		this.cursors = pathsInElements.stream()
			.map((each) -> new ElementCursor(each, this.buffer))
			.toArray(ElementCursor[]::new);
	}

	void load(byte[] record) {
		for (ElementCursor cursor : this.cursors) {
			// The last record may have failed in the middle of an array.
			cursor.stop();
		}
		this.scanner.scan(record, this.input);
		this.nullAt = this.buffer.size;
		this.buffer.append(NULL);
		holdNull(this.output);
	}

	PathValue input() {
		return this.input;
	}

	/** Assembles the output, which shares its limit with the new key and headers. */
	byte[] output(long keyAndHeaderBytes) {
		this.output.close(this.buffer);
		this.buffer.outputLimit().check(keyAndHeaderBytes + this.output.end - this.output.start);
		return this.buffer.copy(this.output.start, this.output.end);
	}

	/**
	 * Returns a field's value as a span of the buffer, or null if the field is missing.
	 * Where no cursor stands in its array, that is an array of all its values.
	 */
	@Nullable PathValue find(Field field) {
		return find(field, field.refusesOtherShapes ? "edit" : null);
	}

	/**
	 * Finds a field's value.
	 * @param field where
	 * @param refusedVerb what cannot be done if the path meets another kind of value, or
	 * null if the field is then missing
	 * @return the value, or null if the field is missing
	 */
	@Nullable PathValue find(Field field, @Nullable String refusedVerb) {
		if (field.wildcard != null && !cursor(field.wildcard).isStarted()) {
			return Elements.gather(this, field, field.wildcard);
		}
		PathValue value = descend(field, refusedVerb);
		if (value != null && field instanceof OutputField) {
			value.close(this.buffer);
		}
		return value;
	}

	/** Finds the array of a field, and refuses other values as {@link #find} does. */
	@Nullable PathValue findArray(Field field, @Nullable String refusedVerb) {
		PathValue value = find(field, refusedVerb);
		JsonNodeType type = typeOf(value);
		if (refusedVerb != null && value != null && type != JsonNodeType.ARRAY && type != JsonNodeType.NULL) {
			throw otherShape(refusedVerb, field, field.positions.length, value);
		}
		return (type == JsonNodeType.ARRAY) ? value : null;
	}

	ElementCursor cursor(Wildcard wildcard) {
		return this.cursors[wildcard.number()];
	}

	/**
	 * Tells whether a path meets another kind of value than it needs, and the field could
	 * be inside that value: in an array of objects, or in a string that holds JSON.
	 * @return the refusal of a record that is tested there, or null
	 */
	@Nullable JsonRecordException outOfReach(Field field) {
		return outOfReach(field, false);
	}

	private @Nullable JsonRecordException outOfReach(Field field, boolean needsArray) {
		PathValue value = root(field);
		if (value == null) {
			return outOfReach(Objects.requireNonNull(field.wildcard).array(), true);
		}
		int step = 0;
		while (step < field.positions.length && open(value, null, field.positions[step])
				&& fits(value, field.kinds[step])) {
			value = below(value, field.positions[step++]);
			if (value == null) {
				return null;
			}
		}
		if (step == field.positions.length && !needsArray) {
			return null;
		}
		if (field instanceof OutputField) {
			value.close(this.buffer);
		}
		return this.buffer.contains('{', value.start, value.end) ? otherShape("test", field, step, value) : null;
	}

	JsonNodeType typeOf(@Nullable PathValue value) {
		if (value == null) {
			return JsonNodeType.MISSING;
		}
		if (value.isOpen()) {
			return value.isObject() ? JsonNodeType.OBJECT : JsonNodeType.ARRAY;
		}
		return switch (this.buffer.bytes[value.start]) {
			case '"' -> JsonNodeType.STRING;
			case '{' -> JsonNodeType.OBJECT;
			case '[' -> JsonNodeType.ARRAY;
			case 't', 'f' -> JsonNodeType.BOOLEAN;
			case 'n' -> JsonNodeType.NULL;
			default -> JsonNodeType.NUMBER;
		};
	}

	void put(OutputField field, int start, int end) {
		PathValue value = root(field);
		if (value == null) {
			value = cursor(Objects.requireNonNull(field.wildcard)).addElement();
			holdNull(value);
		}
		PathValue inputValue = (field.wildcard == null) ? this.input : null;
		for (int i = 0; i < field.positions.length; i++) {
			if (!value.isOpen() && this.buffer.bytes[value.start] == 'n') {
				// A number as large as in $.codes.200404 is meant as a
				// key, not as an index.
				value.open(
						field.kinds[i] == Kind.KEY || value.children[field.positions[i]].path.index > MAX_PADDED_INDEX);
			}
			else if (!open(value, inputValue, field.positions[i]) || !fits(value, field.kinds[i])) {
				throw otherShape("write", field, i, value);
			}
			value = child(value, field.positions[i]);
			inputValue = below(inputValue, field.positions[i]);
		}
		value.hold(start, end);
	}

	void remove(OutputField field) {
		int last = field.positions.length - 1;
		if (last < 0 && field.wildcard != null) {
			cursor(field.wildcard).removeElement();
		}
		else if (last < 0) {
			holdNull(this.output);
		}
		else if (descend(field, field.refusesOtherShapes ? "edit" : null) != null) {
			PathValue parent = Objects.requireNonNull(root(field));
			for (int i = 0; i < last; i++) {
				parent = parent.children[field.positions[i]];
			}
			parent.remove(field.positions[last]);
		}
	}

	/**
	 * Returns the value in which a field's steps start, or null if there is no element.
	 */
	private @Nullable PathValue root(Field field) {
		if (field.wildcard != null) {
			return cursor(field.wildcard).element();
		}
		return (field instanceof OutputField) ? this.output : this.input;
	}

	private @Nullable PathValue descend(Field field, @Nullable String refusedVerb) {
		PathValue value = root(field);
		PathValue inputValue = (field.wildcard == null) ? this.input : null;
		for (int i = 0; value != null && i < field.positions.length; i++) {
			int position = field.positions[i];
			if (!open(value, inputValue, position) || !fits(value, field.kinds[i])) {
				if (refusedVerb != null && typeOf(value) != JsonNodeType.NULL) {
					throw otherShape(refusedVerb, field, i, value);
				}
				return null;
			}
			if (!value.has(position)) {
				return null;
			}
			value = value.children[position];
			inputValue = below(inputValue, position);
		}
		return value;
	}

	private JsonRecordException otherShape(String verb, Field field, int step, PathValue found) {
		String needed = switch (field.path.step(field.firstStep + step).kind()) {
			case KEY -> "an object";
			case INDEX -> "an array";
			case EITHER -> "an object or an array";
		};
		return new JsonRecordException("Cannot " + verb + " " + field + ": " + field.path.prefix(field.firstStep + step)
				+ " is " + describe(typeOf(found)) + ", and the path needs " + needed + " there");
	}

	static String describe(JsonNodeType type) {
		return ((type == JsonNodeType.OBJECT || type == JsonNodeType.ARRAY) ? "an " : "a ")
				+ type.name().toLowerCase(Locale.ROOT);
	}

	private static @Nullable PathValue below(@Nullable PathValue value, int position) {
		return (value != null && value.isOpen() && value.has(position)) ? value.children[position] : null;
	}

	/**
	 * Splits an object or array into its members, so that the child at a position can be
	 * used. If it is still the input's value at the same path, the input's scan is
	 * reused.
	 */
	private boolean open(PathValue value, @Nullable PathValue inputValue, int position) {
		if (value.isOpen() && value.hasMovedUp(position)) {
			value.close(this.buffer);
		}
		if (value.isOpen()) {
			return true;
		}
		if (inputValue != null && inputValue.isOpen() && inputValue.start == value.start) {
			value.openLike(inputValue);
		}
		else if (this.buffer.bytes[value.start] == '{' || this.buffer.bytes[value.start] == '[') {
			this.scanner.open(value, value.start);
		}
		return value.isOpen();
	}

	private static boolean fits(PathValue container, Kind step) {
		return step != (container.isObject() ? Kind.INDEX : Kind.KEY);
	}

	/**
	 * Returns a child. A missing one is added, after nulls that pad an array up to it.
	 */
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

	private void holdNull(PathValue value) {
		value.hold(this.nullAt, this.nullAt + NULL.length);
	}

}
