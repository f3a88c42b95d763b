package dev.sluice.guarantee;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;

import dev.sluice.testing.BrokerProcess;
import dev.sluice.testing.ChildJvm;
import dev.sluice.testing.Waits;

import static org.assertj.core.api.Assertions.assertThat;

/**
 * Keeps two instances of the application running, and does faults to them, their brokers,
 * their database and their input.
 */
final class Mayhem implements AutoCloseable {

	/** Longer than the test brokers' session timeout. */
	private static final int EVICTION_MILLIS = 7500;

	private final Testbed testbed;

	private final Path folder;

	private final Random random;

	private final List<Process> instances = new ArrayList<>();

	final List<Guarantees.Period> evictions = new ArrayList<>();

	Mayhem(Testbed testbed, Path folder, Random random) {
		this.testbed = testbed;
		this.folder = folder;
		this.random = random;
		join();
		join();
	}

	void cause(Fault fault) throws IOException, InterruptedException {
		long start = System.currentTimeMillis();
		Process victim = this.instances.get(this.random.nextInt(this.instances.size()));
		switch (fault) {
			case INSTANCE_KILLED -> {
				victim.destroyForcibly().waitFor();
				replace(victim);
			}
			case INSTANCE_TERMINATED -> {
				signal(victim, "TERM");
				awaitEnd(victim);
				replace(victim);
			}
			case INSTANCE_LEAVES_AND_JOINS -> {
				leave(victim);
				replace(victim);
			}
			case INSTANCE_FROZEN -> {
				signal(victim, "STOP");
				Waits.work(EVICTION_MILLIS);
				signal(victim, "CONT");
			}
			case BROKER_KILLED -> {
				List<BrokerProcess> brokers = this.testbed.kafka.brokers();
				BrokerProcess broker = brokers.get(this.random.nextInt(brokers.size()));
				broker.kill();
				broker.start();
				this.testbed.kafka.awaitReady();
			}
			case DATABASE_CUT -> this.testbed.database.cutConnections();
			case DEPENDENCY_DOWN -> new Dependency(this.folder).failFor(100 + this.random.nextInt(1500));
			case POISON_RECORD -> this.testbed.feeders.poison();
			case PARTITION_ADDED -> this.testbed.feeders.addPartitions(1);
		}
		if (fault == Fault.INSTANCE_FROZEN || fault == Fault.BROKER_KILLED) {
			this.evictions.add(new Guarantees.Period(start, System.currentTimeMillis() + EVICTION_MILLIS));
		}
	}

	private void replace(Process gone) {
		this.instances.remove(gone);
		join();
	}

	private void join() {
		this.instances.add(ChildJvm.start(ChildJvm.ownClassPath(),
				Stream
					.concat(ChildJvm.LIGHT.stream(),
							Stream.of("-Dlog=WARN",
									"-D" + Scenario.EVERY_PAIR + "=" + Boolean.getBoolean(Scenario.EVERY_PAIR)))
					.toList(),
				log(), Application.class.getName(), this.testbed.kafka.bootstrapServers(), this.testbed.database.url(),
				this.folder.toString()));
	}

	private static void leave(Process instance) throws IOException, InterruptedException {
		instance.getOutputStream().close();
		awaitEnd(instance);
	}

	private static void awaitEnd(Process instance) throws InterruptedException {
		assertThat(instance.waitFor(90, TimeUnit.SECONDS)).as("the instance shuts down").isTrue();
	}

	private static void signal(Process instance, String signal) throws IOException, InterruptedException {
		assertThat(new ProcessBuilder("sh", "-c", "kill -" + signal + " " + instance.pid()).start().waitFor()).isZero();
	}

	void leaveAll() throws IOException, InterruptedException {
		for (Process instance : this.instances) {
			leave(instance);
		}
	}

	Path log() {
		return this.folder.resolve("application.log");
	}

	@Override
	public void close() {
		this.instances.forEach(Process::destroyForcibly);
	}

}
