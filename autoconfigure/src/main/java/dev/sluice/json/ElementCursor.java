package dev.sluice.json;

import org.jspecify.annotations.Nullable;

import dev.sluice.serde.internal.JsonSyntax;

/**
 * Walks through the elements of one array. For an array of the output, it also collects
 * what processors make of them. It can go on past the end, where a write adds elements.
 */
final class ElementCursor {

	static final int END = -1;

	private final RecordBuffer buffer;

	private final JsonScanner scanner;

	private final PathValue element;

	/**
	 * The elements so far. They are kept apart, as processors write to the buffer too.
	 */
	private final RecordBuffer collected = new RecordBuffer();

	private boolean started;

	private int next;

	private boolean pastEnd;

	private boolean present;

	/**
	 * The places past the end that stayed empty, which a later element pads with null.
	 */
	private int gap;

	ElementCursor(PathTree paths, RecordBuffer buffer) {
		this.buffer = buffer;
		this.scanner = new JsonScanner(buffer);
		this.element = new PathValue(paths);
	}

	/** Goes in front of an array's first element. A missing array has none. */
	void start(@Nullable PathValue array) {
		this.started = true;
		this.present = false;
		this.next = (array != null) ? firstElement(this.buffer.bytes, array.start) : END;
		this.gap = 0;
		this.collected.clear(this.buffer.recordBytes);
	}

	/** Goes to the next place, and tells whether the array has an element there. */
	boolean advance() {
		this.pastEnd = this.next == END;
		this.present = !this.pastEnd;
		if (this.present) {
			this.scanner.open(this.element, this.next);
			this.next = nextElement(this.buffer.bytes, this.element.end);
		}
		return this.present;
	}

	static int nextElement(byte[] bytes, int endOfElement) {
		int after = JsonSyntax.space(bytes, endOfElement);
		return (bytes[after] == ',') ? JsonSyntax.space(bytes, after + 1) : END;
	}

	static int firstElement(byte[] bytes, int array) {
		int first = JsonSyntax.space(bytes, array + 1);
		return (bytes[first] != ']') ? first : END;
	}

	void stop() {
		this.started = false;
	}

	boolean isStarted() {
		return this.started;
	}

	@Nullable PathValue element() {
		return this.present ? this.element : null;
	}

	PathValue addElement() {
		this.present = true;
		return this.element;
	}

	void removeElement() {
		this.present = false;
	}

	/** Adds the element, as it now is, to those collected. */
	void collect() {
		if (this.present) {
			for (; this.gap > 0; this.gap--) {
				separate();
				this.collected.append(RecordEditor.NULL);
			}
			collect(this.element);
		}
		else if (this.pastEnd) {
			this.gap++;
		}
	}

	void collect(PathValue value) {
		separate();
		value.write(this.buffer.bytes, this.collected);
	}

	private void separate() {
		if (hasCollected()) {
			this.collected.append(',');
		}
	}

	boolean hasCollected() {
		return this.collected.size > 0;
	}

	/** Appends the collected elements to the buffer, and returns that array. */
	PathValue collectedArray() {
		int start = this.buffer.size;
		this.buffer.append('[');
		this.buffer.append(this.collected.bytes, 0, this.collected.size);
		this.buffer.append(']');
		this.element.hold(start, this.buffer.size);
		return this.element;
	}

}
