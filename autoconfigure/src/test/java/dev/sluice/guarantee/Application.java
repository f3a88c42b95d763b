package dev.sluice.guarantee;

import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ThreadLocalRandom;

import dev.sluice.flow.Network;
import dev.sluice.flow.OutageException;
import dev.sluice.flow.Run;
import dev.sluice.flow.RunCancelledException;
import dev.sluice.flow.RunListener;
import dev.sluice.flow.RunSeries;
import dev.sluice.flow.RunStatus;
import dev.sluice.flow.spi.Failures;
import dev.sluice.testing.Waits;

/**
 * The program that the faults are done to. It runs every scenario at once until its input
 * is closed or it is told to end, and prints a line for each breach that it sees itself.
 */
final class Application {

	/**
	 * How long a run that was replaced leaves its source to the other instance, the first
	 * time. The turns grow, because on a slow machine a short one goes by in starting.
	 */
	private static final int TAKE_OVER_MILLIS = 8000;

	private static final int LONGEST_TAKE_OVER_MILLIS = 32_000;

	private static final Duration HANG = Duration.ofMinutes(2);

	private static final CountDownLatch stopping = new CountDownLatch(1);

	private Application() {
	}

	public static void main(String[] args) throws Exception {
		Networks networks = new Networks(args[0], args[1], Path.of(args[2]));
		List<Thread> threads = Scenario.all()
			.stream()
			.map((scenario) -> new Thread(() -> run(scenario, build(networks, scenario))))
			.toList();
		threads.forEach(Thread::start);
		System.in.readAllBytes();
		stopping.countDown();
		for (Thread thread : threads) {
			thread.join();
		}
		System.exit(0);
	}

	/** The outbox checks its table as it is built, and a fault may strike just then. */
	private static Network build(Networks networks, Scenario scenario) {
		return Waits.eventually()
			.pollInSameThread()
			.ignoreExceptionsInstanceOf(OutageException.class)
			.until(() -> networks.of(scenario), Objects::nonNull);
	}

	private static boolean goesOn() {
		return stopping.getCount() > 0;
	}

	private static void run(Scenario scenario, Network unwatched) {
		Network network = unwatched.commitInterval(Duration.ofMillis(300)).waitForBrokers().listener(new RunListener() {
			@Override
			public void progress(Run run, RunStatus status) {
				if (status.inFlight() > 0 && status.lastProgress().plus(HANG).isBefore(Instant.now())) {
					System.out.println(Guarantees.HUNG + scenario.name() + " " + status);
				}
			}
		});
		int turn = TAKE_OVER_MILLIS;
		try (RunSeries series = network.open()) {
			while (goesOn()) {
				try {
					if (scenario.mode() == Scenario.Mode.SERIES) {
						series.execute();
						Waits.work(ThreadLocalRandom.current().nextInt(600));
					}
					else {
						watch(scenario, (scenario.mode() == Scenario.Mode.STREAM) ? network.start() : network.submit());
					}
				}
				catch (RunCancelledException ex) {
					// Only the JVM's shutdown cancels a run.
					return;
				}
				catch (RuntimeException ex) {
					if (ex instanceof OutageException && scenario.mode() != Scenario.Mode.STREAM) {
						System.out.println(scenario.name() + " runs again after " + Failures.causes(ex));
					}
					else {
						report(scenario, ex);
						standBy(turn);
						turn = Math.min(2 * turn, LONGEST_TAKE_OVER_MILLIS);
					}
				}
			}
		}
	}

	private static void watch(Scenario scenario, Run run) {
		try (run) {
			do {
				Waits.work(scenario.mode() == Scenario.Mode.BATCH ? 1000 : 300);
			}
			while (goesOn() && !run.status().state().hasEnded());
		}
		if (!run.status().state().hasEnded()) {
			System.out.println(Guarantees.HUNG + scenario.name() + " " + run.status());
		}
	}

	private static void report(Scenario scenario, RuntimeException failure) {
		// Both instances run each table and file source, so each keeps fencing the other.
		boolean replaced = (scenario.input() == Scenario.Input.TABLE || scenario.input() == Scenario.Input.FILES)
				&& String.valueOf(failure.getMessage()).contains("taken over");
		System.out
			.println((replaced ? "REPLACED " : Guarantees.GAVE_UP) + scenario.name() + " " + Failures.causes(failure));
	}

	private static void standBy(int millis) {
		for (int waited = 0; waited < millis && goesOn(); waited += 200) {
			Waits.work(200);
		}
	}

}
