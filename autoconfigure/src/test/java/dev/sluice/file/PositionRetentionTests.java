package dev.sluice.file;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.function.Function;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

import dev.sluice.flow.Destination;
import dev.sluice.flow.MemoryDestination;
import dev.sluice.flow.Network;
import dev.sluice.flow.Run;
import dev.sluice.jdbc.JdbcDestination;
import dev.sluice.kafka.KafkaDestination;
import dev.sluice.testing.Row;
import dev.sluice.testing.TestCluster;
import dev.sluice.testing.TestDatabase;

import static dev.sluice.file.TestFiles.csv;
import static dev.sluice.file.TestFiles.export;
import static dev.sluice.file.TestFiles.write;
import static dev.sluice.testing.Waits.eventually;
import static org.assertj.core.api.Assertions.assertThat;

/**
 * What becomes of the positions of files that are gone, wherever they are kept.
 */
@Execution(ExecutionMode.CONCURRENT)
class PositionRetentionTests {

	private final String group = TestCluster.uniqueName();

	@TempDir
	Path in;

	@TempDir
	Path out;

	private FileSource.Builder<Row> source() {
		return FileSource.builder(Row.class).path(this.in).groupId(this.group);
	}

	private Destination<Row> destination(Store store) {
		return switch (store) {
			case BESIDE_THE_INPUT -> new MemoryDestination<>();
			case FOLDER -> export(this.out).rollInterval(Duration.ofMillis(50)).build();
			case TOPIC -> KafkaDestination.builder(Row.class)
				.config(TestCluster.shared().config())
				.topic(TestCluster.shared().topic(1))
				.transactional(true)
				.build();
			case TABLE -> {
				TestDatabase database = TestDatabase.h2("mem:");
				database.jdbc().execute("create table t (n integer)");
				yield JdbcDestination.<Row>builder(database.dataSource()).sql("insert into t (n) values (:n)").build();
			}
		};
	}

	@ParameterizedTest
	@EnumSource(Store.class)
	void aPositionOutlivesItsFileByTheRetentionTime(Store store) throws IOException {
		Destination<Row> destination = destination(store);
		Function<Duration, Long> run = (
				retention) -> source().positionRetention(retention).build().linkTo(destination).execute().read();
		Duration day = Duration.ofDays(1);
		write(this.in.resolve("stays.csv"), csv(0, 1));
		Path file = write(this.in.resolve("goes.csv"), csv(1, 3));
		assertThat(run.apply(day)).isEqualTo(3);
		Files.delete(file);
		assertThat(run.apply(day)).isZero();
		write(file, csv(1, 3));
		assertThat(run.apply(day)).as("back in time").isZero();
		// The time counts from the run that first misses the file, so this one keeps it.
		Files.delete(file);
		assertThat(run.apply(Duration.ofNanos(1))).isZero();
		write(file, csv(1, 3));
		assertThat(run.apply(Duration.ofNanos(1))).as("back after one run").isZero();
		Files.delete(file);
		assertThat(run.apply(day)).isZero();
		assertThat(run.apply(Duration.ofNanos(1))).isZero();
		write(file, csv(1, 3));
		assertThat(run.apply(day)).as("back too late").isEqualTo(2);
	}

	@Test
	void theStateOfAWatchedFolderDoesNotGrow() throws IOException {
		Network network = source().deleteAfterCommit(true)
			.positionRetention(Duration.ZERO)
			.build()
			.linkTo(destination(Store.FOLDER));
		try (Run run = network.start()) {
			// The state also names the exported file, whose name ends in random hex
			// digits.
			Path input = write(this.in.resolve("input.csv"), csv(0, 2));
			eventually().until(() -> run.status().result().written() == 2 && Files.notExists(input));
			Path state = this.out.resolve(".sluice/write-" + this.group + "/state");
			eventually().ignoreExceptions().until(() -> !TestFiles.contents(state).toString().contains("input.csv"));
		}
	}

	@Test
	void aDryRunAndOtherSourcesOfTheGroupPruneNothing(@TempDir Path other) throws IOException {
		Destination<Row> folder = destination(Store.FOLDER);
		Network network = source().positionRetention(Duration.ZERO).build().linkTo(folder);
		Path file = write(this.in.resolve("a.csv"), csv(0, 2));
		network.execute();
		source().glob("*.json").positionRetention(Duration.ZERO).build().linkTo(folder).execute();
		source().path(other).positionRetention(Duration.ZERO).build().linkTo(folder).execute();
		Files.delete(file);
		network.dryRun();
		write(file, csv(0, 2));
		assertThat(network.execute().read()).isZero();
	}

	enum Store {

		BESIDE_THE_INPUT, FOLDER, TOPIC, TABLE

	}

}
