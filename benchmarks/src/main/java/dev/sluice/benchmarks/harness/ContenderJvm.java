package dev.sluice.benchmarks.harness;

import java.io.BufferedReader;
import java.io.File;
import java.io.IOException;
import java.io.InputStreamReader;
import java.io.Writer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;

import org.apache.kafka.clients.admin.Admin;
import org.jspecify.annotations.Nullable;

import dev.sluice.testing.ChildJvm;

/**
 * A contender's own JVM, which takes a job on each line of its input and answers with an
 * outcome. Filling topics and checking them happen elsewhere, so that they take neither
 * its heap nor its compiler's attention.
 */
public final class ContenderJvm implements AutoCloseable {

	public static final String JAVA = Path.of(System.getProperty("java.home"), "bin", "java").toString();

	static final List<String> OPTIONS = List.of("-Xms256m", "-Xmx256m", "-XX:+ExitOnOutOfMemoryError");

	private static final int PATIENCE_MINUTES = 5;

	private final Process process;

	private final Writer jobs;

	private final BufferedReader answers;

	ContenderJvm(Class<?> main, Workload workload, Contender contender, List<String> options, @Nullable String baseline)
			throws IOException {
		List<String> command = new ArrayList<>(List.of(JAVA, "-Dlogback.configurationFile=benchmarks-logback.xml"));
		command.add("-Dbenchmarks.target=" + Options.TARGET);
		command.addAll(OPTIONS);
		command.addAll(options);
		command
			.addAll(List.of("-cp", classPath(contender, baseline), main.getName(), workload.name(), contender.name()));
		this.process = new ProcessBuilder(command).redirectError(ProcessBuilder.Redirect.INHERIT).start();
		this.jobs = this.process.outputWriter(StandardCharsets.UTF_8);
		this.answers = this.process.inputReader(StandardCharsets.UTF_8);
	}

	private static String classPath(Contender contender, @Nullable String baseline) {
		return Arrays.stream(ChildJvm.ownClassPath().split(File.pathSeparator))
			// Its auto-configuration would join every other Spring application.
			.filter((entry) -> !entry.contains("spring-modulith") || contender.name().equals("modulith"))
			.map((entry) -> (contender.kafkaVersion() != null) ? inVersion(contender.kafkaVersion(), entry) : entry)
			.map((entry) -> (baseline != null) ? inCheckout(baseline, entry) : entry)
			.collect(Collectors.joining(File.pathSeparator));
	}

	private static String inVersion(String version, String entry) {
		Path older = Options.TARGET
			.resolve(Path.of(entry).getFileName().toString().replaceFirst("-[\\d.]+jar$", "") + "-" + version + ".jar");
		return Files.exists(older) ? older.toString() : entry;
	}

	private static String inCheckout(String checkout, String entry) {
		Path own = Options.TARGET.toAbsolutePath().resolve("../..").normalize();
		return Path.of(entry).startsWith(own) ? Path.of(checkout).resolve(own.relativize(Path.of(entry))).toString()
				: entry;
	}

	Outcome run(Job job) throws IOException {
		this.jobs.write(job.toLine() + "\n");
		this.jobs.flush();
		CompletableFuture<Void> watchdog = CompletableFuture.runAsync(this.process::destroyForcibly,
				CompletableFuture.delayedExecutor(PATIENCE_MINUTES, TimeUnit.MINUTES));
		try {
			for (String line = this.answers.readLine(); line != null; line = this.answers.readLine()) {
				if (line.startsWith(Outcome.PREFIX)) {
					return Outcome.parse(line);
				}
				System.err.println(line);
			}
			throw new IOException("its JVM failed, or gave no answer in " + PATIENCE_MINUTES + " minutes");
		}
		finally {
			watchdog.cancel(false);
		}
	}

	/** Lets the JVM end by itself, so that a flight recording is written. */
	@Override
	public void close() {
		try {
			this.jobs.close();
		}
		catch (IOException ex) {
			this.process.destroyForcibly();
		}
		this.process.onExit().completeOnTimeout(this.process, 30, TimeUnit.SECONDS).join().destroyForcibly();
	}

	/** The other side: does jobs until its input ends. */
	public static void serve(Contender contender) throws Exception {
		BufferedReader jobs = new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8));
		for (String line = jobs.readLine(); line != null; line = jobs.readLine()) {
			Job job = Job.parse(line);
			Outcome outcome;
			try (Admin admin = Admin.create(job.connection())) {
				// Connects, so that watching for the last commit costs a peer little.
				admin.listConsumerGroupOffsets(job.group()).all().get();
				System.gc();
				Trial trial = new Trial(job, admin);
				contender.task().run(trial);
				outcome = trial.outcome();
			}
			System.out.println(outcome.toLine());
		}
	}

}
