package dev.sluice.jdbc;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.BitSet;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

import org.jspecify.annotations.Nullable;

import dev.sluice.jdbc.Change.Shape;

/**
 * Keeps the effect of all changes so far for each key of a PostgreSQL table. A key's
 * state is overwritten in place, so that a change leaves nothing for the garbage
 * collector to copy.
 */
final class CollapsedChanges {

	private static final long MAX_BYTES = Math.min(Runtime.getRuntime().maxMemory() / 5, 64 << 20);

	/** What a state takes apart from its texts, with the change that is made of it. */
	private static final int STATE_BYTES = 240;

	private final int columns;

	private final Shape delete;

	private Map<Object, State> byKey = new HashMap<>();

	private long bytes;

	CollapsedChanges(SyncedTable table) {
		this.columns = table.columns.size();
		this.delete = Shape.deleteIn(table);
	}

	/** Adds a change that is {@link Change#certain()}. */
	void add(Change change) {
		Object key = Objects.requireNonNull(change.key());
		PostgresTexts texts = (PostgresTexts) change.values();
		State state = this.byKey.get(key);
		if (state == null) {
			state = new State(texts.copy(), change.shape());
			this.byKey.put(key, state);
			this.bytes += STATE_BYTES + state.texts.size() + ((key instanceof String text) ? text.length() : 0);
		}
		if (change.shape().delete()) {
			state.deletes = true;
			state.upserts = false;
		}
		else {
			this.bytes -= state.texts.size();
			upsert(state, change.shape(), texts);
			this.bytes += state.texts.size();
		}
	}

	private void upsert(State state, Shape shape, PostgresTexts texts) {
		boolean complete = shape.columns().cardinality() == this.columns;
		boolean sameShape = shape.equals(state.shape);
		if (complete || sameShape || !state.upserts) {
			state.texts.overwrite(texts);
			if (!sameShape) {
				state.shape = shape;
			}
		}
		else {
			merge(state, shape.columns(), texts);
		}
		// After a delete, the columns that a row leaves out get their defaults again.
		state.deletes &= !complete;
		state.upserts = true;
	}

	private void merge(State state, BitSet given, PostgresTexts texts) {
		@Nullable Object[] values = new Object[this.columns];
		Arrays.setAll(values, (column) -> (given.get(column) ? texts : state.texts).get(column));
		state.texts.overwrite(new PostgresTexts(values));
		BitSet both = (BitSet) given.clone();
		both.or(state.shape.columns());
		if (!both.equals(state.shape.columns())) {
			state.shape = new Shape(false, both);
		}
	}

	boolean isFull() {
		return this.bytes >= MAX_BYTES;
	}

	/** Removes all states, and returns the changes that bring them about. */
	List<Change> drain() {
		List<Change> changes = new ArrayList<>(this.byKey.size());
		this.byKey.forEach((key, state) -> {
			if (state.deletes) {
				changes.add(new Change(this.delete, state.texts, key, true, 0, null));
			}
			if (state.upserts) {
				changes.add(new Change(state.shape, state.texts, key, true, 0, null));
			}
		});
		clear();
		return changes;
	}

	void clear() {
		this.byKey = new HashMap<>();
		this.bytes = 0;
	}

	/** What must be done for one key: a delete, an upsert, or one after the other. */
	private static final class State {

		/** The key's columns always have their values. */
		final PostgresTexts texts;

		Shape shape;

		boolean deletes;

		boolean upserts;

		State(PostgresTexts texts, Shape shape) {
			this.texts = texts;
			this.shape = shape;
		}

	}

}
