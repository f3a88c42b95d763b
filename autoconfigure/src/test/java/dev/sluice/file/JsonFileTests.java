package dev.sluice.file;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.stream.IntStream;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

import dev.sluice.flow.BadRecordException;
import dev.sluice.flow.Destination;
import dev.sluice.flow.ErrorPolicy;
import dev.sluice.flow.JsonLinesSource;
import dev.sluice.flow.Network;
import dev.sluice.flow.SluiceException;
import dev.sluice.flow.spi.Failures;
import dev.sluice.testing.Row;

import static dev.sluice.file.TestFiles.gzip;
import static dev.sluice.file.TestFiles.read;
import static dev.sluice.file.TestFiles.write;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

/**
 * JSON arrays, JSON Lines and gzip.
 */
class JsonFileTests {

	@TempDir
	Path folder;

	private FileSource.Builder<Row> source(String name, String content) throws IOException {
		return FileSource.builder(Row.class).path(write(this.folder.resolve(name), content));
	}

	@ParameterizedTest
	@ValueSource(strings = { "[{\"n\":0},{\"n\":1}]", "\uFEFF[\r\n  {\r\n    \"n\": 0\r\n  },\r\n  {\"n\": 1}\r\n]\r\n",
			"{\"n\":0}\r{\"n\":1}\r", "{\n \"n\": 0\n}\n{\n \"n\": 1\n}", "[{\"n\":0}, // first\n{\"n\":1},]\n[]" })
	void jsonIsReadUnderEitherNameGzippedOrNot(String content) throws IOException {
		for (String name : List.of("a.json", "a.jsonl")) {
			assertThat(read(source(name, content))).isEqualTo(Row.range(0, 2));
			Path zipped = write(this.folder.resolve(name + ".gz"), gzip(content));
			assertThat(read(FileSource.builder(Row.class).path(zipped))).isEqualTo(Row.range(0, 2));
			assertThat(JsonLinesSource.of(zipped, Row.class).linkTo(Destination.discard()).execute().read())
				.isEqualTo(2);
		}
	}

	@Test
	void elementsOfAnyKindAndSizeAreCutExactly() throws IOException {
		Random random = new Random(5);
		List<String> elements = IntStream.range(0, 400).mapToObj((n) -> {
			String text = "\"" + "ż]\\\",".repeat(random.nextInt(3000)) + "\"";
			return List.of(text, "{\"a\":[" + text + "]}", "[[],{}]", "-1.5e3", "true", String.valueOf(n))
				.get(random.nextInt(6));
		}).toList();
		Path file = write(this.folder.resolve("a.json"), elements.toString());
		assertThat(read(FileSource.builder(String.class).path(file)).equals(elements)).isTrue();
	}

	@Test
	void aBadElementIsOneBadRecordWithItsLineColumnAndCause() throws IOException {
		Network network = source("a.json", "[{\"n\":0},\n  {\"n\":NaN}, {\"n\":1,}, {\"n\":2}]").build()
			.linkTo(Destination.discard());
		assertThatExceptionOfType(BadRecordException.class).isThrownBy(network::execute)
			.withMessageContainingAll("a.json", "line 2, column 3", "NaN is not a JSON number");
		assertThat(network.onError(ErrorPolicy.skip()).execute().skipped()).isEqualTo(2);
	}

	@ParameterizedTest
	@CsvSource(delimiter = '|', textBlock = """
			a.json | [{"n":0},{"n":"secret     | cut off
			a.json | [{"n":0} {"secret":1}]    | line 1, column 10: a comma is missing
			a.json | {"secret":[{"n":0}]}      | top-level array
			a.csv  | PK\3\4secret              | zip archive
			a.csv  | <!DOCTYPE html>secret     | HTML or XML
			a.csv  | [{"secret":1}]            | holds JSON
			a.txt  | secret                    | tells no format
			""")
	void aFileThatCannotBeReadIsRefusedWithTheCause(String name, String content, String cause) throws IOException {
		FileSource.Builder<Row> source = source(name, content);
		assertThatExceptionOfType(SluiceException.class).isThrownBy(() -> read(source))
			.withMessageContainingAll(name, cause)
			.satisfies((ex) -> assertThat(Failures.causes(ex).toString()).doesNotContain("secret"));
	}

	@Test
	void anElementPastTheLimitIsRefused() throws IOException {
		FileSource.Builder<Row> source = source("a.json", "[{\"a\":\"" + "x".repeat(17 << 20) + "\"}]");
		assertThatExceptionOfType(SluiceException.class).isThrownBy(() -> read(source)).withMessageContaining("16 MiB");
	}

	@Test
	void joinedGzipFilesAreReadWholeAndACutOffOneIsRefused() throws IOException {
		ByteArrayOutputStream joined = new ByteArrayOutputStream();
		for (String row : Row.json(0, 2000)) {
			joined.write(gzip(row + "\n"));
		}
		Path file = write(this.folder.resolve("a.jsonl.gz"), joined.toByteArray());
		FileSource.Builder<Row> source = FileSource.builder(Row.class).path(file);
		assertThat(read(source)).isEqualTo(Row.range(0, 2000));
		write(file, Arrays.copyOf(joined.toByteArray(), joined.size() - 12));
		assertThatExceptionOfType(SluiceException.class).isThrownBy(() -> read(source))
			.withMessageContaining("cut off");
	}

	@Test
	void joinedGzipFilesNeverEndInSilenceWhereverTheyAreCutOrDamaged() throws IOException {
		byte[] first = gzip("{\"n\":0}\n");
		byte[] second = gzip("{\"n\":1}\n");
		byte[] joined = ByteBuffer.allocate(first.length + second.length + 100).put(first).put(second).array();
		Path file = write(this.folder.resolve("a.jsonl.gz"), joined);
		FileSource.Builder<Row> source = FileSource.builder(Row.class).path(file);
		assertThat(read(source)).as("with zeros at the end").isEqualTo(Row.range(0, 2));
		for (int kept = 1; kept < second.length; kept++) {
			write(file, Arrays.copyOf(joined, first.length + kept));
			assertThatExceptionOfType(SluiceException.class).isThrownBy(() -> read(source))
				.withMessageContaining("cut off or damaged");
		}
		joined[first.length] = 0;
		write(file, joined);
		assertThatExceptionOfType(SluiceException.class).isThrownBy(() -> read(source))
			.withMessageContaining("cut off or damaged");
	}

	@Test
	void aTarArchiveIsRefusedAsSuch() throws IOException {
		Path file = write(this.folder.resolve("a.jsonl.gz"), gzip("a.jsonl" + "\0".repeat(250) + "ustar\0"));
		assertThatExceptionOfType(SluiceException.class)
			.isThrownBy(() -> read(FileSource.builder(Row.class).path(file)))
			.withMessageContaining("a tar archive");
	}

	@Test
	void gzipThatExpandsPastTheLimitIsRefused() throws IOException {
		byte[] member = gzip((" ".repeat(1023) + "\n").repeat(1024));
		ByteArrayOutputStream bomb = new ByteArrayOutputStream();
		for (int i = 0; i < 70; i++) {
			bomb.write(member);
		}
		Path file = write(this.folder.resolve("a.jsonl.gz"), bomb.toByteArray());
		assertThatExceptionOfType(SluiceException.class)
			.isThrownBy(() -> read(FileSource.builder(Row.class).path(file)))
			.withMessageContaining("maxGzipRatio");
	}

}
