package dev.sluice.guarantee;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/**
 * One way of running, one kind of source and one kind of destination. Each has its own
 * group and output.
 *
 * @param stream whether it runs as a stream, or as one run after the other
 * @param input what it reads
 * @param kind where it writes
 */
record Scenario(boolean stream, Input input, Kind kind) {

	static final Scenario SABOTAGED = new Scenario(true, Input.TOPIC, Kind.COMMITS_FIRST);

	static final Scenario OUTBOX = new Scenario(true, Input.OUTBOX, Kind.TRANSACTIONAL);

	static List<Scenario> sound() {
		List<Scenario> scenarios = new ArrayList<>();
		for (Kind kind : List.of(Kind.PLAIN, Kind.TRANSACTIONAL, Kind.JDBC)) {
			scenarios.add(new Scenario(true, Input.TOPIC, kind));
			scenarios.add(new Scenario(false, Input.TOPIC, kind));
		}
		scenarios.add(new Scenario(true, Input.TOPIC, Kind.TABLE_SYNC));
		scenarios.add(new Scenario(true, Input.TOPIC, Kind.FILES));
		scenarios.add(new Scenario(true, Input.TABLE, Kind.TRANSACTIONAL));
		scenarios.add(new Scenario(true, Input.FILES, Kind.JDBC));
		scenarios.add(OUTBOX);
		return scenarios;
	}

	static List<Scenario> all() {
		return Stream.concat(sound().stream(), Stream.of(SABOTAGED)).toList();
	}

	/** The name of its group, and of its topic, table or folder. */
	String name() {
		return ((this.stream ? "stream_" : "batch_") + this.input + "_to_" + this.kind).toLowerCase(Locale.ROOT);
	}

	boolean promisesExactlyOnce() {
		return this.kind != Kind.PLAIN && this.kind != Kind.COMMITS_FIRST;
	}

	enum Input {

		TOPIC, TABLE, OUTBOX, FILES

	}

	enum Kind {

		PLAIN, TRANSACTIONAL, JDBC,

		/** Upserts and deletes one row for each key. */
		TABLE_SYNC,

		FILES,

		/** Acknowledges rows before it writes them, to show that the checks can fail. */
		COMMITS_FIRST

	}

}
