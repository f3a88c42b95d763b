package dev.sluice.guarantee;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import java.util.stream.Stream;

import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.condition.DisabledOnOs;
import org.junit.jupiter.api.condition.OS;
import org.junit.jupiter.api.parallel.Isolated;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

import dev.sluice.testing.Waits;

import static org.assertj.core.api.Assertions.assertThat;

/**
 * Breaks things at seeded random moments while every scenario runs, and then checks each
 * guarantee. The property {@code sluice.seeds} lists the seeds, {@code sluice.faults} is
 * the number of faults for each, and {@code sluice.every-pair} chooses all scenarios.
 */
@DisabledOnOs(value = OS.WINDOWS, disabledReason = "It has no SIGSTOP")
@Isolated("Its five JVMs would starve other tests")
class GuaranteeTests {

	private static final int FAULTS_BETWEEN_CATCHING_UP = 17;

	static LongStream seeds() {
		return Stream.of(System.getProperty("sluice.seeds", "1").split(",")).mapToLong(Long::parseLong);
	}

	@ParameterizedTest
	@MethodSource("seeds")
	@Timeout(value = 3, unit = TimeUnit.HOURS)
	void everyGuaranteeHoldsAndCommittingBeforeTheWriteIsFoundOut(long seed) throws Exception {
		Map<Scenario, Guarantees> evidence = breakThings(new Random(seed));
		evidence.forEach((scenario, found) -> System.out.printf("%s: %d records, %d duplicates, broken: %s%n",
				scenario.name(), found.inputs().size(), found.duplicates(), found.broken(scenario)));
		assertThat(Scenario.sound()).allSatisfy((scenario) -> {
			assertThat(evidence.get(scenario).inputs()).hasSizeGreaterThan(500);
			assertThat(evidence.get(scenario).broken(scenario)).isEmpty();
		});
		assertThat(evidence.get(Scenario.SABOTAGED).broken(Scenario.SABOTAGED))
			.containsKey("commit never ahead of output");
	}

	private static Map<Scenario, Guarantees> breakThings(Random random) throws Exception {
		List<Fault> faults = Fault.plan(Integer.getInteger("sluice.faults", Fault.values().length), random);
		System.out.println("Faults: " + faults.stream()
			.collect(Collectors.groupingBy((fault) -> fault, TreeMap::new, Collectors.counting())));
		Path folder = Files.createTempDirectory(Path.of("target"), "guarantees");
		try (Testbed testbed = new Testbed(folder); Mayhem mayhem = new Mayhem(testbed, folder, random)) {
			for (int i = 0; i < faults.size(); i++) {
				// Mostly a fault strikes during the recovery from the last, but not for
				// ever.
				if (i % FAULTS_BETWEEN_CATCHING_UP == 0) {
					testbed.awaitCaughtUp();
					System.out.println(i + " of " + faults.size() + " faults at " + Instant.now());
				}
				Waits.work(100 + random.nextInt(1000));
				testbed.sample();
				mayhem.cause(faults.get(i));
			}
			// A poison record is told from an outage by the rows that follow it.
			Waits.work(1000);
			testbed.awaitCaughtUp();
			testbed.sample();
			testbed.feeders.stop();
			testbed.awaitCaughtUp();
			mayhem.leaveAll();
			List<String> log = Files.readAllLines(mayhem.log());
			Map<Scenario, Guarantees> evidence = new LinkedHashMap<>();
			Scenario.all()
				.forEach((scenario) -> evidence.put(scenario, testbed.evidence(scenario, log, mayhem.evictions)));
			return evidence;
		}
	}

}
