package dev.sluice.file;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;

import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

import dev.sluice.flow.Delivery;
import dev.sluice.flow.Source;
import dev.sluice.flow.contract.ConnectorContract;
import dev.sluice.flow.contract.DestinationFixture;
import dev.sluice.testing.Row;

import static dev.sluice.file.TestFiles.csv;
import static dev.sluice.file.TestFiles.write;

/**
 * Puts the file source and destination through the connector contract.
 */
@Execution(ExecutionMode.CONCURRENT)
class FileContractTests {

	private static final ConnectorContract<Row> CONTRACT = ConnectorContract.withRows(Row::new)
		.timeout(Duration.ofSeconds(90))
		.require(Delivery.EXACTLY_ONCE);

	@TempDir
	Path temp;

	@TestFactory
	Stream<DynamicTest> source() {
		return CONTRACT.source(this::folderOf).tests();
	}

	@TestFactory
	Stream<DynamicTest> destination() {
		return CONTRACT.destination(this::emptyFolder).tests();
	}

	@TestFactory
	Stream<DynamicTest> fromFilesToFiles() {
		return CONTRACT.source(this::folderOf).destination(this::emptyFolder).tests();
	}

	private Source<Row> folderOf(List<Row> rows) throws IOException {
		Path folder = Files.createTempDirectory(this.temp, "in");
		List<String> json = rows.stream().map(Row::json).toList();
		int first = rows.size() / 4;
		int second = 3 * first;
		write(folder.resolve("a.jsonl"), String.join("\n", json.subList(0, first)));
		write(folder.resolve("b.csv.gz"), TestFiles.gzip(csv(rows.get(first).n(), rows.get(second).n())));
		write(folder.resolve("c.json"), json.subList(second, rows.size()).toString());
		return FileSource.builder(Row.class).path(folder).groupId("import").build();
	}

	private DestinationFixture<Row> emptyFolder() throws IOException {
		Path folder = Files.createTempDirectory(this.temp, "out");
		return new DestinationFixture<>(TestFiles.export(folder).rollInterval(Duration.ofMillis(50)).build(),
				() -> TestFiles.exported(folder));
	}

}
