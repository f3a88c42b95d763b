package dev.sluice.guarantee;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.Stream;

import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

import dev.sluice.guarantee.Mayhem.Fault;
import dev.sluice.testing.Waits;

import static org.assertj.core.api.Assertions.assertThat;

/**
 * Breaks things at seeded random moments while every scenario runs, and then checks each
 * guarantee. The properties {@code sluice.faults} and {@code sluice.seed} size it.
 */
@DisabledOnOs(value = OS.WINDOWS, disabledReason = "It has no SIGSTOP")
class GuaranteeTests {

	/** Each fault once, and then the quick ones again. */
	private static final List<Fault> ROUND = Stream
		.concat(Stream.of(Fault.values()), Stream.of(Fault.INSTANCE_KILLED, Fault.DATABASE_CUT,
				Fault.INSTANCE_LEAVES_AND_JOINS, Fault.INSTANCE_KILLED, Fault.DATABASE_CUT))
		.toList();

	private static final Map<Scenario, Guarantees> evidence = new HashMap<>();

	@BeforeAll
	@Timeout(value = 3, unit = TimeUnit.HOURS)
	static void breakThings() throws Exception {
		Random random = new Random(Long.getLong("sluice.seed", 1));
		List<Fault> faults = Stream.generate(() -> ROUND)
			.flatMap(List::stream)
			.limit(Integer.getInteger("sluice.faults", 6))
			.collect(Collectors.toCollection(ArrayList::new));
		Collections.shuffle(faults, random);
		Path folder = Files.createTempDirectory(Path.of("target"), "guarantees");
		try (Testbed testbed = new Testbed(folder); Mayhem mayhem = new Mayhem(testbed, folder, random)) {
			for (int i = 0; i < faults.size(); i++) {
				// Mostly a fault strikes during the recovery from the last, but not for
				// ever.
				if (i % 4 == 0) {
					testbed.awaitCaughtUp();
				}
				Waits.work(300 + random.nextInt(2000));
				testbed.sample();
				mayhem.cause(faults.get(i));
				if ((i + 1) % 20 == 0) {
					System.out.println((i + 1) + " of " + faults.size() + " faults");
				}
			}
			testbed.feeders.stop();
			testbed.awaitCaughtUp();
			mayhem.leaveAll();
			List<String> log = Files.readAllLines(mayhem.log());
			Scenario.all()
				.forEach((scenario) -> evidence.put(scenario, testbed.evidence(scenario, log, mayhem.evictions)));
		}
		System.out.println("Faults: " + faults.stream()
			.collect(Collectors.groupingBy((fault) -> fault, TreeMap::new, Collectors.counting())));
		for (Scenario scenario : Scenario.all()) {
			Guarantees found = evidence.get(scenario);
			System.out.printf("%s: %d records, %d duplicates, broken: %s%n", scenario.name(), found.inputs().size(),
					found.duplicates(), found.broken(scenario.promisesExactlyOnce()));
		}
	}

	@ParameterizedTest
	@MethodSource("dev.sluice.guarantee.Scenario#sound")
	void everyGuaranteeHolds(Scenario scenario) {
		assertThat(evidence.get(scenario).inputs()).hasSizeGreaterThan(500);
		assertThat(evidence.get(scenario).broken(scenario.promisesExactlyOnce())).isEmpty();
	}

	@Test
	void committingBeforeTheWriteIsFoundOut() {
		assertThat(evidence.get(Scenario.SABOTAGED).broken(false)).containsKey("commit never ahead of output");
	}

}
