package dev.sluice.file.internal;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

import org.jspecify.annotations.Nullable;

import dev.sluice.flow.Message;
import dev.sluice.flow.Origin;
import dev.sluice.flow.SluiceException;
import dev.sluice.flow.spi.Batch;
import dev.sluice.flow.spi.Partition;
import dev.sluice.flow.spi.Position;
import dev.sluice.flow.spi.ReadContext;
import dev.sluice.flow.spi.Reader;
import dev.sluice.serde.JsonFormat;

/**
 * Reads a file's lines as records.
 *
 * @param <T> the type of the rows
 */
final class JsonLinesReader<T> implements Reader<byte[], T> {

	private static final String KIND = "json-lines";

	private static final byte[] BYTE_ORDER_MARK = { (byte) 0xEF, (byte) 0xBB, (byte) 0xBF };

	private final String name;

	private final Partition partition;

	private final JsonFormat<T> format;

	private final ReadContext context;

	private final InputStream input;

	private final LineSplitter splitter;

	/** The first line that this run has not committed, or 0 before the first poll. */
	private long firstLine;

	JsonLinesReader(Path file, JsonFormat<T> format, ReadContext context) {
		this.name = file.toString();
		this.partition = new Partition(this.name, 0);
		this.format = format;
		this.context = context;
		try {
			long end = fixEnd(file);
			this.input = Files.newInputStream(file);
			this.splitter = new LineSplitter(this.input, this.name, end);
		}
		catch (IOException ex) {
			throw unreadable(ex);
		}
	}

	/**
	 * Gives the size that the file had when the run started, which may be appending to
	 * it.
	 */
	private long fixEnd(Path file) throws IOException {
		BasicFileAttributes now = Files.readAttributes(file, BasicFileAttributes.class);
		if (now.isDirectory()) {
			throw new SluiceException("Cannot read " + this.name + ": it is a folder. Name one file in it.");
		}
		BasicFileAttributes first = this.context.runState(JsonLinesReader.class, () -> now);
		if (!Objects.equals(first.fileKey(), now.fileKey()) || now.size() < first.size()) {
			throw new SluiceException("File " + this.name + " was replaced or cut short during the run.");
		}
		return first.isRegularFile() ? first.size() : Long.MAX_VALUE;
	}

	@Override
	public List<Batch<byte[]>> poll() {
		if (this.firstLine == 0) {
			Position restored = this.context.restore(Set.of(this.partition)).get(this.partition);
			this.firstLine = (restored != null) ? Long.parseLong(restored.field("line")) : 1;
		}
		List<Message<byte[]>> lines = new ArrayList<>();
		try {
			this.splitter.read((number, bytes, from, to) -> add(lines, number, bytes, from, to));
		}
		catch (IOException ex) {
			throw unreadable(ex);
		}
		return List.of(new Batch<>(this.partition, lines, Math.max(this.firstLine, this.splitter.nextLine())));
	}

	private void add(List<Message<byte[]>> lines, long number, byte[] bytes, int from, int to) {
		// Files that were joined have a mark at the start of each part.
		int start = Arrays.equals(bytes, from, Math.min(to, from + 3), BYTE_ORDER_MARK, 0, 3) ? from + 3 : from;
		int text = start;
		while (text < to && (bytes[text] == ' ' || bytes[text] == '\t')) {
			text++;
		}
		if (text == to || number < this.firstLine) {
			return;
		}
		Origin origin = Origin.ofLine(this.name, number);
		byte[] line = Arrays.copyOfRange(bytes, start, to);
		if (number == 1 || bytes[text] != '{') {
			OtherFormats.refuse(origin, line, number == 1);
		}
		lines.add(new Message<>(origin, Message.NO_TIMESTAMP, null, line, List.of()));
	}

	private SluiceException unreadable(IOException ex) {
		return new SluiceException("Cannot read file " + this.name + ": "
				+ ((ex instanceof NoSuchFileException) ? "it does not exist" : ex), ex);
	}

	@Override
	public State state() {
		return this.splitter.hasEnded() ? State.ENDED : State.READING;
	}

	@Override
	public Position positionAt(Partition unused, long offset) {
		return new Position(KIND, 1, Map.of("line", String.valueOf(offset)));
	}

	@Override
	public long sizeOf(Message<byte[]> record) {
		return record.value().length;
	}

	@Override
	public @Nullable Message<T> decode(Message<byte[]> record) {
		T row = this.format.read(record.value());
		return (row != null) ? record.withValue(row) : null;
	}

	@Override
	public boolean concurrent() {
		return true;
	}

	@Override
	public byte[] bytesOf(byte[] value) {
		return value;
	}

	@Override
	public void close() {
		try {
			this.input.close();
		}
		catch (IOException ex) {
			throw unreadable(ex);
		}
	}

}
