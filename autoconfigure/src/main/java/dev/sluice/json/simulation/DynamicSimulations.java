package dev.sluice.json.simulation;

import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

import org.junit.jupiter.api.DynamicTest;

/**
 * Makes each simulation file a JUnit test, for a {@code @TestFactory} method to return.
 */
public final class DynamicSimulations {

	private DynamicSimulations() {
	}

	public static Stream<DynamicTest> of(Simulator simulator, Path folder) {
		return simulator.cases(folder)
			.stream()
			.map((simulation) -> DynamicTest.dynamicTest(simulation.path().toString(), simulation.path().toUri(),
					() -> {
						List<String> problems = simulation.run();
						if (!problems.isEmpty()) {
							throw new AssertionError(simulation.path() + "\n" + String.join("\n", problems));
						}
					}));
	}

}
