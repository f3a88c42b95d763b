package dev.sluice.flow.internal;

import java.util.Comparator;
import java.util.List;
import java.util.NavigableSet;
import java.util.Objects;
import java.util.TreeSet;

/**
 * The work that was set aside while an outage was looked into. Each record and row keeps
 * its hold, so nothing at or after it is committed. {@link Evidence} guards it.
 */
final class Backlog {

	private final NavigableSet<InFlightRecord> records = new TreeSet<>(
			Comparator.comparingLong((record) -> record.sequence));

	private final NavigableSet<RowWrite> writes = new TreeSet<>(
			Comparator.<RowWrite>comparingLong((write) -> write.record.sequence)
				.thenComparingInt((write) -> write.index));

	/** Adds a record that is parked already, or was never begun. */
	void add(InFlightRecord record) {
		record.attempt = null;
		this.records.add(record);
	}

	/** Adds a row that is parked already. */
	void add(RowWrite write) {
		this.writes.add(write);
	}

	boolean isEmpty() {
		return this.records.isEmpty() && this.writes.isEmpty();
	}

	Work take(List<Suspect> suspects) {
		List<RowWrite> rows = suspects.stream().map(Suspect::write).filter(Objects::nonNull).toList();
		List<InFlightRecord> failed = suspects.stream()
			.filter((suspect) -> suspect.write() == null)
			.map(Suspect::record)
			.toList();
		rows.forEach(this.writes::remove);
		failed.forEach(this.records::remove);
		return unpark(rows, failed);
	}

	Work takeAll() {
		Work all = unpark(List.copyOf(this.writes), List.copyOf(this.records));
		this.writes.clear();
		this.records.clear();
		return all;
	}

	private static Work unpark(List<RowWrite> rows, List<InFlightRecord> records) {
		rows.forEach((write) -> write.record.parkedHolds--);
		records.forEach((record) -> record.parkedHolds = 0);
		return new Work(rows, records);
	}

	/** Rows and records, each in the order of reading. */
	record Work(List<RowWrite> writes, List<InFlightRecord> records) {

		/** Writes the rows again, and only then lets the later records follow. */
		void restart(Lanes lanes) {
			this.writes.forEach((write) -> write.destination.start(write.again()));
			lanes.resubmit(this.records);
		}

		void abandon() {
			this.writes.forEach((write) -> write.record.abandon());
			this.records.forEach(InFlightRecord::abandon);
		}

	}

}
