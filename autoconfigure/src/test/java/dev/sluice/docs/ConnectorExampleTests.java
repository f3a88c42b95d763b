package dev.sluice.docs;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;

import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

import dev.sluice.flow.Delivery;
import dev.sluice.flow.Network;
import dev.sluice.flow.Source;
import dev.sluice.flow.contract.ConnectorContract;
import dev.sluice.flow.contract.DestinationFixture;
import dev.sluice.testing.Row;

import static org.assertj.core.api.Assertions.assertThat;

@Execution(ExecutionMode.CONCURRENT)
class ConnectorExampleTests {

	@TempDir
	Path temp;

	private final ConnectorContract<String> contract = ConnectorContract.withRows((n) -> "row " + n)
		.require(Delivery.EXACTLY_ONCE);

	private Source<String> newSource(List<String> rows) throws IOException {
		return new LineSource(Files.write(Files.createTempFile(this.temp, "in", ".txt"), rows), "import");
	}

	private DestinationFixture<String> newDestination() throws IOException {
		Journal journal = new Journal(Files.createTempDirectory(this.temp, "out"));
		return new DestinationFixture<>(new JournalDestination(journal), journal::rows);
	}

	@TestFactory
	Stream<DynamicTest> theSourceKeepsTheContract() {
		return this.contract.source(this::newSource).tests();
	}

	@TestFactory
	Stream<DynamicTest> theDestinationKeepsTheContract() {
		return this.contract.destination(this::newDestination).tests();
	}

	@TestFactory
	Stream<DynamicTest> togetherTheyAreExactlyOnce() {
		return this.contract.source(this::newSource).destination(this::newDestination).tests();
	}

	@Test
	void aSecondRunWritesOnlyTheLinesThatWereAdded() throws IOException {
		List<String> rows = Row.json(0, 1300);
		Path file = Files.write(this.temp.resolve("in.txt"), rows.subList(0, 1200));
		Journal journal = new Journal(this.temp);
		Network network = new LineSource(file, "import").linkTo(new JournalDestination(journal))
			.require(Delivery.EXACTLY_ONCE);
		network.execute();
		Files.write(file, rows);
		assertThat(network.execute().written()).isEqualTo(100);
		assertThat(journal.rows()).isEqualTo(rows);
	}

}
