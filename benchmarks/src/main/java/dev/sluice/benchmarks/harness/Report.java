package dev.sluice.benchmarks.harness;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

import org.apache.kafka.clients.producer.KafkaProducer;

/**
 * Writes results as Markdown, aligned so that it reads well on a terminal too.
 */
final class Report {

	private static final List<String> TARGET_COLUMNS = List.of("Workload", "Measure", "Target", "Result", "");

	private Report() {
	}

	static String machine() {
		return "%d cores, %s %s, JDK %s, %s. Each contender's JVM: `%s`.\n".formatted(
				Runtime.getRuntime().availableProcessors(), System.getProperty("os.name"),
				System.getProperty("os.arch"), System.getProperty("java.version"), kafkaJar(),
				String.join(" ", ContenderJvm.OPTIONS));
	}

	private static String kafkaJar() {
		String path = KafkaProducer.class.getProtectionDomain().getCodeSource().getLocation().getPath();
		return path.replaceAll(".*/|\\.jar$", "");
	}

	static String section(Workload workload, List<Result> results) {
		List<String> figures = results.stream()
			.flatMap((result) -> result.cold().keySet().stream())
			.filter((figure) -> !figure.equals(Outcome.SECONDS))
			.distinct()
			.toList();
		List<String> columns = new ArrayList<>(
				List.of("", "records", "median (s)", "spread (s)", "runs", "cold (s)", "records/s"));
		columns.addAll(figures);
		return "\n### " + workload.title() + "\n\n"
				+ table(columns, results.stream().map((result) -> row(result, figures)).toList());
	}

	private static List<String> row(Result result, List<String> figures) {
		double[] times = result.sorted(Outcome.SECONDS);
		List<String> row = new ArrayList<>(
				List.of(result.contender().label(), count(result.records()), number(result.seconds()),
						(times.length > 1) ? number(times[0]) + " to " + number(times[times.length - 1]) : "",
						count(times.length), number(result.coldSeconds()), count(result.records() / result.seconds())));
		figures.forEach((figure) -> row.add(number(result.median(figure))));
		return row;
	}

	static String summary(Map<Workload, List<Result>> results, List<String> failures) {
		List<List<String>> rows = new ArrayList<>();
		results.forEach((workload, measured) -> {
			for (Target target : workload.targets()) {
				double actual = target.measure().of(measured);
				if (!Double.isNaN(actual)) {
					rows.add(List.of(workload.name(), target.label(),
							(target.atLeast() ? "at least " : "at most ") + number(target.bound()), number(actual),
							target.isMetBy(actual) ? "met" : "missed"));
				}
			}
		});
		return (rows.isEmpty() ? "" : "\n### Targets\n\n" + table(TARGET_COLUMNS, rows))
				+ failures.stream().map((failure) -> "\nFAILED " + failure + "\n").collect(Collectors.joining());
	}

	static String number(double value) {
		return Double.isNaN(value) ? "" : String.format(Locale.ROOT, (value < 1) ? "%.3f" : "%.2f", value);
	}

	private static String count(double value) {
		return (value > 0) ? String.format(Locale.ROOT, "%,.0f", value) : "";
	}

	private static String table(List<String> columns, List<List<String>> body) {
		List<List<String>> rows = new ArrayList<>(body);
		rows.add(0, columns);
		int[] widths = IntStream.range(0, columns.size())
			.map((column) -> rows.stream().mapToInt((row) -> row.get(column).length()).reduce(3, Math::max))
			.toArray();
		rows.add(1, IntStream.of(widths).mapToObj("-"::repeat).toList());
		return rows.stream()
			.map((row) -> IntStream.range(0, widths.length)
				.mapToObj((column) -> row.get(column) + " ".repeat(widths[column] - row.get(column).length()))
				.collect(Collectors.joining(" | ", "| ", " |\n")))
			.collect(Collectors.joining());
	}

}
