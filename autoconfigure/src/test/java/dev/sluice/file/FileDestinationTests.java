package dev.sluice.file;

import java.io.IOException;
import java.math.BigDecimal;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;

import dev.sluice.flow.Delivery;
import dev.sluice.flow.ErrorPolicy;
import dev.sluice.flow.MemorySource;
import dev.sluice.flow.MessageStep;
import dev.sluice.flow.Network;
import dev.sluice.flow.OutageException;
import dev.sluice.flow.Run;
import dev.sluice.flow.RunResult;
import dev.sluice.flow.SluiceException;
import dev.sluice.flow.Source;
import dev.sluice.flow.spi.DestinationConnector;
import dev.sluice.kafka.KafkaSource;
import dev.sluice.testing.Row;
import dev.sluice.testing.TestCluster;

import static dev.sluice.file.TestFiles.contents;
import static dev.sluice.file.TestFiles.export;
import static dev.sluice.file.TestFiles.exported;
import static dev.sluice.file.TestFiles.read;
import static dev.sluice.file.TestFiles.visible;
import static dev.sluice.testing.Waits.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatNoException;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

@Execution(ExecutionMode.CONCURRENT)
class FileDestinationTests {

	@TempDir
	Path out;

	private FileDestination.Builder<String> csvOfJson() {
		return FileDestination.builder(String.class).directory(this.out).format(FileFormat.CSV);
	}

	@ParameterizedTest
	@EnumSource(FileFormat.class)
	void whatIsWrittenIsReadBack(FileFormat format) {
		List<Sale> sales = List.of(
				new Sale("Zoë \"Z\",\r\nżółw;", new BigDecimal("-1234.50"), Instant.parse("2026-03-04T05:06:07Z"),
						List.of("a", "b,\"c\""), new Row(1)),
				new Sale(null, null, null, null, null), new Sale("x", BigDecimal.ONE, null, List.of(), null));
		for (boolean gzip : List.of(false, true)) {
			Path folder = this.out.resolve("gzip-" + gzip);
			MemorySource.of(sales)
				.linkTo(FileDestination.builder(Sale.class).directory(folder).format(format).gzip(gzip).build())
				.execute();
			assertThat(read(FileSource.builder(Sale.class).path(folder).settleTime(Duration.ZERO)))
				.isEqualTo((format == FileFormat.CSV) ? List.of(sales.get(0), sales.get(2)) : sales);
		}
	}

	@Test
	void optionsForCsvAreRefusedWithAnotherFormat() {
		assertThatIllegalArgumentException().isThrownBy(csvOfJson().format(FileFormat.JSON).columns("a")::build)
			.withMessageContaining("columns needs the format CSV");
		assertThatIllegalArgumentException().isThrownBy(csvOfJson().format(FileFormat.JSON).separator(';')::build)
			.withMessageContaining("separator needs the format CSV");
	}

	@Test
	void csvHasOneFormForNestedValuesAndDatesAndNoFormulas() throws IOException {
		MemorySource
			.of(List.of(new Sale("=1+1", new BigDecimal("-2.50"), Instant.EPOCH, List.of("a"), new Row(1)),
					new Sale(" @x", null, null, null, null), new Sale("-2.5", null, null, null, null),
					new Sale("-2+3", null, null, null, null), new Sale("a;=1", null, null, null, null)))
			.linkTo(FileDestination.builder(Sale.class).directory(this.out).format(FileFormat.CSV).build())
			.execute();
		assertThat(contents(this.out)).containsExactly("""
				customer,total,at,tags,row
				"'=1+1",-2.50,1970-01-01T00:00:00Z,"[""a""]","{""n"":1}"
				"' @x",,,,
				-2.5,,,,
				"'-2+3",,,,
				"a;=1",,,,
				""");
	}

	@Test
	void aNewFieldStartsAFileWithOneMoreColumnUnlessColumnsAreChosen() throws IOException {
		Source<String> rows = MemorySource.of(List.of("{\"a\":1}", "{\"=b\":2,\"a\":3}", "{\"a\":4}"));
		rows.linkTo(csvOfJson().build()).execute();
		rows.linkTo(csvOfJson().columns("c", "a").separator(';').build()).execute();
		assertThat(contents(this.out)).containsExactly("a\n1\n", "a,\"'=b\"\n3,2\n4,\n", "c;a\n;1\n;3\n;4\n");
	}

