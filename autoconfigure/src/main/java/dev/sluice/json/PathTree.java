package dev.sluice.json;

import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

import dev.sluice.serde.internal.JsonSyntax;

/**
 * The paths that a chain names, merged into a tree. Each node finds its children by the
 * bytes of a key, without making a string of it.
 */
final class PathTree {

	static final int NONE = -1;

	/** The key as JSON, with its quotes and the colon. */
	final byte[] label;

	/** The array index that the key spells, or {@link #NONE}. */
	final int index;

	final PathTree[] children;

	private final byte[] key;

	private final long head;

	private final long tail;

	private final List<String> names;

	private final int[] table;

	private final long keyLengths;

	private final int[] indexes;

	private final int[] childAtIndex;

	private PathTree(String name, Builder builder) {
		this.label = (new String(RecordBuffer.quoted(name), StandardCharsets.UTF_8) + ":")
			.getBytes(StandardCharsets.UTF_8);
		this.index = JsonPath.indexOf(name);
		this.key = name.getBytes(StandardCharsets.UTF_8);
		byte[] padded = Arrays.copyOf(this.key, this.key.length + Long.BYTES);
		this.head = head(padded, 0, this.key.length);
		this.tail = tail(padded, 0, this.key.length);
		this.names = List.copyOf(builder.children.keySet());
		this.children = builder.children.entrySet()
			.stream()
			.map((child) -> new PathTree(child.getKey(), child.getValue()))
			.toArray(PathTree[]::new);
		this.table = new int[Integer.highestOneBit(this.children.length + 1) * 8];
		Arrays.fill(this.table, NONE);
		long lengths = 0;
		for (int i = 0; i < this.children.length; i++) {
			PathTree child = this.children[i];
			lengths |= 1L << child.key.length;
			int at = hash(child.head, child.tail);
			while (this.table[at & (this.table.length - 1)] != NONE) {
				at++;
			}
			this.table[at & (this.table.length - 1)] = i;
		}
		this.keyLengths = lengths;
		this.indexes = Arrays.stream(this.children)
			.mapToInt((child) -> child.index)
			.filter((each) -> each != NONE)
			.sorted()
			.toArray();
		this.childAtIndex = Arrays.stream(this.indexes)
			.map((each) -> this.names.indexOf(String.valueOf(each)))
			.toArray();
	}

	/** Finds the child with a key. Eight bytes past the key's start must be readable. */
	int child(byte[] bytes, int start, int length) {
		if ((this.keyLengths & (1L << length)) == 0) {
			return NONE;
		}
		long head = head(bytes, start, length);
		long tail = tail(bytes, start, length);
		for (int at = hash(head, tail);; at++) {
			int found = this.table[at & (this.table.length - 1)];
			if (found == NONE) {
				return NONE;
			}
			PathTree child = this.children[found];
			if (child.head == head && child.tail == tail && child.key.length == length && (length <= 2 * Long.BYTES
					|| Arrays.equals(child.key, 0, length, bytes, start, start + length))) {
				return found;
			}
		}
	}

	int child(String name) {
		byte[] bytes = name.getBytes(StandardCharsets.UTF_8);
		int found = child(Arrays.copyOf(bytes, bytes.length + Long.BYTES), 0, bytes.length);
		// Encoding turns half a surrogate pair into a question mark.
		return (found != NONE && this.names.get(found).equals(name)) ? found : NONE;
	}

	int element(int index) {
		int at = Arrays.binarySearch(this.indexes, index);
		return (at >= 0) ? this.childAtIndex[at] : NONE;
	}

	private static long head(byte[] bytes, int start, int length) {
		long word = JsonSyntax.word(bytes, start);
		return (length >= Long.BYTES) ? word : word & ((1L << (length * Byte.SIZE)) - 1);
	}

	private static long tail(byte[] bytes, int start, int length) {
		return (length > Long.BYTES) ? JsonSyntax.word(bytes, start + length - Long.BYTES) : 0;
	}

	private static int hash(long head, long tail) {
		long mixed = head + 31 * tail;
		return (int) (((mixed ^ (mixed >>> 32)) * 0x9E3779B97F4A7C15L) >>> 40);
	}

	static final class Builder {

		private final Map<String, Builder> children = new LinkedHashMap<>();

		private final int position;

		private boolean built;

		Builder() {
			this(0);
		}

		private Builder(int position) {
			this.position = position;
		}

		/** Adds a path, and gives each step's position among its parent's children. */
		int[] add(JsonPath path) {
			if (this.built) {
				throw new JsonRecordException("The path " + path
						+ " is declared while a record is processed. Declare it in the generator, outside the processor");
			}
			int[] positions = new int[path.size()];
			Builder node = this;
			for (int i = 0; i < positions.length; i++) {
				int next = node.children.size();
				node = node.children.computeIfAbsent(path.steps().get(i).name(), (name) -> new Builder(next));
				positions[i] = node.position;
			}
			return positions;
		}

		PathTree build() {
			this.built = true;
			return new PathTree("", this);
		}

	}

}
