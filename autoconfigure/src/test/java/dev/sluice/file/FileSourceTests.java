package dev.sluice.file;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

import dev.sluice.flow.BadRecordException;
import dev.sluice.flow.Delivery;
import dev.sluice.flow.Destination;
import dev.sluice.flow.InvalidRowException;
import dev.sluice.flow.MemoryDestination;
import dev.sluice.flow.Message;
import dev.sluice.flow.Network;
import dev.sluice.flow.Run;
import dev.sluice.flow.RunResult;
import dev.sluice.flow.SluiceException;
import dev.sluice.flow.spi.Ack;
import dev.sluice.flow.spi.Checkpoint;
import dev.sluice.flow.spi.Connectors;
import dev.sluice.flow.spi.DestinationConnector;
import dev.sluice.flow.spi.Output;
import dev.sluice.flow.spi.Writer;
import dev.sluice.jdbc.InitializeSchema;
import dev.sluice.jdbc.JdbcDestination;
import dev.sluice.kafka.KafkaDestination;
import dev.sluice.testing.Row;
import dev.sluice.testing.TestCluster;
import dev.sluice.testing.TestDatabase;

import static dev.sluice.file.TestFiles.csv;
import static dev.sluice.file.TestFiles.export;
import static dev.sluice.file.TestFiles.exported;
import static dev.sluice.file.TestFiles.gzip;
import static dev.sluice.file.TestFiles.read;
import static dev.sluice.file.TestFiles.write;
import static dev.sluice.testing.Waits.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatNoException;

/**
 * Which files are read, and where a later run goes on.
 */
@Execution(ExecutionMode.CONCURRENT)
class FileSourceTests {

	@TempDir
	Path in;

	@TempDir
	Path out;

	private FileSource.Builder<Row> source() {
		return FileSource.builder(Row.class).path(this.in).groupId("import").settleTime(Duration.ZERO);
	}

	private RunResult importAll() {
		return source().build().linkTo(export(this.out).build()).require(Delivery.EXACTLY_ONCE).execute();
	}

	private void failAtRow(int n) {
		assertThatExceptionOfType(BadRecordException.class).isThrownBy(source().build().map((row) -> {
			if (row.n() == n) {
				throw new InvalidRowException("refused");
			}
			return row;
		}).linkTo(export(this.out).maxFileRows(2).build())::execute);
	}

	@Test
	void optionsThatWouldHaveNoEffectAreRefused() {
		Path path = Path.of("orders");
		assertThatIllegalArgumentException()
			.isThrownBy(FileSource.builder().path(path).format(FileFormat.JSON_LINES).skipLines(1)::build)
			.withMessageContainingAll("skipLines", "only to CSV");
		assertThatIllegalArgumentException()
			.isThrownBy(FileSource.builder().path(path).positionDirectory(Path.of("positions"))::build)
			.withMessageContaining("positionDirectory needs a groupId");
	}

	@Test
	void aFolderIsReadInNameOrderWhateverEachFilesFormat() throws IOException {
		write(this.in.resolve("4.NDJSON.gz"), gzip("{\"n\":4}\n"));
		write(this.in.resolve("2.json"), "[\n {\"n\": 2},\n {\"n\": 3}\n]");
		write(this.in.resolve("1.csv"), csv(0, 2));
		for (String other : List.of("0.csv.part", ".0.csv", "~$0.csv", "1.csv.done", "old/0.csv")) {
			write(this.in.resolve(other), csv(9, 10));
		}
		write(this.in.resolve("empty.csv"), "");
		FileSource.Builder<Row> source = FileSource.builder(Row.class).path(this.in);
		assertThat(read(source)).isEqualTo(Row.range(0, 5)).isEqualTo(read(source));
		assertThat(read(source.glob("**.csv"))).containsExactly(new Row(0), new Row(1), new Row(9));
		assertThat(this.in.resolve(".sluice")).doesNotExist();
	}

