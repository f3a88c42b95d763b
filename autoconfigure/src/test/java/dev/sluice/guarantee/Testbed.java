package dev.sluice.guarantee;

import java.io.IOException;
import java.nio.file.Path;
import java.sql.SQLException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

import org.apache.kafka.common.TopicPartition;

import dev.sluice.guarantee.Guarantees.Sample;
import dev.sluice.guarantee.Guarantees.Written;
import dev.sluice.testing.ChildJvm;
import dev.sluice.testing.TestCluster;
import dev.sluice.testing.TestDatabase;

import static dev.sluice.testing.Waits.eventually;

/**
 * The cluster and database of the suite. It feeds the input and watches the outputs.
 */
final class Testbed implements AutoCloseable {

	/**
	 * A lone broker is elected twice as it restarts. Kafka 4.4 can then serve groups from
	 * offsets that it has half loaded, which no client can mend.
	 */
	private static final int BROKERS = 3;

	final TestCluster kafka;

	final TestDatabase database = TestDatabase.served();

	final Feeders feeders;

	private final Map<Scenario, ScenarioOutput> outputs = new HashMap<>();

	private final Map<Scenario, List<Sample>> samples = new HashMap<>();

	Testbed(Path folder) throws SQLException, IOException {
		this.kafka = new TestCluster(BROKERS, ChildJvm.ownClassPath(), ChildJvm.LIGHT,
				Map.of("broker.session.timeout.ms", "4000"));
		for (Scenario scenario : Scenario.all()) {
			this.samples.put(scenario, new ArrayList<>());
			this.outputs.put(scenario, switch (scenario.kind()) {
				case JDBC -> new ScenarioOutput.Table(this.database.jdbc(), scenario.name());
				case TABLE_SYNC -> ScenarioOutput.Table.historyOf(this.database, scenario.name());
				case FILES -> new ScenarioOutput.Folder(folder.resolve(scenario.name()));
				default -> new ScenarioOutput.Topic(this.kafka, scenario.name());
			});
		}
		this.feeders = new Feeders(this.kafka, this.database.dataSource(), folder.resolve(Networks.INPUT));
	}

	/** Gives a group's offsets, without waiting for an open transaction's. */
	Map<Integer, Long> committed(Scenario scenario) {
		Map<Integer, Long> offsets = new HashMap<>();
		TestCluster.get(this.kafka.admin().listConsumerGroupOffsets(scenario.name()).partitionsToOffsetAndMetadata())
			.forEach((partition, offset) -> offsets.put(partition.partition(), offset.offset()));
		return offsets;
	}

	/** Waits until every scenario has committed all that its input holds by now. */
	void awaitCaughtUp() {
		int count = this.feeders.count();
		Map<TopicPartition, Long> ends = eventually().ignoreExceptions()
			.until(() -> this.kafka.endOffsets(Networks.INPUT), Objects::nonNull);
		for (Scenario scenario : Scenario.all()) {
			eventually().alias(scenario.name() + " catches up")
				.pollInterval(Duration.ofMillis(200))
				.ignoreExceptions()
				.until(() -> (scenario.input() == Scenario.Input.TOPIC) ? hasCommitted(scenario, ends)
						: hasWritten(scenario, count));
		}
	}

	private boolean hasCommitted(Scenario scenario, Map<TopicPartition, Long> ends) {
		Map<Integer, Long> committed = committed(scenario);
		return ends.entrySet()
			.stream()
			.allMatch((end) -> committed.getOrDefault(end.getKey().partition(), 0L) >= end.getValue());
	}

	/**
	 * Asks only for the last row of each key, so that a lost row is left to the checks.
	 */
	private boolean hasWritten(Scenario scenario, int count) {
		Set<Integer> written = this.outputs.get(scenario).rows().stream().map(Written::n).collect(Collectors.toSet());
		return IntStream.range(Math.max(0, count - Networks.KEYS), count).allMatch(written::contains);
	}

	/** Other sources have no offsets beside the position that commits with their rows. */
	void sample() {
		for (Scenario scenario : Scenario.all()) {
			if (scenario.input() == Scenario.Input.TOPIC) {
				this.samples.get(scenario)
					.add(eventually().ignoreExceptions()
						.until(() -> new Sample(committed(scenario), this.outputs.get(scenario).ends()),
								Objects::nonNull));
			}
		}
	}

	Guarantees evidence(Scenario scenario, List<String> log, List<Guarantees.Period> evictions) {
		String letters = scenario.deadLetterTopic();
		return new Guarantees(this.feeders.places(), this.outputs.get(scenario).rows(), this.feeders.poisons(),
				(letters != null) ? this.kafka.values(letters) : null, this.samples.get(scenario),
				log.stream().filter((line) -> line.contains(" " + scenario.name() + " ")).toList(), evictions);
	}

	@Override
	public void close() {
		this.feeders.close();
		this.kafka.close();
	}

}
