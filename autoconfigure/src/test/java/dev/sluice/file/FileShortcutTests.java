package dev.sluice.file;

import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.math.BigInteger;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.HexFormat;
import java.util.List;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import java.util.zip.GZIPInputStream;
import java.util.zip.Inflater;

import com.fasterxml.jackson.databind.node.JsonNodeFactory;
import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.databind.node.TextNode;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

import dev.sluice.flow.ErrorPolicy;
import dev.sluice.flow.MemoryDestination;
import dev.sluice.flow.MemorySource;
import dev.sluice.flow.MessageStep;

import static dev.sluice.file.TestFiles.contents;
import static dev.sluice.file.TestFiles.visible;
import static dev.sluice.file.TestFiles.write;
import static org.assertj.core.api.Assertions.assertThat;

/**
 * Compares each fast path with the plain one, over seeded random rows.
 */
class FileShortcutTests {

	private static final List<String> PIECES = List.of("a", "Harbour", "Harbour Street 1", "7", "-", "+", "=", "@", " ",
			",", ";", "|", ".", ":", "\t", "ż", "\u2003", "\\");

	private final Random random = new Random(17);

	@TempDir
	Path folder;

	private String text(List<String> pieces) {
		return this.random.ints(this.random.nextInt(5), 0, pieces.size())
			.mapToObj(pieces::get)
			.collect(Collectors.joining());
	}

	@ParameterizedTest
	@ValueSource(chars = { ',', '|', '\t', '.', ' ' })
	void aCompactRowMakesTheSameRecordAsOneWithSpacesAndEscapes(char separator) throws IOException {
		List<String> names = List.of("a", "middleName", "aNameThatIsLongerThanTwoWords", "ż", "with \"quotes\"");
		List<String> compact = new ArrayList<>();
		List<String> spacious = new ArrayList<>();
		for (int n = 0; n < 2000; n++) {
			ObjectNode row = JsonNodeFactory.instance.objectNode();
			List<String> fields = new ArrayList<>();
			for (String name : names) {
				int kind = this.random.nextInt(10);
				if (kind > 0 && (name.indexOf('"') < 0 || n % 10 == 0)) {
					row.putPOJO(name, switch (kind) {
						case 1 -> null;
						case 2 -> this.random.nextInt(200) / 4.0 - 25;
						case 3 -> List.of(text(PIECES), true);
						default -> text(PIECES) + ((n % 500 == 0) ? "\"".repeat(3000) : "");
					});
					fields.add(new TextNode(name) + " : " + escaped(row.get(name).toString()));
				}
			}
			compact.add(row.toString());
			Collections.reverse(fields);
			spacious.add("{ " + String.join(" , ", fields) + " }");
		}
		for (List<String> rows : List.of(compact, spacious)) {
			MemorySource.of(rows)
				.linkTo(FileDestination.builder(String.class)
					.directory(this.folder)
					.format(FileFormat.CSV)
					.separator(separator)
					.columns(names.toArray(String[]::new))
					.build())
				.execute();
		}
		List<String> files = contents(this.folder);
		assertThat(files).hasSize(2);
		assertThat(files.get(0).lines().toList()).hasSize(2001).isEqualTo(files.get(1).lines().toList());
	}

	/** Spells the first character of a JSON string as an escape. */
	private static String escaped(String json) {
		boolean hasPlainStart = json.startsWith("\"") && json.charAt(1) != '"' && json.charAt(1) != '\\';
		return hasPlainStart ? "\"\\u" + HexFormat.of().toHexDigits(json.charAt(1)) + json.substring(2) : json;
	}

	@Test
	void linesWithoutQuotesGiveTheSameRowsAndLineNumbersAsWithThem() throws IOException {
		List<String> pieces = PIECES.stream().filter((piece) -> !piece.equals(",")).toList();
		StringBuilder mixed = new StringBuilder("a,7\n");
		StringBuilder quoted = new StringBuilder(mixed);
		for (int n = 0; n < 5000; n++) {
			List<String> cells = Stream.generate(() -> text(pieces)).limit(1 + this.random.nextInt(3)).toList();
			String ending = List.of("\n", "\r\n", "\r").get(this.random.nextInt(3));
			String inQuotes = "\"" + String.join("\",\"", cells) + "\"" + ending;
			String line = (n % 3 == 0) ? inQuotes : String.join(",", cells) + ending;
			// A bare LF would join the CR before it.
			mixed.append(line.equals("\n") ? "\r\n" : line);
			quoted.append(inQuotes);
		}
		assertThat(rowsByLine(mixed)).hasSizeGreaterThan(1000).isEqualTo(rowsByLine(quoted));
	}

	private List<String> rowsByLine(CharSequence csv) throws IOException {
		MemoryDestination<String> rows = new MemoryDestination<>();
		MessageStep<String, String> numbering = (message, next) -> next
			.accept(message.withValue(message.origin().offset() + " " + message.value()));
		FileSource.builder(String.class)
			.path(write(this.folder.resolve("in.csv"), csv.toString()))
			.separator(',')
			.skipLines(0)
			.build()
			.through(numbering)
			.linkTo(rows)
			.onError(ErrorPolicy.skip())
			.execute();
		return rows.rows();
	}

	@Test
	void aLargeFileIsOneGzipMember() throws Exception {
		List<String> rows = Stream.generate(() -> "\"" + new BigInteger(20_000, this.random).toString(16) + "\"")
			.limit(900)
			.toList();
		MemorySource.of(rows)
			.linkTo(FileDestination.builder(String.class).directory(this.folder).gzip(true).build())
			.execute();
		byte[] file = Files.readAllBytes(visible(this.folder).get(0));
		byte[] expected = (String.join("\n", rows) + "\n").getBytes(StandardCharsets.UTF_8);
		Inflater firstMember = new Inflater(true);
		firstMember.setInput(file, 10, file.length - 10);
		assertThat(firstMember.inflate(new byte[expected.length + 1])).isEqualTo(expected.length);
		firstMember.end();
		assertThat(Arrays.equals(new GZIPInputStream(new ByteArrayInputStream(file)).readAllBytes(), expected))
			.isTrue();
	}

}