	@Test
	void aRerunReadsOnlyNewFilesAndAddedLines() throws IOException {
		write(this.in.resolve("b.csv"), csv(0, 2));
		assertThat(importAll().read()).isEqualTo(2);
		assertThat(importAll().read()).isZero();
		write(this.in.resolve("b.csv"), csv(0, 2));
		assertThat(importAll().read()).as("the same bytes, copied again").isZero();
		write(this.in.resolve("b.csv"), csv(0, 3));
		write(this.in.resolve("c.csv"), csv(3, 4));
		importAll();
		assertThat(exported(this.out)).isEqualTo(Row.range(0, 4));
		assertThat(this.in.toFile().list()).containsExactlyInAnyOrder("b.csv", "c.csv");
	}

	@Test
	void aNewFileUnderAnOldNameIsNewEvenWithTheSameSize() throws IOException {
		write(this.in.resolve("daily.csv"), csv(0, 2));
		importAll();
		write(this.in.resolve("daily.csv"), csv(2, 4));
		importAll();
		write(this.in.resolve("daily.csv"), csv(4, 9));
		importAll();
		assertThat(exported(this.out)).isEqualTo(Row.range(0, 9));
	}

	@Test
	void aRunResumesInTheMiddleOfAFileWhoseRecordsSpanLines() throws IOException {
		write(this.in.resolve("a.csv"), "n,note\n"
				+ IntStream.range(0, 7).mapToObj((n) -> n + ",\"one\n99,two\"\n").collect(Collectors.joining()));
		failAtRow(5);
		assertThat(exported(this.out)).isEqualTo(Row.range(0, 4));
		assertThat(importAll().read()).isEqualTo(3);
		assertThat(exported(this.out)).isEqualTo(Row.range(0, 7));
	}

	@Test
	void aHalfReadFileThatHasChangedIsAnErrorUntilItIsPutBack() throws IOException {
		write(this.in.resolve("a.csv"), csv(0, 6));
		failAtRow(3);
		write(this.in.resolve("a.csv"), csv(1, 7));
		assertThatExceptionOfType(SluiceException.class).isThrownBy(this::importAll)
			.withMessageContainingAll("a.csv has changed", "line or element 4");
		write(this.in.resolve("a.csv"), csv(0, 6));
		importAll();
		assertThat(exported(this.out)).isEqualTo(Row.range(0, 6));
	}

	@Test
	void aFileOfWhichNothingIsCommittedMayBeCorrected() throws IOException {
		write(this.in.resolve("a.csv"), "n\nx\n1\n");
		assertThatExceptionOfType(BadRecordException.class).isThrownBy(() -> read(source()));
		write(this.in.resolve("a.csv"), csv(0, 2));
		assertThat(read(source())).isEqualTo(Row.range(0, 2));
	}

	@Test
	void aLineThatWasReadBeforeItWasWholeIsReported() throws IOException {
		write(this.in.resolve("a.csv"), "n\n1");
		importAll();
		write(this.in.resolve("a.csv"), "n\n12\n");
		assertThatExceptionOfType(SluiceException.class).isThrownBy(this::importAll)
			.withMessageContainingAll("last line was incomplete", "line 2", "settleTime");
	}

	@Test
	void aFileThatIsOverwrittenWhileItIsReadFailsTheRun() throws IOException {
		Path file = write(this.in.resolve("a.csv"), csv(100_000, 200_000));
		Network network = source().build().map((row) -> {
			if (row.n() == 100_000) {
				assertThatNoException()
					.isThrownBy(() -> Files.writeString(file, csv(300_000, 400_000), StandardOpenOption.WRITE));
			}
			return row;
		}).linkTo(export(this.out).build()).buffer(100);
		assertThatExceptionOfType(SluiceException.class).isThrownBy(network::execute)
			.withMessageContaining("overwritten");
		assertThat(exported(this.out)).isEmpty();
	}

