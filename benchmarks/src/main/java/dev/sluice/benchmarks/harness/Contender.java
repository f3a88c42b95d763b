package dev.sluice.benchmarks.harness;

import org.jspecify.annotations.Nullable;

/**
 * One row of a table: a program, and the work that it is given.
 *
 * @param name what the command line calls it
 * @param label what the report calls it
 * @param role how it is compared
 * @param work its input and expected output
 * @param task the program
 * @param maxRuns the most runs after the cold one, so that slow programs take few turns
 * @param kafkaVersion the older Kafka whose jars its JVM gets, where the build has copied
 * them
 */
public record Contender(String name, String label, Role role, Work work, Task task, int maxRuns,
		@Nullable String kafkaVersion) {

	public static Contender sluice(String name, String label, Work work, Task task) {
		return new Contender(name, label, Role.SLUICE, work, task, Integer.MAX_VALUE, null);
	}

	public static Contender reference(String name, String label, Work work, Task task) {
		return new Contender(name, label, Role.REFERENCE, work, task, Integer.MAX_VALUE, null);
	}

	public static Contender tuned(String name, String label, Work work, Task task) {
		return new Contender(name, label, Role.TUNED_PEER, work, task, Integer.MAX_VALUE, null);
	}

	public static Contender onDefaults(String name, String label, Work work, Task task) {
		return new Contender(name, label + ", defaults", Role.PEER, work, task, 2, null);
	}

	/** With no run after the cold one, that one stands for all. */
	public Contender atMost(int runs) {
		return new Contender(this.name, this.label, this.role, this.work, this.task, runs, this.kafkaVersion);
	}

	public Contender withKafka(String version) {
		return new Contender(this.name, this.label, this.role, this.work, this.task, this.maxRuns, version);
	}

	/** Gives the row for the same program on another build of Sluice. */
	Contender asBaseline() {
		return new Contender(this.name + "-baseline", this.label + ", baseline", Role.REFERENCE, this.work, this.task,
				this.maxRuns, this.kafkaVersion);
	}

	public enum Role {

		SLUICE, TUNED_PEER, PEER,

		/** What the machine allows, rather than a library that anyone would choose. */
		REFERENCE

	}

	@FunctionalInterface
	public interface Task {

		/** Returns when the offsets are committed and the output is acknowledged. */
		void run(Trial trial) throws Exception;

	}

}
