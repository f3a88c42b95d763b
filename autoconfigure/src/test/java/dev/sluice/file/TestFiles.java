package dev.sluice.file;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.io.OutputStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;

import dev.sluice.flow.MemoryDestination;
import dev.sluice.testing.Row;

/**
 * Writes input files and reads exports.
 */
final class TestFiles {

	private TestFiles() {
	}

	/** Writes a file that is old enough to be read at once. */
	static Path write(Path file, byte[] content) throws IOException {
		Files.createDirectories(file.getParent());
		Path draft = Files.write(file.resolveSibling("draft.tmp"), content);
		Files.setLastModifiedTime(draft, FileTime.from(Instant.now().minusSeconds(60)));
		return Files.move(draft, file, StandardCopyOption.REPLACE_EXISTING);
	}

	static Path write(Path file, String content) throws IOException {
		return write(file, content.getBytes(StandardCharsets.UTF_8));
	}

	static byte[] gzip(String content) throws IOException {
		ByteArrayOutputStream bytes = new ByteArrayOutputStream();
		try (OutputStream output = new GZIPOutputStream(bytes)) {
			output.write(content.getBytes(StandardCharsets.UTF_8));
		}
		return bytes.toByteArray();
	}

	static String csv(int from, int to) {
		return "n\n" + IntStream.range(from, to).mapToObj((n) -> n + "\n").collect(Collectors.joining());
	}

	static <T> List<T> read(FileSource.Builder<T> source) {
		MemoryDestination<T> rows = new MemoryDestination<>();
		source.build().linkTo(rows).execute();
		return rows.rows();
	}

	/** Lists the files that a reader of an export sees, by name. */
	static List<Path> visible(Path folder) throws IOException {
		List<Path> files = new ArrayList<>();
		try (Stream<Path> entries = Files.list(folder)) {
			for (Path entry : entries.filter((path) -> !path.endsWith(".sluice")).sorted().toList()) {
				files.addAll(Files.isDirectory(entry) ? visible(entry) : List.of(entry));
			}
		}
		return files;
	}

	static List<String> contents(Path folder) throws IOException {
		List<String> contents = new ArrayList<>();
		for (Path file : visible(folder)) {
			contents.add(Files.readString(file));
		}
		return contents;
	}

	/** Reads an export of CSV rows without Sluice's reader. */
	static List<Row> exported(Path folder) throws IOException {
		return contents(folder).stream()
			.flatMap((content) -> content.lines().skip(1))
			.map((line) -> new Row(Integer.parseInt(line)))
			.toList();
	}

	static FileDestination.Builder<Row> export(Path folder) {
		return FileDestination.builder(Row.class).directory(folder).format(FileFormat.CSV);
	}

}
