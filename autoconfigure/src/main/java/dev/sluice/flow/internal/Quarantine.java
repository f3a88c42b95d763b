package dev.sluice.flow.internal;

import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;

import org.jspecify.annotations.Nullable;

/**
 * Holds the records that failed in a step and wait for their verdict, and behind each the
 * later records that must not overtake it. Those have been through their steps, which is
 * where evidence comes from, but none of their rows is written yet. {@link Evidence}
 * guards it.
 */
final class Quarantine {

	private static final Object ALL_RECORDS = new Object();

	private final boolean byKey;

	private final Map<Object, Line> lines = new HashMap<>();

	private final Map<InFlightRecord, Entry> undecided = new HashMap<>();

	/** The lines whose first record can go, and which no thread is emptying. */
	private final Deque<Line> movable = new ArrayDeque<>();

	private long bytes;

	Quarantine(boolean byKey) {
		this.byKey = byKey;
	}

	private Object keyOf(InFlightRecord record) {
		return this.byKey ? Objects.requireNonNullElse(record.orderKey, record) : ALL_RECORDS;
	}

	boolean isEmpty() {
		return this.lines.isEmpty();
	}

	/** Estimates the heap that the rows take which wait here. */
	long bytes() {
		return this.bytes;
	}

	boolean blocks(InFlightRecord record) {
		return this.lines.containsKey(keyOf(record));
	}

	void addSuspect(InFlightRecord record) {
		this.undecided.put(record, add(record, null, null));
	}

	/** Adds a record that has passed, or one that is bad for the given cause. */
	Entry add(InFlightRecord record, @Nullable Attempt passed, @Nullable Throwable cause) {
		Entry entry = new Entry(record, this.lines.computeIfAbsent(keyOf(record), Line::new), passed, cause);
		entry.line.entries.add(entry);
		record.parkedHolds++;
		this.bytes += (passed != null) ? passed.bytes : 0;
		return entry;
	}

	void convict(Suspect suspect) {
		Entry entry = Objects.requireNonNull(this.undecided.remove(suspect.record()));
		entry.cause = suspect.cause();
		if (!entry.line.moving && entry.equals(entry.line.entries.peek())) {
			entry.line.moving = true;
			this.movable.add(entry.line);
		}
	}

	/**
	 * Gives a record that can go now. Its line stays until the next call, so that no
	 * record overtakes it while the caller deals with it outside the lock.
	 * @param previous what the caller's last call gave
	 */
	@Nullable Entry next(@Nullable Entry previous) {
		for (Line line = (previous != null) ? previous.line : this.movable.poll(); line != null; line = this.movable
			.poll()) {
			Entry first = line.entries.peek();
			if (first != null && (first.passed != null || first.cause != null)) {
				line.entries.remove();
				first.record.parkedHolds--;
				this.bytes -= (first.passed != null) ? first.passed.bytes : 0;
				return first;
			}
			line.moving = false;
			if (first == null) {
				this.lines.remove(line.key);
			}
		}
		return null;
	}

	/** Takes out every record. They stay parked. */
	List<InFlightRecord> removeAll() {
		List<InFlightRecord> all = this.lines.values()
			.stream()
			.flatMap((line) -> line.entries.stream())
			.map((entry) -> entry.record)
			.toList();
		this.lines.clear();
		this.undecided.clear();
		this.movable.clear();
		this.bytes = 0;
		return all;
	}

	/** A record that has passed, is bad, or has neither yet. */
	static final class Entry {

		final InFlightRecord record;

		private final Line line;

		final @Nullable Attempt passed;

		@Nullable Throwable cause;

		private Entry(InFlightRecord record, Line line, @Nullable Attempt passed, @Nullable Throwable cause) {
			this.record = record;
			this.line = line;
			this.passed = passed;
			this.cause = cause;
		}

	}

	private static final class Line {

		private final Object key;

		private final Deque<Entry> entries = new ArrayDeque<>();

		private boolean moving;

		Line(Object key) {
			this.key = key;
		}

	}

}
