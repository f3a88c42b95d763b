package dev.sluice.autoconfigure.streams;

import java.nio.file.Path;

import dev.sluice.json.simulation.Simulator;
import org.jspecify.annotations.Nullable;

import org.springframework.beans.factory.InitializingBean;

/**
 * Carries out {@code sluice.simulate}. It ends the JVM while beans are still being made,
 * so that no listener, server or runner starts and nothing waits for a broker.
 */
final class SimulateCommand implements InitializingBean {

	private final Simulator simulator;

	private final @Nullable String folder;

	SimulateCommand(Simulator simulator, @Nullable String folder) {
		this.simulator = simulator;
		this.folder = folder;
	}

	@Override
	public void afterPropertiesSet() {
		if (this.folder != null) {
			Simulator.Report report = this.simulator.run(Path.of(this.folder.isBlank() ? "simulations" : this.folder));
			System.out.println(report.text());
			System.exit((report.failed() == 0) ? 0 : 1);
		}
	}

}
