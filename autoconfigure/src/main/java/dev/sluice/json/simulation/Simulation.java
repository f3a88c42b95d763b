package dev.sluice.json.simulation;

import java.nio.file.Path;
import java.util.List;
import java.util.function.Supplier;

import dev.sluice.json.TemplateException;

/**
 * One case to run. A missing, empty or misnamed folder is also a case, which fails.
 */
public final class Simulation {

	private final Path path;

	private final Supplier<List<String>> check;

	Simulation(Path path, Supplier<List<String>> check) {
		this.path = path;
		this.check = check;
	}

	public Path path() {
		return this.path;
	}

	/**
	 * Runs the case.
	 * @return a line for each mismatch or mistake in the file; none if it passes
	 */
	public List<String> run() {
		try {
			return this.check.get();
		}
		catch (TemplateException ex) {
			return List.of("malformed: " + ex.getMessage());
		}
	}

}
