package dev.sluice.flow;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;

import com.fasterxml.jackson.databind.JsonNode;
import net.jqwik.api.ForAll;
import net.jqwik.api.Property;
import net.jqwik.api.constraints.IntRange;
import net.jqwik.api.constraints.Size;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import tools.jackson.databind.json.JsonMapper;

import dev.sluice.flow.spi.Failures;
import dev.sluice.serde.Jackson3Mapping;
import dev.sluice.serde.JsonMapping;
import dev.sluice.testing.Row;
import dev.sluice.testing.TestCluster;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

class JsonLinesTests {

	@TempDir
	Path folder;

	private final MemoryDestination<Row> out = new MemoryDestination<>();

	private Path file(String content) throws IOException {
		return Files.writeString(this.folder.resolve("rows.jsonl"), content);
	}

	@ParameterizedTest
	@ValueSource(strings = { "{\"n\":0}\n{\"n\":1}\n", "{\"n\":0}\n{\"n\":1}", "\uFEFF{\"n\":0}\r\n{\"n\":1}\r\n",
			"\uFEFF\r\n \t\n{\"n\":0}  \n\n  {\"n\":1}\n\n", "{\"n\":0}\r\r{\"n\":1}\r" })
	void aFileReadsTheSameHoweverItWasSaved(String content) throws IOException {
		assertThat(JsonLinesSource.of(file(content), Row.class).linkTo(this.out).execute().read()).isEqualTo(2);
		assertThat(this.out.rows()).isEqualTo(Row.range(0, 2));
	}

	@Property(tries = 15, seed = "3")
	void whatIsWrittenIsReadBackWhereverTheBufferEnds(
			@ForAll @Size(max = 12) List<@IntRange(max = 300_000) Integer> lengths) throws IOException {
		Path file = Files.createTempFile("rows", ".jsonl");
		List<String> rows = lengths.stream().map((length) -> " \"" + "ż".repeat(length / 2) + "\" ").toList();
		MemoryDestination<String> back = new MemoryDestination<>();
		MemorySource.of(rows).linkTo(JsonLinesDestination.of(file)).execute();
		JsonLinesSource.of(file, String.class).linkTo(back).execute();
		Files.delete(file);
		assertThat(back.rows().equals(rows)).isTrue();
	}

	@Test
	void rowsOfAnyClassAreWrittenAlikeByEitherJackson() throws IOException {
		List<Object> rows = List.of(new Row(1), Map.of("n", 2), List.of(3),
				JsonMapping.standard().codec(JsonNode.class).read(TestCluster.bytes("{\"n\":4.0}")));
		Path file = this.folder.resolve("rows.jsonl");
		for (JsonMapping mapping : List.of(JsonMapping.standard(), new Jackson3Mapping(JsonMapper.shared()))) {
			Files.deleteIfExists(file);
			MemorySource.of(rows).linkTo(JsonLinesDestination.of(file, mapping)).execute();
			assertThat(Files.readAllLines(file)).containsExactly("{\"n\":1}", "{\"n\":2}", "[3]", "{\"n\":4.0}");
		}
	}

	@Test
	void aBadLineIsNamedByFileAndLineWithoutItsText() throws IOException {
		Path file = file("{\"n\":0}\n\n{\"n\":secret}\n");
		assertThatExceptionOfType(BadRecordException.class)
			.isThrownBy(JsonLinesSource.of(file, Row.class).linkTo(this.out)::execute)
			.withMessageContaining("file " + file + ", line 3")
			.satisfies((ex) -> assertThat(Failures.causes(ex).toString()).doesNotContain("secret"));
	}

	@Test
	void whatIsNoJsonLinesFileIsRefusedWithTheReason() throws IOException {
		Path file = this.folder.resolve("rows.jsonl");
		Network network = JsonLinesSource.of(file).linkTo(Destination.discard());
		assertThatExceptionOfType(SluiceException.class).isThrownBy(network::execute)
			.withMessageContaining("does not exist");
		Files.writeString(file, "{}\n", StandardCharsets.UTF_16);
		assertThatExceptionOfType(SluiceException.class).isThrownBy(network::execute).withMessageContaining("UTF-16");
		file("1".repeat(17 << 20));
		assertThatExceptionOfType(SluiceException.class).isThrownBy(network::execute).withMessageContaining("16 MiB");
		file("[".repeat(100_000));
		assertThatExceptionOfType(BadRecordException.class).isThrownBy(network::execute)
			.withMessageContaining("nesting depth");
	}

	@Test
	void aDestinationAppendsAndNeverJoinsACutOffLine() throws IOException {
		Path file = file("{\"n\":0}\n{\"n");
		MemorySource.of(Row.range(1, 2)).linkTo(JsonLinesDestination.of(file)).execute();
		assertThat(file).hasContent("{\"n\":0}\n{\"n\n{\"n\":1}\n");
	}

	@Test
	void aRunThatAppendsToItsOwnInputEndsWhereTheFileEnded() throws IOException {
		Path file = file(String.join("\n", Row.json(0, 50_000)));
		Network doubling = JsonLinesSource.of(file, Row.class).linkTo(JsonLinesDestination.of(file)).buffer(5000);
		assertThat(doubling.execute().read()).isEqualTo(50_000);
		assertThat(Files.readAllLines(file)).hasSize(100_000);
	}

	@Test
	void textAndByteRowsAreTheLinesAsTheyAre() throws IOException {
		Path file = this.folder.resolve("rows.jsonl");
		MemorySource.of(List.<Object>of("{\"id\":1}", TestCluster.bytes("{\"id\":\r\n2}")))
			.linkTo(JsonLinesDestination.of(file))
			.execute();
		assertThat(file).hasContent("{\"id\":1}\n{\"id\":  2}\n");
		MemoryDestination<byte[]> back = new MemoryDestination<>();
		JsonLinesSource.of(file, byte[].class).linkTo(back).execute();
		assertThat(back.rows()).extracting(TestCluster::text).containsExactly("{\"id\":1}", "{\"id\":  2}");
		assertThatExceptionOfType(BadRecordException.class)
			.isThrownBy(MemorySource.of(List.of("two\nlines")).linkTo(JsonLinesDestination.of(file))::execute)
			.withMessageContaining("line break");
	}

	@ParameterizedTest
	@ValueSource(booleans = { true, false })
	void anOutputFileThatIsDeletedOrRotatedIsCreatedAgain(boolean rotated) {
		Path file = this.folder.resolve("rows.jsonl");
		MemorySource.of(Row.range(0, 2)).map((row) -> {
			if (row.n() == 1) {
				assertThat(
						rotated ? file.toFile().renameTo(this.folder.resolve("old").toFile()) : file.toFile().delete())
					.isTrue();
			}
			return row;
		}).linkTo(JsonLinesDestination.of(file)).buffer(1).execute();
		assertThat(file).hasContent("{\"n\":1}\n");
	}

	@Test
	void aFolderIsReadInNameOrder() throws IOException {
		Files.write(this.folder.resolve("b"), Row.json(1, 2));
		Files.write(this.folder.resolve("a"), Row.json(0, 1));
		JsonLinesSource.of(this.folder, Row.class).linkTo(this.out).execute();
		assertThat(this.out.rows()).isEqualTo(Row.range(0, 2));
	}

}
