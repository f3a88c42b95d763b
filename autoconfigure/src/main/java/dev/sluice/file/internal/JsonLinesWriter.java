package dev.sluice.file.internal;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.nio.file.attribute.BasicFileAttributes;
import java.time.Duration;
import java.util.List;
import java.util.Objects;

import org.jspecify.annotations.Nullable;

import dev.sluice.flow.OutageException;
import dev.sluice.flow.SluiceException;
import dev.sluice.flow.spi.BatchingWriter;
import dev.sluice.flow.spi.Pending;
import dev.sluice.flow.spi.WriteContext;
import dev.sluice.serde.JsonMapping;

/**
 * Appends lines to a file, and forces each batch to the disk before it acknowledges it.
 *
 * @param <T> the type of the rows
 */
final class JsonLinesWriter<T> extends BatchingWriter<T, byte[]> {

	private static final byte NEWLINE = '\n';

	private final Path file;

	private final JsonRows json;

	private volatile OpenFile open;

	JsonLinesWriter(Path file, JsonMapping mapping, WriteContext context) {
		super(context, 10_000, Duration.ofMillis(50));
		this.file = file;
		this.json = new JsonRows(mapping, Object.class);
		try {
			this.open = new OpenFile(file);
		}
		catch (IOException ex) {
			throw new SluiceException("Cannot write file " + file + ": " + ex, ex);
		}
	}

	@Override
	protected byte[] encodeRow(T row) {
		return this.json.toLine(row);
	}

	@Override
	protected void write(List<Pending<byte[]>> batch) {
		try {
			// A file that was deleted or rotated away would take the rows with it.
			do {
				if (!this.open.isAt(this.file)) {
					this.open.channel.close();
					this.open = new OpenFile(this.file);
				}
				this.open.append(batch);
			}
			while (!this.open.isAt(this.file));
		}
		catch (IOException ex) {
			throw new OutageException("Cannot write file " + this.file + ": " + ex, ex);
		}
		batch.forEach(Pending::written);
	}

	@Override
	public void close() {
		super.close();
		try {
			this.open.channel.close();
		}
		catch (IOException ex) {
			throw new SluiceException("Cannot close file " + this.file + ": " + ex, ex);
		}
	}

	private static final class OpenFile {

		private final FileChannel channel;

		private final @Nullable Object identity;

		private boolean midLine;

		OpenFile(Path file) throws IOException {
			Files.createDirectories(file.toAbsolutePath().getParent());
			this.midLine = Files.isRegularFile(file) && endsMidLine(file);
			this.channel = FileChannel.open(file, StandardOpenOption.CREATE, StandardOpenOption.APPEND);
			this.identity = identityOf(file);
		}

		// A line that a crash cut off must not swallow the next one.
		private static boolean endsMidLine(Path file) throws IOException {
			try (SeekableByteChannel content = Files.newByteChannel(file)) {
				ByteBuffer last = ByteBuffer.allocate(1);
				return content.size() > 0 && content.position(content.size() - 1).read(last) == 1
						&& last.get(0) != NEWLINE;
			}
		}

		private static @Nullable Object identityOf(Path file) throws IOException {
			try {
				// A file system that has no file keys does not let an open file be
				// deleted.
				return Objects.requireNonNullElse(Files.readAttributes(file, BasicFileAttributes.class).fileKey(),
						file);
			}
			catch (NoSuchFileException ex) {
				return null;
			}
		}

		boolean isAt(Path file) throws IOException {
			return this.identity != null && this.identity.equals(identityOf(file));
		}

		void append(List<Pending<byte[]>> batch) throws IOException {
			ByteBuffer lines = ByteBuffer.allocate(1 + batch.stream().mapToInt((line) -> line.row().length + 1).sum());
			if (this.midLine) {
				lines.put(NEWLINE);
				this.midLine = false;
			}
			batch.forEach((line) -> lines.put(line.row()).put(NEWLINE));
			lines.flip();
			while (lines.hasRemaining()) {
				this.channel.write(lines);
			}
			this.channel.force(false);
		}

	}

}
