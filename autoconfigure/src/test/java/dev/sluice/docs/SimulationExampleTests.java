package dev.sluice.docs;

import java.nio.file.Path;
import java.util.stream.Stream;

import dev.sluice.json.simulation.DynamicSimulations;
import dev.sluice.json.simulation.Simulator;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.parallel.Isolated;

import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.test.context.SpringBootTest;
import org.springframework.test.annotation.DirtiesContext;
import org.springframework.test.context.ContextConfiguration;
import org.springframework.test.context.TestPropertySource;

/**
 * Runs the examples of docs/streams.md and docs/simulations.md.
 */
@TestPropertySource(properties = "spring.config.location=classpath:streams-example.yml")
@Isolated("While its context is open, it owns the runs of other tests")
@DirtiesContext
@ContextConfiguration(classes = StreamExamples.class)
@EnableAutoConfiguration
@SpringBootTest(properties = "sluice.stream-defaults.auto-start=false")
class SimulationExampleTests {

	@TestFactory
	Stream<DynamicTest> simulations(@Autowired Simulator simulator) {
		return DynamicSimulations.of(simulator, Path.of("src/test/simulations"));
	}

}
