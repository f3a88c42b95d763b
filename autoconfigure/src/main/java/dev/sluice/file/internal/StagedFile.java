package dev.sluice.file.internal;

import java.io.IOException;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;

import dev.sluice.file.FileFormat;

/**
 * A hidden file that takes rows until it is full or committed. It is open only while its
 * buffer is written, so an export may have thousands of sub-folders.
 */
final class StagedFile {

	/** The most that a row's separator and the file's ending add. */
	private static final int FRAMING = 5;

	final String folder;

	private final ExportSettings settings;

	private final int columns;

	private Path path;

	private ByteBuilder buffer = new ByteBuilder(0);

	private long flushed;

	private long rows;

	StagedFile(Path path, EncodedRow first, ExportSettings settings) throws IOException {
		this.path = Files.createFile(path);
		this.folder = first.folder();
		this.settings = settings;
		this.columns = first.columns();
		this.buffer.add(first.header());
	}

	String name() {
		return String.valueOf(this.path.getFileName());
	}

	long size() {
		return this.flushed + this.buffer.length();
	}

	boolean hasColumnsFor(EncodedRow row) {
		return this.columns >= row.columns();
	}

	boolean takes(EncodedRow row) {
		int missing = this.columns - row.columns();
		return hasColumnsFor(row) && this.rows < this.settings.maxFileRows()
				&& size() + row.bytes().length + missing + FRAMING <= this.settings.maxFileSize();
	}

	void add(EncodedRow row) {
		boolean array = this.settings.format() == FileFormat.JSON;
		if (array && this.rows > 0) {
			this.buffer.add(',');
			this.buffer.add('\n');
		}
		this.buffer.add(row.bytes());
		for (int column = row.columns(); column < this.columns; column++) {
			this.buffer.add(this.settings.separator());
		}
		if (!array) {
			this.buffer.add('\n');
		}
		this.rows++;
	}

	// Without CREATE, a file that was deleted is an error and not a file without its
	// start.
	void flush() throws IOException {
		if (this.buffer.length() > 0) {
			try (OutputStream output = Files.newOutputStream(this.path, StandardOpenOption.APPEND)) {
				this.buffer.writeTo(output);
			}
			this.flushed += this.buffer.length();
		}
		this.buffer.clear();
	}

	/** Writes the last rows, and frees the buffer. */
	void close() throws IOException {
		flush();
		this.buffer = new ByteBuilder(0);
	}

	/** Makes the file whole and durable. */
	void finish() throws IOException {
		if (this.settings.format() == FileFormat.JSON) {
			this.buffer.add("\n]\n");
		}
		close();
		if (Files.size(this.path) != this.flushed) {
			throw new IOException("an unfinished file was changed by somebody else");
		}
		if (this.settings.gzip()) {
			Path plain = this.path;
			this.path = plain.resolveSibling(name() + "z");
			try {
				Gzip.compress(plain, this.path);
			}
			finally {
				Files.deleteIfExists(plain);
			}
		}
		DiskSync.file(this.path);
	}

	void delete() throws IOException {
		Files.deleteIfExists(this.path);
	}

}
