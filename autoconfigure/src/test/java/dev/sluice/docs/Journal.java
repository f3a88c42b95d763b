package dev.sluice.docs;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

import dev.sluice.flow.SluiceException;
import dev.sluice.serde.JsonCodec;
import dev.sluice.serde.JsonMapping;

/**
 * The storage of the destination that docs/connectors.md builds: a folder of numbered
 * entries, each of which appears whole or not at all.
 *
 * @param folder the folder
 */
public record Journal(Path folder) {

	private static final JsonCodec<Entry> CODEC = JsonMapping.standard().codec(Entry.class);

	public List<Entry> entries() {
		return IntStream.iterate(0, (number) -> Files.exists(fileOf(number)), (number) -> number + 1)
			.mapToObj(this::read)
			.toList();
	}

	public List<String> rows() {
		return entries().stream().flatMap((entry) -> entry.rows().stream()).toList();
	}

	private Entry read(int number) {
		try {
			return CODEC.read(Files.readAllBytes(fileOf(number)));
		}
		catch (IOException ex) {
			throw new UncheckedIOException(ex);
		}
	}

	/** Adds an entry, and throws if another run has taken its number. */
	void add(int number, Entry entry) {
		try {
			Path draft = Files.createTempFile(Files.createDirectories(this.folder), "draft", ".tmp");
			try {
				Files.write(draft, CODEC.write(entry), StandardOpenOption.SYNC);
				// Unlike a move, a link never replaces a file.
				Files.createLink(fileOf(number), draft);
			}
			finally {
				Files.delete(draft);
			}
		}
		catch (FileAlreadyExistsException ex) {
			throw new SluiceException("Another run has taken over " + this.folder, ex);
		}
		catch (IOException ex) {
			throw new UncheckedIOException(ex);
		}
	}

	private Path fileOf(int number) {
		return this.folder.resolve(number + ".json");
	}

	public record Entry(List<String> rows, Map<String, String> positions) {
	}

}
