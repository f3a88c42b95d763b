package dev.sluice.benchmarks;

import java.io.IOException;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;

import dev.sluice.benchmarks.harness.Contender;
import dev.sluice.benchmarks.harness.ContenderJvm;
import dev.sluice.benchmarks.harness.Contest;
import dev.sluice.benchmarks.harness.Options;
import dev.sluice.benchmarks.harness.Workload;

/**
 * The command. It exits with 1 if a contender fails or its output is wrong, and with 2 if
 * it is called wrongly.
 */
public final class Benchmarks {

	private Benchmarks() {
	}

	public static void main(String[] args) throws IOException {
		if (List.of(args).contains("--help")) {
			System.out.println(Options.USAGE);
			all().forEach((workload) -> System.out.println(workload.name() + ": "
					+ workload.contenders().stream().map(Contender::name).collect(Collectors.joining(", "))));
			return;
		}
		try {
			Options options = new Options(args);
			List<Workload> chosen = chosen(options);
			if (chosen.stream().anyMatch(EnrichSuite::has)) {
				options = new Options(Stream.concat(EnrichSuite.HEAP.stream(), Stream.of(args)).toArray(String[]::new));
			}
			System.exit(new Contest(options, Child.class).run(chosen) ? 0 : 1);
		}
		catch (IllegalArgumentException ex) {
			System.err.println(ex.getMessage() + ". See --help.");
			System.exit(2);
		}
	}

	private static List<Workload> chosen(Options options) {
		List<Workload> workloads = options.workloads().isEmpty() ? suite(options.suite())
				: options.workloads().stream().map(Benchmarks::workload).toList();
		options.contenders().forEach((name) -> contender(workloads, name));
		return workloads;
	}

	private static List<Workload> suite(String name) {
		return switch (name) {
			case "peers" -> PeerSuite.workloads();
			case "formats" -> FormatSuite.workloads();
			case "enrich" -> EnrichSuite.workloads();
			case "wide" -> WideSuite.workloads();
			default -> throw new IllegalArgumentException("There is no suite " + name);
		};
	}

	private static Stream<Workload> all() {
		return Stream.of("peers", "formats", "enrich", "wide").flatMap((name) -> suite(name).stream());
	}

	private static Workload workload(String name) {
		return all().filter((workload) -> workload.name().equals(name))
			.findFirst()
			.orElseThrow(() -> new IllegalArgumentException("There is no workload " + name));
	}

	private static Contender contender(List<Workload> workloads, String name) {
		return workloads.stream()
			.flatMap((workload) -> workload.contenders().stream())
			.filter((contender) -> contender.name().equals(name))
			.findFirst()
			.orElseThrow(() -> new IllegalArgumentException("The chosen workloads have no contender " + name));
	}

	/** A contender's JVM. It exits whatever threads a peer leaves behind. */
	public static final class Child {

		private Child() {
		}

		@SuppressWarnings("FutureReturnValueIgnored") // Exiting does not fail.
		public static void main(String[] args) throws Exception {
			ProcessHandle.current().parent().orElseThrow().onExit().thenRun(() -> System.exit(1));
			Thread.currentThread().setUncaughtExceptionHandler((thread, failure) -> {
				thread.getThreadGroup().uncaughtException(thread, failure);
				System.exit(1);
			});
			ContenderJvm.serve(contender(List.of(workload(args[0])), args[1]));
			System.exit(0);
		}

	}

}
