package dev.sluice.flow.internal;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;

import dev.sluice.flow.Message;
import dev.sluice.flow.Origin;
import dev.sluice.flow.SluiceException;
import dev.sluice.flow.spi.Batch;
import dev.sluice.flow.spi.Partition;
import dev.sluice.flow.spi.Reader;
import dev.sluice.serde.JsonCodec;
import org.jspecify.annotations.Nullable;

/**
 * Cuts a file into lines, as bytes.
 *
 * @param <T> the type of the rows
 */
public final class JsonLinesReader<T> implements Reader<byte[], T> {

	private static final int MAX_LINE = 16 << 20;

	private final Partition partition;

	private final JsonCodec<T> codec;

	private final InputStream input;

	private byte[] buffer = new byte[1 << 18];

	private int length;

	private long line = 1;

	private boolean ended;

	public JsonLinesReader(Path file, JsonCodec<T> codec) {
		this.partition = new Partition(file.toString(), Origin.LINES);
		this.codec = codec;
		try {
			this.input = Files.newInputStream(file);
		}
		catch (IOException ex) {
			throw unreadable(ex);
		}
	}

	@Override
	public List<Batch<byte[]>> poll() {
		int scanned = this.length;
		fill();
		List<Message<byte[]>> lines = new ArrayList<>();
		byte[] bytes = this.buffer;
		int start = 0;
		for (int i = scanned, end = this.length; i < end; i++) {
			if (bytes[i] == '\n') {
				addLine(lines, start, i);
				start = i + 1;
			}
		}
		if (this.ended) {
			addLine(lines, start, this.length);
		}
		this.length -= start;
		System.arraycopy(bytes, start, bytes, 0, this.length);
		return List.of(new Batch<>(this.partition, lines, this.line));
	}

	private void fill() {
		if (this.length > MAX_LINE) {
			throw new SluiceException("The line at " + this.partition.at(this.line)
					+ " is longer than the limit of 16 MiB. JSON Lines has one value on each line.");
		}
		if (this.length == this.buffer.length) {
			this.buffer = Arrays.copyOf(this.buffer, Math.min(2 * this.length, MAX_LINE + 1));
		}
		try {
			int read = this.input.read(this.buffer, this.length, this.buffer.length - this.length);
			this.ended = read < 0;
			this.length += Math.max(read, 0);
		}
		catch (IOException ex) {
			throw unreadable(ex);
		}
	}

	private void addLine(List<Message<byte[]>> lines, int from, int to) {
		Origin origin = this.partition.at(this.line++);
		int start = startsWith(from, to, 0xEF, 0xBB, 0xBF) ? from + 3 : from;
		if (startsWith(from, to, 0xFF, 0xFE) || startsWith(from, to, 0xFE, 0xFF)) {
			throw new SluiceException("The text at " + origin + " is UTF-16. Save the file as UTF-8.");
		}
		int end = to;
		while (end > start && isSpace(this.buffer[end - 1])) {
			end--;
		}
		if (end > start) {
			lines.add(new Message<>(origin, Message.NO_TIMESTAMP, null, Arrays.copyOfRange(this.buffer, start, end),
					List.of()));
		}
	}

	private boolean startsWith(int from, int to, int... mark) {
		for (int i = 0; i < mark.length; i++) {
			if (from + i >= to || this.buffer[from + i] != (byte) mark[i]) {
				return false;
			}
		}
		return true;
	}

	private static boolean isSpace(byte character) {
		return character == '\r' || character == ' ' || character == '\t';
	}

	private SluiceException unreadable(IOException ex) {
		return new SluiceException("Cannot read file " + this.partition.topic() + ": "
				+ ((ex instanceof NoSuchFileException) ? "it does not exist" : ex), ex);
	}

	@Override
	public State state() {
		return this.ended ? State.ENDED : State.READING;
	}

	@Override
	public int sizeOf(Message<byte[]> record) {
		return record.value().length;
	}

	@Override
	public @Nullable Message<T> decode(Message<byte[]> record) {
		T row = this.codec.read(record.value());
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
