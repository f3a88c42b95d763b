package dev.sluice.file;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.function.Function;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.MethodSource;

import dev.sluice.flow.Destination;
import dev.sluice.flow.MemoryDestination;
import dev.sluice.flow.Network;
import dev.sluice.flow.Run;
import dev.sluice.flow.SluiceException;
import dev.sluice.flow.Source;
import dev.sluice.flow.spi.ReadContext;
import dev.sluice.flow.spi.Reader;
import dev.sluice.flow.spi.SourceConnector;
import dev.sluice.jdbc.InitializeSchema;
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
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assumptions.assumeThat;

/**
 * What becomes of the positions of files that are gone, wherever they are kept.
 */
@Execution(ExecutionMode.CONCURRENT)
class PositionRetentionTests {

	private static final String DATABASES = "dev.sluice.testing.TestDatabase#eachWithMariaDb";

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
		};
	}

	private static Destination<Row> table(TestDatabase database) {
		database.jdbc().execute("create table t (n integer)");
		return JdbcDestination.<Row>builder(database.dataSource())
			.sql("insert into t (n) values (:n)")
			.initializeSchema(InitializeSchema.ALWAYS)
			.build();
	}

	@ParameterizedTest
	@EnumSource(Store.class)
	void aPositionOutlivesItsFileByTheRetentionTime(Store store) throws IOException {
		checkRetention(destination(store));
	}

	@ParameterizedTest
	@MethodSource(DATABASES)
	void aPositionInATableOutlivesItsFileByTheRetentionTime(TestDatabase database) throws IOException {
		checkRetention(table(database));
	}

	private void checkRetention(Destination<Row> destination) throws IOException {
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

	@ParameterizedTest
	@MethodSource(DATABASES)
	void namesThatDifferOnlyInCaseExpireOneByOne(TestDatabase database) throws IOException {
		Network network = source().positionRetention(Duration.ZERO).build().linkTo(table(database));
		List<Path> files = List.of(write(this.in.resolve("A.csv"), csv(0, 1)),
				write(this.in.resolve("a.csv"), csv(1, 3)));
		assumeThat(Files.isSameFile(files.get(0), files.get(1))).isFalse();
		assertThat(network.execute().read()).isEqualTo(3);
		Files.delete(files.get(1));
		assertThat(network.execute().read()).isZero();
		assertThat(namesIn(database)).containsExactly("A.csv");
	}

	private static List<String> namesIn(TestDatabase database) {
		return database.jdbc().queryForList("select source_name from sluice_positions", String.class);
	}

	@ParameterizedTest
	@MethodSource(DATABASES)
	void aFileThatVanishesBeforeItIsReadLeavesNoRow(TestDatabase database) throws IOException {
		Destination<Row> table = table(database);
		losingAListedFile(source()).linkTo(table).execute();
		source().positionRetention(Duration.ZERO).build().linkTo(table).execute();
		assertThat(namesIn(database)).containsExactly("stays.csv");
	}

	@Test
	void aFileThatVanishesBeforeItIsReadLeavesNothingInAFoldersState() throws IOException {
		Destination<Row> folder = destination(Store.FOLDER);
		losingAListedFile(source()).linkTo(folder).execute();
		source().positionRetention(Duration.ZERO).build().linkTo(folder).execute();
		assertThat(folderState()).contains("stays.csv").doesNotContain("goes.csv");
	}

	@Test
	void aFileThatFailedARunAndWasRemovedLeavesNothingInAFoldersState() throws IOException {
		Network network = source().build().linkTo(destination(Store.FOLDER));
		Path broken = write(this.in.resolve("goes.csv"), "%PDF-");
		write(this.in.resolve("stays.csv"), csv(0, 1));
		assertThatExceptionOfType(SluiceException.class).isThrownBy(network::execute).withMessageContaining("a PDF");
		Files.delete(broken);
		network.execute();
		network.execute();
		assertThat(folderState()).contains("stays.csv").doesNotContain("goes.csv");
	}

	@ParameterizedTest
	@EnumSource(Store.class)
	void aFileThatVanishesAndIsBackBeforeTheCommitIsLeftForTheNextRun(Store store) throws IOException {
		Destination<Row> destination = destination(store);
		losingAListedFile(source().deleteAfterCommit(true)).map((row) -> {
			rename(".hidden", "goes.csv");
			return row;
		}).linkTo(destination).execute();
		assertThat(source().build().linkTo(destination).execute().read()).isEqualTo(2);
	}

	/** Gives a source of two files, the first of which is hidden once they are listed. */
	private Source<Row> losingAListedFile(FileSource.Builder<Row> source) throws IOException {
		write(this.in.resolve("goes.csv"), csv(1, 3));
		write(this.in.resolve("stays.csv"), csv(0, 1));
		FileSource<Row> files = source.build();
		return new SourceConnector<>() {

			@Override
			public String name() {
				return files.name();
			}

			@Override
			public Reader<?, Row> open(ReadContext context) {
				Reader<?, Row> reader = files.open(context);
				rename("goes.csv", ".hidden");
				return reader;
			}

		};
	}

	private void rename(String from, String to) {
		assertThat(this.in.resolve(from).toFile().renameTo(this.in.resolve(to).toFile())).isTrue();
	}

	private String folderState() throws IOException {
		return TestFiles.contents(this.out.resolve(".sluice/write-" + this.group + "/state")).toString();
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
			eventually().ignoreExceptions().until(() -> !folderState().contains("input.csv"));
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

		BESIDE_THE_INPUT, FOLDER, TOPIC

	}

}
