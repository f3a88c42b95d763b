package dev.sluice.json.simulation;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileVisitOption;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.stream.Stream;

import dev.sluice.json.JsonStream;
import dev.sluice.json.internal.TextFiles;

/**
 * Finds and runs the cases in a folder, which has a folder for each stream and in that a
 * file for each case. Names that start with a dot are left out.
 */
public final class Simulator {

	private final Map<String, JsonStream> streams = new TreeMap<>();

	public Simulator(Collection<JsonStream> streams) {
		streams.forEach((stream) -> this.streams.put(stream.name(), stream));
	}

	/**
	 * Finds the cases. The result is never empty: a missing or empty folder, or one that
	 * matches no stream, is a case that fails.
	 * @param folder the folder
	 * @return the cases, by name
	 */
	public List<Simulation> cases(Path folder) {
		if (!Files.isDirectory(folder)) {
			return List.of(failing(folder, "there is no folder " + folder.toAbsolutePath().normalize()));
		}
		List<Simulation> cases = new ArrayList<>();
		for (Path entry : entries(folder, 1)) {
			String name = entry.getFileName().toString();
			JsonStream stream = this.streams.get(name);
			if (stream != null && Files.isDirectory(entry)) {
				entries(entry, Integer.MAX_VALUE).stream()
					.filter((file) -> !Files.isDirectory(file))
					.forEach((file) -> cases.add(new Simulation(file,
							() -> SimulationRunner.problems(stream, new SimulationFile(TextFiles.read(file))))));
			}
			else if (!name.matches("(?i)readme(\\..*)?")) {
				cases.add(failing(entry, "it is not the folder of a stream. The streams are " + this.streams.keySet()));
			}
		}
		return !cases.isEmpty() ? cases : List.of(failing(folder,
				"it has no case. Put a file for each in the folder of its stream: " + this.streams.keySet()));
	}

	/**
	 * Runs every case, even after one has failed.
	 * @param folder the folder
	 * @return the report
	 */
	public Report run(Path folder) {
		StringBuilder text = new StringBuilder();
		List<Simulation> cases = cases(folder);
		int failed = 0;
		for (Simulation simulation : cases) {
			List<String> problems = simulation.run();
			failed += problems.isEmpty() ? 0 : 1;
			text.append(problems.isEmpty() ? "PASS " : "FAIL ").append(simulation.path()).append('\n');
			problems.forEach((problem) -> text.append("     ").append(problem).append('\n'));
		}
		this.streams.keySet()
			.stream()
			.filter((name) -> cases.stream().noneMatch((each) -> each.path().startsWith(folder.resolve(name))))
			.forEach((name) -> text.append("The stream ").append(name).append(" has no case\n"));
		text.append(cases.size() - failed).append(" passed, ").append(failed).append(" failed");
		return new Report(cases.size() - failed, failed, text.toString());
	}

	private static Simulation failing(Path path, String problem) {
		return new Simulation(path, () -> List.of(problem));
	}

	private static List<Path> entries(Path folder, int depth) {
		try (Stream<Path> paths = Files.walk(folder, depth, FileVisitOption.FOLLOW_LINKS)) {
			return paths.skip(1).filter((path) -> !isHidden(folder.relativize(path))).sorted().toList();
		}
		catch (IOException ex) {
			throw new UncheckedIOException("Cannot list the simulations in " + folder, ex);
		}
	}

	private static boolean isHidden(Path relative) {
		for (Path name : relative) {
			if (name.toString().startsWith(".")) {
				return true;
			}
		}
		return false;
	}

	/**
	 * The result of running the cases of a folder.
	 *
	 * @param passed how many passed
	 * @param failed how many failed
	 * @param text a line for each case and each mismatch, and the totals
	 */
	public record Report(int passed, int failed, String text) {
	}

}
