package dev.sluice.json;

import java.util.Arrays;

/**
 * The value that the current record has at one node of a {@link PathTree}. It is either
 * closed, as a span of the {@link RecordBuffer}, or open: an object or array that is
 * split into the children that paths name and the runs of other members between them.
 * Instances are reused for every record.
 */
final class PathValue {

	private static final int CHILD = -1;

	final PathTree path;

	final PathValue[] children;

	int start;

	int end;

	private boolean open;

	private boolean object;

	/** How many members the open value has had, including removed ones. */
	private int count;

	/** The lowest index that was removed from the open array. */
	private int firstRemovedIndex;

	/** Pairs: a run's start and end, or {@link #CHILD} and the child's position. */
	private int[] pieces = new int[4];

	private int piecesUsed;

	// A child is present while its stamp equals its parent's generation, so opening a
	// value forgets all of its children at once.
	private long generation = 1;

	private long stamp;

	private int pieceInParent;

	PathValue(PathTree path) {
		this.path = path;
		this.children = new PathValue[path.children.length];
		for (int i = 0; i < this.children.length; i++) {
			this.children[i] = new PathValue(path.children[i]);
		}
	}

	void hold(int start, int end) {
		this.start = start;
		this.end = end;
		this.open = false;
	}

	/** Makes this an empty object or array. */
	void open(boolean object) {
		this.open = true;
		this.object = object;
		this.generation++;
		this.firstRemovedIndex = Integer.MAX_VALUE;
		this.count = 0;
		this.piecesUsed = 0;
	}

	/** Opens this value by copying the split of an equal one, without scanning it. */
	void openLike(PathValue other) {
		open(other.object);
		for (int i = 0; i < other.piecesUsed; i += 2) {
			if (other.pieces[i] == CHILD) {
				PathValue child = other.children[other.pieces[i + 1]];
				add(other.pieces[i + 1]).hold(child.start, child.end);
			}
			else {
				addPiece(other.pieces[i], other.pieces[i + 1]);
			}
		}
		this.count = other.count;
	}

	boolean isOpen() {
		return this.open;
	}

	boolean isObject() {
		return this.object;
	}

	int count() {
		return this.count;
	}

	boolean has(int child) {
		return this.children[child].stamp == this.generation;
	}

	/** Tells whether a removal has put another element at a child's index. */
	boolean hasMovedUp(int child) {
		return !this.object && this.children[child].path.index >= this.firstRemovedIndex;
	}

	/** Makes a child present. A key that comes twice keeps its first place. */
	PathValue add(int position) {
		PathValue child = this.children[position];
		if (child.stamp != this.generation) {
			child.stamp = this.generation;
			child.pieceInParent = this.piecesUsed;
			addPiece(CHILD, position);
			this.count++;
		}
		return child;
	}

	/**
	 * Adds a member that no path names. If it follows another such member, it extends
	 * that run.
	 */
	void addUnnamed(int start, int end, boolean followsOn) {
		if (followsOn) {
			this.pieces[this.piecesUsed - 1] = end;
		}
		else {
			addPiece(start, end);
		}
		this.count++;
	}

	void remove(int position) {
		PathValue child = this.children[position];
		child.stamp = 0;
		this.firstRemovedIndex = Math.min(this.firstRemovedIndex, child.path.index);
		this.pieces[child.pieceInParent] = 0;
		this.pieces[child.pieceInParent + 1] = 0;
	}

	private void addPiece(int first, int second) {
		if (this.piecesUsed == this.pieces.length) {
			this.pieces = Arrays.copyOf(this.pieces, 2 * this.piecesUsed);
		}
		this.pieces[this.piecesUsed++] = first;
		this.pieces[this.piecesUsed++] = second;
	}

	/** Assembles an open value at the end of the buffer, and closes it. */
	void close(RecordBuffer buffer) {
		if (this.open) {
			int from = buffer.size;
			write(buffer.bytes, buffer);
			hold(from, buffer.size);
		}
	}

	/** Appends this value, whose spans are in the source, to a buffer. */
	void write(byte[] source, RecordBuffer buffer) {
		if (!this.open) {
			buffer.append(source, this.start, this.end);
			return;
		}
		buffer.append(this.object ? '{' : '[');
		int empty = buffer.size;
		for (int i = 0; i < this.piecesUsed; i += 2) {
			int first = this.pieces[i];
			int second = this.pieces[i + 1];
			if (first != second && buffer.size > empty) {
				buffer.append(',');
			}
			if (first != CHILD) {
				buffer.append(source, first, second);
				continue;
			}
			if (this.object) {
				buffer.append(this.children[second].path.label);
			}
			this.children[second].write(source, buffer);
		}
		buffer.append(this.object ? '}' : ']');
	}

}
