package dev.sluice.flow.internal;

import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.FileChannel;
import java.nio.channels.SeekableByteChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.List;

import com.fasterxml.jackson.databind.JsonNode;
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
public final class JsonLinesWriter<T> extends BatchingWriter<T, byte[]> {

	private static final byte NEWLINE = '\n';

	private final Path file;

	private final JsonMapping mapping;

	private final FileChannel channel;

	private boolean midLine;

	public JsonLinesWriter(Path file, JsonMapping mapping, WriteContext context) {
		super(context, 10_000, Duration.ofMillis(50));
		this.file = file;
		this.mapping = mapping;
		try {
			Files.createDirectories(file.toAbsolutePath().getParent());
			this.midLine = Files.isRegularFile(file) && endsMidLine(file);
			this.channel = FileChannel.open(file, StandardOpenOption.CREATE, StandardOpenOption.APPEND);
		}
		catch (IOException ex) {
			throw unwritable(ex);
		}
	}

	// A line that a crash cut off must not swallow the next one.
	private static boolean endsMidLine(Path file) throws IOException {
		try (SeekableByteChannel content = Files.newByteChannel(file)) {
			ByteBuffer last = ByteBuffer.allocate(1);
			return content.size() > 0 && content.position(content.size() - 1).read(last) == 1 && last.get(0) != NEWLINE;
		}
	}

	@Override
	protected byte[] encode(T row) {
		// Other classes may be the JDK's own, which only a writer for any object can
		// take.
		Class<?> type = (row instanceof Record || row instanceof JsonNode) ? row.getClass() : Object.class;
		return this.mapping.<T>codecFor(type).write(row);
	}

	@Override
	public boolean concurrent() {
		return true;
	}

	@Override
	protected void write(List<Pending<byte[]>> batch) {
		ByteBuffer lines = ByteBuffer.allocate(1 + batch.stream().mapToInt((line) -> line.row().length + 1).sum());
		if (this.midLine) {
			lines.put(NEWLINE);
			this.midLine = false;
		}
		batch.forEach((line) -> lines.put(line.row()).put(NEWLINE));
		lines.flip();
		try {
			while (lines.hasRemaining()) {
				this.channel.write(lines);
			}
			this.channel.force(false);
		}
		catch (IOException ex) {
			throw unwritable(ex);
		}
		batch.forEach(Pending::written);
	}

	private SluiceException unwritable(IOException ex) {
		return new SluiceException("Cannot write file " + this.file + ": " + ex, ex);
	}

	@Override
	public void close() {
		super.close();
		try {
			this.channel.close();
		}
		catch (IOException ex) {
			throw unwritable(ex);
		}
	}

}