	@Test
	void aRowThatDoesNotFitTheFormatIsOneBadRecord() throws IOException {
		Source<String> rows = MemorySource.of(List.of("[1]", "{\"a\":1}", "{\"a\":", "{\"a\":\"\\ud800\"}"));
		assertThat(rows.linkTo(csvOfJson().build()).onError(ErrorPolicy.skip()).execute().skipped()).isEqualTo(3);
		rows.linkTo(csvOfJson().format(FileFormat.JSON).build()).onError(ErrorPolicy.skip()).execute();
		assertThat(contents(this.out)).containsExactly("a\n1\n", "[\n[1],\n{\"a\":1},\n{\"a\":\"\\ud800\"}\n]\n");
	}

	@Test
	void filesRollByRowsAndBySize() throws IOException {
		Source<Row> rows = MemorySource.of(Row.range(100, 125));
		rows.linkTo(export(this.out.resolve("rows")).maxFileRows(10).build()).execute();
		assertThat(contents(this.out.resolve("rows"))).extracting((text) -> text.lines().count() - 1)
			.containsExactly(10L, 10L, 5L);
		rows.linkTo(export(this.out.resolve("size")).maxFileSize(30).build()).execute();
		assertThat(contents(this.out.resolve("size"))).allMatch((text) -> text.length() <= 30).hasSizeBetween(4, 6);
		assertThat(exported(this.out.resolve("size"))).isEqualTo(Row.range(100, 125));
	}

	@Test
	void aFieldsTextNeverEscapesTheFolder() throws IOException {
		List<String> rows = Stream.of("DE", "../../x", "..", "a\\\\b\\u0000", "é", "y".repeat(300))
			.map((text) -> "{\"c\":\"" + text + "\"}")
			.collect(Collectors.toCollection(ArrayList::new));
		rows.add("{\"d\":1}");
		RunResult result = MemorySource.of(rows)
			.linkTo(csvOfJson().format(FileFormat.JSON_LINES).subfolderByField("c").build())
			.onError(ErrorPolicy.skip())
			.execute();
		assertThat(result.skipped()).isOne();
		assertThat(visible(this.out)).extracting((file) -> this.out.relativize(file.getParent()).toString())
			.containsExactlyInAnyOrder("c=DE", "c=%2E.%2F..%2Fx", "c=%2E%2E", "c=a%5Cb%00", "c=%C3%A9", "c=");
	}

	@Test
	void rowsAreSortedByTheDayOfTheirRecords() throws IOException {
		MessageStep<Row, Row> stamp = (message, next) -> next
			.accept(message.withTimestamp(Duration.ofHours(message.value().n()).toMillis()));
		MemorySource.of(Row.range(21, 24))
			.through(stamp)
			.linkTo(export(this.out).subfolderByDay(ZoneOffset.ofHours(2)).build())
			.execute();
		assertThat(exported(this.out.resolve("day=1970-01-01"))).containsExactly(new Row(21));
		assertThat(exported(this.out.resolve("day=1970-01-02"))).isEqualTo(Row.range(22, 24));
	}

	@Test
	void aStreamKeepsItsFileOpenUntilItIsFullOrTheStreamStops() throws IOException {
		Path in = TestFiles.write(this.out.resolve("in/a.csv"), TestFiles.csv(0, 5));
		Path folder = Files.createDirectory(this.out.resolve("export"));
		AtomicInteger seen = new AtomicInteger();
		try (Run run = FileSource.builder(Row.class)
			.path(in)
			.groupId("g")
			.build()
			.filter((row) -> seen.incrementAndGet() > 0)
			.linkTo(export(folder).maxFileRows(3).rollInterval(Duration.ofHours(1)).build())
			.commitInterval(Duration.ofMillis(1))
			.start()) {
			eventually().until(() -> seen.get() == 5);
			eventually().during(Duration.ofMillis(300)).until(() -> exported(folder).equals(Row.range(0, 3)));
			run.stop();
		}
		assertThat(exported(folder)).isEqualTo(Row.range(0, 5));
	}

