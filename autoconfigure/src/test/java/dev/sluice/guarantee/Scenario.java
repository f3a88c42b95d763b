package dev.sluice.guarantee;

import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

/**
 * One way of running and one kind of destination. Each has its own group and output.
 *
 * @param stream whether it runs as a stream, or as one limited run after the other
 * @param kind where it writes
 */
record Scenario(boolean stream, Kind kind) {

	static final Scenario SABOTAGED = new Scenario(true, Kind.COMMITS_FIRST);

	static List<Scenario> sound() {
		return Stream.of(Kind.PLAIN, Kind.TRANSACTIONAL, Kind.JDBC)
			.flatMap((kind) -> Stream.of(new Scenario(true, kind), new Scenario(false, kind)))
			.toList();
	}

	static List<Scenario> all() {
		return Stream.concat(sound().stream(), Stream.of(SABOTAGED)).toList();
	}

	/** The name of its group, and of its topic or table. */
	String name() {
		return (this.stream ? "stream_" : "batch_") + this.kind.name().toLowerCase(Locale.ROOT);
	}

	boolean promisesExactlyOnce() {
		return this.kind == Kind.TRANSACTIONAL || this.kind == Kind.JDBC;
	}

	enum Kind {

		PLAIN, TRANSACTIONAL, JDBC,

		/** Acknowledges rows before it writes them, to show that the checks can fail. */
		COMMITS_FIRST

	}

}
