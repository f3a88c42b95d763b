package com.example.billing;

import java.nio.file.Path;
import java.util.stream.Stream;

import dev.sluice.json.simulation.DynamicSimulations;
import dev.sluice.json.simulation.Simulator;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.test.context.SpringBootTest;

/**
 * The stream of application.yml, with its own processor and no other bean of the
 * application, so that nothing looks for a broker.
 */
@SpringBootTest(classes = SizeClass.class,
		properties = { "billing.schedule=-", "sluice.stream-defaults.auto-start=false", "sluice.outbox.enabled=false" })
@EnableAutoConfiguration
class AnalyticsSimulationTests {

	@TestFactory
	Stream<DynamicTest> simulations(@Autowired Simulator simulator) {
		return DynamicSimulations.of(simulator, Path.of("simulations"));
	}

}