	@Test
	void twoInstancesShareATopicAndWriteItsQuietTail() throws IOException {
		TestCluster kafka = TestCluster.shared();
		String topic = kafka.topic(4);
		Supplier<Network> instance = () -> KafkaSource.builder(Row.class)
			.config(kafka.config("heartbeat.interval.ms", 200))
			.topic(topic)
			.groupId(topic)
			.build()
			.linkTo(export(this.out).rollInterval(Duration.ofMillis(200)).build())
			.require(Delivery.EXACTLY_ONCE);
		AtomicInteger sent = new AtomicInteger();
		Runnable send = () -> kafka.write(topic, Row.json(sent.get(), sent.addAndGet(20)));
		try (Run first = instance.get().start(); Run second = instance.get().start()) {
			eventually().until(() -> {
				send.run();
				return first.status().result().written() > 0 && second.status().result().written() > 0;
			});
			first.stop();
			send.run();
			eventually().until(() -> exported(this.out).size() >= sent.get());
		}
		assertThat(instance.get().execute().read()).isZero();
		assertThat(exported(this.out)).containsExactlyInAnyOrderElementsOf(Row.range(0, sent.get()));
	}

	@ParameterizedTest
	@ValueSource(booleans = { true, false })
	void aFullDiskOrADeletedFileLosesNothing(boolean fullDisk) throws IOException {
		Path full = Path.of("/dev/full");
		assumeTrue(!fullDisk || Files.exists(full));
		Path in = TestFiles.write(this.out.resolve("in/a.csv"), TestFiles.csv(0, 6));
		Path folder = this.out.resolve("export");
		Path staging = folder.resolve(".sluice/write-g/staged");
		AtomicInteger writes = new AtomicInteger();
		DestinationConnector<Row> breaking = (context) -> (message) -> (ack) -> {
			if (writes.incrementAndGet() == 5) {
				assertThatNoException().isThrownBy(() -> {
					Path staged = visible(staging).get(0);
					Files.delete(staged);
					if (fullDisk) {
						Files.createSymbolicLink(staged, full);
					}
				});
			}
			ack.written();
		};
		Source<Row> source = FileSource.builder(Row.class).path(in).groupId("g").build();
		Network network = source.linkTo(export(folder).maxFileRows(3).build()).and(source.linkTo(breaking));
		assertThatExceptionOfType(OutageException.class).isThrownBy(network::execute)
			.withMessageContaining(fullDisk ? "No space left" : "deleted");
		assertThat(exported(folder)).isEqualTo(Row.range(0, 3));
		network.execute();
		assertThat(exported(folder)).isEqualTo(Row.range(0, 6));
		assertThat(staging).isEmptyDirectory();
	}

	@Test
	void aStreamThatANewerRunHasFencedEndsAndSaysSo() throws IOException {
		Path in = TestFiles.write(this.out.resolve("in/a.csv"), TestFiles.csv(0, 3));
		Path folder = this.out.resolve("export");
		Source<Row> source = FileSource.builder(Row.class).path(in).groupId("g").build();
		Network network = source.linkTo(export(folder).rollInterval(Duration.ofHours(1)).build());
		Run older = network.start();
		eventually().ignoreExceptions().until(() -> !visible(folder.resolve(".sluice/write-g/staged")).isEmpty());
		network.execute();
		older.stop();
		assertThatExceptionOfType(SluiceException.class).isThrownBy(older::await).withMessageContaining("A newer run");
		assertThat(exported(folder)).isEqualTo(Row.range(0, 3));
	}

	@Test
	void runsThatCommitAtOnceNeverOverwriteEachOther() throws IOException {
		List<Run> runs = IntStream.range(0, 4)
			.mapToObj((n) -> MemorySource.of(Row.range(10 * n, 10 * n + 10))
				.linkTo(export(this.out).maxFileRows(1).build())
				.submit())
			.toList();
		runs.forEach(Run::await);
		assertThat(exported(this.out)).containsExactlyInAnyOrderElementsOf(Row.range(0, 40));
		assertThat(this.out.resolve(".sluice/write/state").toFile().list())
			.anyMatch((name) -> name.startsWith("head-000000000040-"));
	}

	record Sale(String customer, BigDecimal total, Instant at, List<String> tags, Row row) {
	}

}
