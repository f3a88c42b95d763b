package dev.sluice.benchmarks.harness;

import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.Set;

import org.springframework.util.LinkedMultiValueMap;
import org.springframework.util.MultiValueMap;

/**
 * The command line.
 */
public final class Options {

	public static final String USAGE = """
			benchmarks/run [--no-build] [options]
			  --suite=NAME         peers (the default), formats, enrich or wide
			  --workloads=A,B      only these, of any suite
			  --contenders=A,B     only these
			  --scale=0.1          multiplies the record counts
			  --runs=N             the runs that count
			  --warm-ups=N         the runs between the cold one and those
			  --jvm=OPTION         one more option for each contender's JVM; may be repeated
			  --jvm.NAME=OPTION    the same for one contender
			  --baseline=FOLDER    also runs Sluice from another checkout, in which benchmarks/run has built it
			  --jdbc-url=URL       a PostgreSQL database to use, in place of a throw-away server
			  --out=FOLDER         where the table and the chart go (benchmarks/target)
			  --help               this, and the names of the workloads and contenders
			""";

	/** The module's build folder. */
	public static final Path TARGET = Path.of(System.getProperty("benchmarks.target", "benchmarks/target"));

	private static final Set<String> NAMES = Set.of("suite", "workloads", "contenders", "scale", "runs", "warm-ups",
			"jvm", "baseline", "jdbc-url", "out");

	private final MultiValueMap<String, String> values = new LinkedMultiValueMap<>();

	public Options(String... args) {
		for (String arg : args) {
			String[] parts = arg.replaceFirst("^--", "").split("=", 2);
			if (parts.length < 2 || !(NAMES.contains(parts[0]) || parts[0].startsWith("jvm."))) {
				throw new IllegalArgumentException("Unknown option, or no value: " + parts[0]);
			}
			this.values.add(parts[0], parts[1]);
		}
	}

	public String suite() {
		return value("suite").orElse("peers");
	}

	/** The chosen workloads, or none for a whole suite. */
	public List<String> workloads() {
		return names("workloads");
	}

	/** The chosen contenders, or none for all. */
	public List<String> contenders() {
		return names("contenders");
	}

	double scale() {
		return value("scale").map(Double::valueOf).orElse(1.0);
	}

	int runs(Workload workload) {
		return value("runs").map(Integer::valueOf).orElse(workload.runs());
	}

	int warmUps(Workload workload) {
		return value("warm-ups").map(Integer::valueOf).orElse(workload.warmUps());
	}

	List<String> jvm(Contender contender) {
		List<String> options = new ArrayList<>(this.values.getOrDefault("jvm", List.of()));
		options.addAll(this.values.getOrDefault("jvm." + contender.name(), List.of()));
		return options;
	}

	Optional<String> baseline() {
		return value("baseline");
	}

	Optional<String> jdbcUrl() {
		return value("jdbc-url");
	}

	/** A part of a suite does not overwrite the report on the whole. */
	String reportName() {
		return (workloads().isEmpty() && contenders().isEmpty()) ? suite() : "chosen";
	}

	Path out() {
		return value("out").map(Path::of).orElse(TARGET);
	}

	private List<String> names(String option) {
		return value(option).map((names) -> List.of(names.split(","))).orElse(List.of());
	}

	private Optional<String> value(String option) {
		return Optional.ofNullable(this.values.getFirst(option));
	}

}
