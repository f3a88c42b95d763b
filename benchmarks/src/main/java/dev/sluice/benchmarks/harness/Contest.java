package dev.sluice.benchmarks.harness;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;

import org.jspecify.annotations.Nullable;

/**
 * Runs workloads and reports on them. Within a workload the contenders take turns, run by
 * run, so that a slow spell of the machine falls on all of them.
 */
public final class Contest {

	private final Options options;

	private final Class<?> contenderMain;

	private final List<String> failures = new ArrayList<>();

	/**
	 * @param options the command line
	 * @param contenderMain finds a contender by its workload's name and its own, and
	 * calls {@link ContenderJvm#serve}
	 */
	public Contest(Options options, Class<?> contenderMain) {
		this.options = options;
		this.contenderMain = contenderMain;
	}

	/** Returns whether every output was right. A missed target is only reported. */
	public boolean run(List<Workload> workloads) throws IOException {
		Map<Workload, List<Result>> results = new LinkedHashMap<>();
		StringBuilder report = new StringBuilder(Report.machine());
		System.out.print(report);
		try (Referee referee = new Referee(this.options)) {
			for (Workload workload : workloads) {
				List<Result> rows = run(workload, referee);
				referee.deleteInputs();
				if (!rows.isEmpty()) {
					results.put(workload, rows);
					String section = Report.section(workload, rows);
					System.out.print(section);
					report.append(section);
				}
			}
		}
		String summary = Report.summary(results, this.failures);
		Path folder = Files.createDirectories(this.options.out());
		Path table = Files.writeString(folder.resolve(this.options.reportName() + ".md"), report.append(summary));
		Path chart = Files.writeString(folder.resolve(this.options.reportName() + ".svg"), Chart.of(results));
		System.out.printf("%s%nWrote %s and %s%n", summary, table, chart);
		return this.failures.isEmpty();
	}

	private List<Result> run(Workload workload, Referee referee) throws IOException {
		List<String> chosen = this.options.contenders();
		List<Entrant> entrants = new ArrayList<>();
		try {
			for (Contender contender : workload.contenders()) {
				if (chosen.isEmpty() || chosen.contains(contender.name())) {
					entrants.add(new Entrant(workload, contender, null));
					if (contender.role() == Contender.Role.SLUICE && this.options.baseline().isPresent()) {
						entrants.add(new Entrant(workload, contender, this.options.baseline().get()));
					}
				}
			}
			while (entrants.stream().anyMatch(Entrant::hasTurn)) {
				entrants.stream().filter(Entrant::hasTurn).forEach((entrant) -> entrant.takeTurn(referee));
			}
		}
		finally {
			entrants.forEach((entrant) -> entrant.jvm.close());
		}
		return entrants.stream().filter((entrant) -> !entrant.failed).map(Entrant::result).toList();
	}

	private interface Launcher {

		ContenderJvm start() throws IOException;

	}

	private final class Entrant {

		private final String name;

		private final Contender contender;

		private final Work work;

		private final Launcher launcher;

		private final boolean cold;

		private ContenderJvm jvm;

		private final int counted;

		private final int turns;

		private final List<Map<String, Double>> runs = new ArrayList<>();

		private boolean failed;

		Entrant(Workload workload, Contender contender, @Nullable String baseline) throws IOException {
			Options options = Contest.this.options;
			this.contender = (baseline != null) ? contender.asBaseline() : contender;
			this.name = workload.name() + "/" + this.contender.name();
			this.work = contender.work().scaled(options.scale());
			this.counted = Math.max(1, Math.min(options.runs(workload), contender.maxRuns()));
			this.turns = 1 + Math.min(options.warmUps(workload) + options.runs(workload), contender.maxRuns());
			this.cold = workload.cold();
			this.launcher = () -> new ContenderJvm(Contest.this.contenderMain, workload, contender,
					options.jvm(contender), baseline);
			this.jvm = this.launcher.start();
		}

		boolean hasTurn() {
			return !this.failed && this.runs.size() < this.turns;
		}

		void takeTurn(Referee referee) {
			try {
				if (this.cold && !this.runs.isEmpty()) {
					this.jvm.close();
					this.jvm = this.launcher.start();
				}
				Map<String, Double> figures = referee.run(this.jvm, this.work);
				this.runs.add(figures);
				System.err.printf(Locale.ROOT, "  %s, run %d of %d: %.3f s%n", this.name, this.runs.size(), this.turns,
						figures.get(Outcome.SECONDS));
			}
			catch (IOException ex) {
				this.failed = true;
				Contest.this.failures.add(this.name + ": " + ex.getMessage());
				System.err.println("  " + this.name + " FAILED: " + ex.getMessage());
			}
		}

		Result result() {
			return new Result(this.contender, this.work.input().records(), this.runs.get(0),
					this.runs.subList(this.turns - this.counted, this.turns));
		}

	}

}