	@Test
	void aFileThatIsStillBeingWrittenIsLeftForLater() throws Exception {
		write(this.in.resolve("a.csv"), csv(0, 1));
		Path growing = Files.writeString(this.in.resolve("b.csv"), "n\n1");
		Files.setLastModifiedTime(growing, FileTime.from(Instant.now().plusSeconds(600)));
		MemoryDestination<Row> rows = new MemoryDestination<>();
		// A destination is opened after the files are listed.
		DestinationConnector<Row> uploading = (context) -> {
			assertThatNoException().isThrownBy(() -> Files.writeString(growing, "2\n", StandardOpenOption.APPEND));
			return Connectors.of(rows).open(context);
		};
		FileSource.Builder<Row> source = source().settleTime(Duration.ofMillis(100));
		source.build().linkTo(uploading).execute();
		assertThat(rows.rows()).containsExactly(new Row(0));
		assertThat(read(source)).containsExactly(new Row(12));
	}

	@Test
	void aStreamWatchesForNewFilesAlsoUnderAnOldName() throws IOException {
		try (Run run = source().build().linkTo(export(this.out).rollInterval(Duration.ofMillis(50)).build()).start()) {
			for (int n = 0; n < 3; n++) {
				List<Row> expected = Row.range(0, 2 * n + 2);
				write(this.in.resolve((n == 1) ? "b.csv" : "a.csv"), csv(2 * n, 2 * n + 2));
				eventually().untilAsserted(() -> assertThat(exported(this.out)).isEqualTo(expected));
			}
			run.stop();
		}
		assertThat(importAll().read()).isZero();
	}

	@Test
	void aCheckpointCarriesOnlyTheFilesThatAreUnderWay() throws IOException {
		for (int n = 0; n < 40; n++) {
			write(this.in.resolve(n + ".csv"), csv(n, n + 1));
		}
		List<Integer> sizes = new CopyOnWriteArrayList<>();
		DestinationConnector<Row> counting = (context) -> new Writer<>() {

			@Override
			public Output encode(Message<Row> message) {
				return Ack::written;
			}

			@Override
			public void commit(Checkpoint checkpoint) {
				sizes.add(checkpoint.positions().size());
			}

		};
		try (Run run = source().build().linkTo(counting).commitInterval(Duration.ofMillis(10)).start()) {
			eventually().until(() -> run.status().result().read() == 40 && sizes.get(sizes.size() - 1) == 0);
		}
	}

	@Test
	void withoutAStoreInTheDestinationThePositionsAreKeptBesideTheInput() throws IOException {
		write(this.in.resolve("a.csv"), csv(0, 2));
		assertThat(read(source())).hasSize(2);
		assertThat(read(source())).isEmpty();
		assertThat(importAll().read()).as("after a change to a destination with a store").isZero();
		assertThat(read(source().groupId("../other"))).hasSize(2);
		assertThat(this.in.resolve(".sluice").toFile().list()).containsExactlyInAnyOrder("read-import",
				"read-%2E.%2Fother");
	}

	@Test
	void aRunThatCanKeepItsPositionsNowhereIsRefusedBeforeItReads() throws IOException {
		Path file = write(this.in.resolve("a.csv"), csv(0, 2));
		MemoryDestination<Row> rows = new MemoryDestination<>();
		assertThatExceptionOfType(SluiceException.class)
			.isThrownBy(source().positionDirectory(file).build().linkTo(rows)::execute)
			.withMessageContainingAll("transactional(true)", "positionDirectory");
		assertThat(rows.rows()).isEmpty();
	}

