package dev.sluice.guarantee;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Stream;

import org.jspecify.annotations.Nullable;

/**
 * One way of running, one kind of source and one kind of destination. Each has its own
 * group and output.
 *
 * @param mode how it runs
 * @param input what it reads
 * @param kind where it writes
 */
record Scenario(Mode mode, Input input, Kind kind) {

	static final Scenario SABOTAGED = new Scenario(Mode.STREAM, Input.TOPIC, Kind.COMMITS_FIRST);

	static final Scenario OUTBOX = new Scenario(Mode.STREAM, Input.OUTBOX, Kind.TRANSACTIONAL);

	/** The system property that chooses all pairs, as the long suite does. */
	static final String EVERY_PAIR = "sluice.every-pair";

	static List<Scenario> sound() {
		return Boolean.getBoolean(EVERY_PAIR) ? everyPair() : oneOfEach();
	}

	/** Each mode, each source and each destination at least once. */
	private static List<Scenario> oneOfEach() {
		return List.of(new Scenario(Mode.STREAM, Input.TOPIC, Kind.TRANSACTIONAL),
				new Scenario(Mode.SERIES, Input.TOPIC, Kind.TRANSACTIONAL),
				new Scenario(Mode.BATCH, Input.TOPIC, Kind.PLAIN),
				new Scenario(Mode.STREAM, Input.TOPIC, Kind.TABLE_SYNC),
				new Scenario(Mode.STREAM, Input.TABLE, Kind.FILES), new Scenario(Mode.STREAM, Input.FILES, Kind.JDBC),
				OUTBOX);
	}

	/** Every pair that promises exactly once, and the other ways to run from a topic. */
	private static List<Scenario> everyPair() {
		List<Scenario> scenarios = new ArrayList<>();
		for (Input input : List.of(Input.TOPIC, Input.TABLE, Input.FILES)) {
			for (Kind kind : List.of(Kind.TRANSACTIONAL, Kind.JDBC, Kind.TABLE_SYNC, Kind.FILES)) {
				scenarios.add(new Scenario(Mode.STREAM, input, kind));
			}
		}
		scenarios.add(OUTBOX);
		scenarios.add(new Scenario(Mode.STREAM, Input.TOPIC, Kind.PLAIN));
		for (Kind kind : List.of(Kind.PLAIN, Kind.TRANSACTIONAL, Kind.JDBC)) {
			scenarios.add(new Scenario(Mode.BATCH, Input.TOPIC, kind));
		}
		scenarios.add(new Scenario(Mode.SERIES, Input.TOPIC, Kind.TRANSACTIONAL));
		return scenarios;
	}

	static List<Scenario> all() {
		return Stream.concat(sound().stream(), Stream.of(SABOTAGED)).toList();
	}

	/** The name of its group, and of its topic, table or folder. */
	String name() {
		return (this.mode + "_" + this.input + "_to_" + this.kind).toLowerCase(Locale.ROOT);
	}

	boolean promisesExactlyOnce() {
		return this.kind != Kind.PLAIN && this.kind != Kind.COMMITS_FIRST;
	}

	/** Where it puts its poison records, or {@code null} if it skips them. */
	@Nullable String deadLetterTopic() {
		return (this.input == Input.TOPIC || this.kind == Kind.TRANSACTIONAL) ? name() + "-dlt" : null;
	}

	enum Mode {

		STREAM,

		/** One limited run after the other. */
		BATCH,

		/** The same on kept clients. */
		SERIES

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
