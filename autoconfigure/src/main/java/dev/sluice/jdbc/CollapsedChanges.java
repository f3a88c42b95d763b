package dev.sluice.jdbc;

import java.util.Arrays;
import java.util.Collection;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;

import org.jspecify.annotations.Nullable;

/**
 * Keeps one change for each key, with the effect of all the key's changes so far.
 */
final class CollapsedChanges {

	private static final long MAX_BYTES = Math.min(Runtime.getRuntime().maxMemory() / 5, 64 << 20);

	private final ChangeFactory factory;

	private Map<Object, Change> byKey = new HashMap<>();

	private long bytes;

	CollapsedChanges(SyncedTable table) {
		this.factory = new ChangeFactory(table);
	}

	/** Adds a change that is {@link Change#certain()}. */
	void add(Change change) {
		this.bytes += change.size();
		this.byKey.merge(Objects.requireNonNull(change.key()), change, this::combine);
	}

	private Change combine(Change earlier, Change later) {
		this.bytes -= earlier.size();
		if (later.shape().delete() || later.shape().columns().cardinality() == later.values().length) {
			return later;
		}
		if (earlier.shape().delete()) {
			// The columns that the row leaves out get their defaults again.
			return later.after(earlier);
		}
		if (earlier.shape().equals(later.shape())) {
			return later.after(earlier.deleteFirst());
		}
		@Nullable Object[] values = later.values().clone();
		Arrays.setAll(values, (i) -> (values[i] instanceof Absent) ? earlier.values()[i] : values[i]);
		Change both = this.factory.create(false, values);
		this.bytes += both.size() - later.size();
		return both.after(earlier.deleteFirst());
	}

	boolean isFull() {
		return this.bytes >= MAX_BYTES;
	}

	/** Removes all changes and returns them. */
	Collection<Change> drain() {
		Collection<Change> changes = this.byKey.values();
		this.byKey = new HashMap<>();
		this.bytes = 0;
		return changes;
	}

}
