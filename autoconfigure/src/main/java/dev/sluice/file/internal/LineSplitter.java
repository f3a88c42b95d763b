package dev.sluice.file.internal;

import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;

import dev.sluice.flow.Origin;
import dev.sluice.flow.SluiceException;

/**
 * Cuts a stream of bytes into numbered lines. A line ends with LF, CRLF or CR.
 */
final class LineSplitter {

	private static final int MAX_LINE = 16 << 20;

	private final InputStream input;

	private final String name;

	/** No line is begun at or after this byte. One that was begun is read to its end. */
	private final long end;

	private byte[] buffer = new byte[1 << 18];

	private int length;

	/** The place in the stream of the buffer's first byte. */
	private long offset;

	private long line = 1;

	private boolean afterCarriageReturn;

	private boolean ended;

	LineSplitter(InputStream input, String name, long end) {
		this.input = input;
		this.name = name;
		this.end = end;
	}

	/** Reads on, and passes each line that is now whole, without its ending. */
	void read(LineConsumer lines) throws IOException {
		int scanned = this.length;
		boolean exhausted = !fill();
		byte[] bytes = this.buffer;
		int start = 0;
		for (int i = scanned, filled = this.length; i < filled; i++) {
			byte next = bytes[i];
			if (next <= '\r' && (next == '\n' || next == '\r')) {
				boolean endsCrLf = next == '\n' && i == start && this.afterCarriageReturn;
				if (!endsCrLf && this.offset + start < this.end) {
					lines.accept(this.line++, bytes, start, i);
				}
				this.afterCarriageReturn = next == '\r';
				start = i + 1;
			}
		}
		this.ended = exhausted || this.offset + start >= this.end;
		if (exhausted && start < this.length && this.offset + start < this.end) {
			lines.accept(this.line++, bytes, start, this.length);
		}
		this.length -= start;
		this.offset += start;
		System.arraycopy(bytes, start, bytes, 0, this.length);
	}

	private boolean fill() throws IOException {
		if (this.length > MAX_LINE) {
			throw new SluiceException("The line at " + Origin.ofLine(this.name, this.line)
					+ " is longer than the limit of 16 MiB. JSON Lines has one value on each line.");
		}
		if (this.length == this.buffer.length) {
			this.buffer = Arrays.copyOf(this.buffer, Math.min(2 * this.length, MAX_LINE + 1));
		}
		int read = this.input.read(this.buffer, this.length, this.buffer.length - this.length);
		this.length += Math.max(read, 0);
		return read >= 0;
	}

	long nextLine() {
		return this.line;
	}

	boolean hasEnded() {
		return this.ended;
	}

	interface LineConsumer {

		void accept(long number, byte[] bytes, int from, int to);

	}

}
