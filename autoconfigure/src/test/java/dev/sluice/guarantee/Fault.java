package dev.sluice.guarantee;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/**
 * What can be done to the application, and how often in a round of fifty faults.
 */
enum Fault {

	INSTANCE_KILLED(4), INSTANCE_TERMINATED(3), INSTANCE_FROZEN(1), INSTANCE_LEAVES_AND_JOINS(1), BROKER_KILLED(1),
	DATABASE_CUT(13), DEPENDENCY_DOWN(13), POISON_RECORD(13), PARTITION_ADDED(1);

	private final int share;

	Fault(int share) {
		this.share = share;
	}

	/** Gives so many faults in a random order. The first few are one of each kind. */
	static List<Fault> plan(int count, Random random) {
		List<Fault> round = new ArrayList<>(List.of(values()));
		Stream.of(values()).forEach((fault) -> round.addAll(Collections.nCopies(fault.share - 1, fault)));
		List<Fault> faults = Stream.generate(() -> round)
			.flatMap(List::stream)
			.limit(count)
			.collect(Collectors.toCollection(ArrayList::new));
		Collections.shuffle(faults, random);
		return faults;
	}

}