	@Test
	void inputIsDeletedOrMovedOnlyAfterItsCommit() throws IOException {
		Path file = write(this.in.resolve("a.csv"), "n\n0\nx\n");
		Network deleting = source().deleteAfterCommit(true).build().linkTo(export(this.out).build());
		assertThatExceptionOfType(BadRecordException.class).isThrownBy(deleting::execute);
		assertThat(file).exists();
		write(file, csv(0, 2));
		importAll();
		assertThat(deleting.execute().read()).as("as after a crash between the commit and the deletion").isZero();
		assertThat(file).doesNotExist();
		Path done = this.in.resolve("done");
		for (int n = 2; n < 4; n++) {
			write(file, csv(n, n + 1));
			source().glob("**.csv").moveAfterCommit(done).build().linkTo(export(this.out).build()).execute();
		}
		assertThat(done.toFile().list()).containsExactlyInAnyOrder("a.csv", "1-a.csv");
		assertThat(exported(this.out)).isEqualTo(Row.range(0, 4));
	}

	@Test
	void aTransactionalTopicKeepsThePositions() throws IOException {
		TestCluster kafka = TestCluster.shared();
		String topic = kafka.topic(1);
		assertImportsOnceInto(topic,
				KafkaDestination.builder(Row.class).config(kafka.config()).topic(topic).transactional(true).build());
		assertThat(kafka.values(topic)).isEqualTo(Row.json(0, 6));
	}

	@Test
	void aTableKeepsThePositions() throws IOException {
		TestDatabase database = TestDatabase.h2("mem:");
		database.jdbc().execute("create table t (n integer)");
		assertImportsOnceInto("import",
				JdbcDestination.<Row>builder(database.dataSource())
					.initializeSchema(InitializeSchema.ALWAYS)
					.sql("insert into t (n) values (:n)")
					.build());
		assertThat(database.jdbc().queryForList("select n from t", Integer.class)).containsExactly(0, 1, 2, 3, 4, 5);
	}

	private void assertImportsOnceInto(String group, Destination<Row> destination) throws IOException {
		Network network = source().groupId(group).build().linkTo(destination).require(Delivery.EXACTLY_ONCE);
		write(this.in.resolve("a.csv"), csv(0, 2));
		write(this.in.resolve("b.csv"), csv(2, 4));
		assertThat(network.execute().read()).isEqualTo(4);
		try (Run run = network.start()) {
			write(this.in.resolve("a.csv"), csv(4, 6));
			eventually().until(() -> run.status().result().written() == 2);
		}
		assertThat(network.execute().read()).isZero();
		assertThat(this.in.resolve(".sluice")).doesNotExist();
	}

	@Test
	void positionsOfVersionOneAreRead() throws IOException {
		Path state = this.out.resolve(".sluice/write-import/state");
		String id = "000000000002-6d0f1c52-52a3-4c0b-9a55-0e6f1f8f7c11";
		try (InputStream fixture = getClass().getResourceAsStream("export-state-v1.json")) {
			write(state.resolve("state-" + id + ".json"), fixture.readAllBytes());
		}
		write(state.resolve("head-" + id), "");
		write(state.resolveSibling("staged/0a1b2c3d-0-0.tmp"), csv(0, 2));
		write(state.resolveSibling("staged/0a1b2c3d-1-0.tmp"), csv(2, 3));
		write(this.in.resolve("a.csv"), csv(0, 4));
		assertThat(importAll().read()).isEqualTo(2);
		assertThat(exported(this.out)).as("the committed file is named, and the other dropped")
			.isEqualTo(Row.range(0, 4));
		assertThat(state.resolveSibling("staged")).isEmptyDirectory();
	}

	@Test
	void positionsOfALaterReleaseOrDamagedOnesAreRefused() throws IOException {
		write(this.in.resolve("a.csv"), csv(0, 1));
		Path state = this.out.resolve(".sluice/write-import/state");
		write(state.resolve("head-1"), "");
		assertThatExceptionOfType(SluiceException.class).isThrownBy(this::importAll).withMessageContaining("damaged");
		write(state.resolve("state-1.json"), "{\"version\":2,\"partitions\":7}");
		assertThatExceptionOfType(SluiceException.class).isThrownBy(this::importAll)
			.withMessageContaining("later release");
	}

}
