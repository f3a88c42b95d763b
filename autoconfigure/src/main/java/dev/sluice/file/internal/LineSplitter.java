package dev.sluice.file.internal;

import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;

import dev.sluice.flow.Origin;

/**
 * Cuts a stream of bytes into numbered lines. A line ends with LF, CRLF or CR.
 */
final class LineSplitter {

	private static final int PIECE = 1 << 18;

	private final InputStream input;

	private final String name;

	private byte[] buffer = new byte[1 << 13];

	private int length;

	private boolean filled;

	private long line = 1;

	private boolean afterCarriageReturn;

	LineSplitter(InputStream input, String name) {
		this.input = input;
		this.name = name;
	}

	/**
	 * Reads on, and passes each line that is now whole, without its ending.
	 * @return whether there may be more
	 */
	boolean read(LineConsumer lines) throws IOException {
		int scanned = this.length;
		boolean exhausted = !fill();
		byte[] bytes = this.buffer;
		int start = 0;
		for (int i = scanned, end = this.length; i < end; i++) {
			byte next = bytes[i];
			if (next <= '\r' && (next == '\n' || next == '\r')) {
				boolean endsCrLf = next == '\n' && i == start && this.afterCarriageReturn;
				if (!endsCrLf) {
					lines.accept(this.line++, bytes, start, i);
				}
				this.afterCarriageReturn = next == '\r';
				start = i + 1;
			}
		}
		if (exhausted && start < this.length) {
			lines.accept(this.line++, bytes, start, this.length);
		}
		this.length -= start;
		System.arraycopy(bytes, start, bytes, 0, this.length);
		return !exhausted;
	}

	private boolean fill() throws IOException {
		if (this.length > FileContent.MAX_RECORD) {
			throw FileContent.tooLong(Origin.ofLine(this.name, this.line), "JSON Lines has one value on each line.");
		}
		// The buffer starts small, as a folder may have thousands of small files.
		if (this.length == this.buffer.length || (this.filled && this.buffer.length < PIECE)) {
			this.buffer = Arrays.copyOf(this.buffer, Math.min(2 * this.buffer.length, FileContent.MAX_RECORD + 1));
		}
		int read = this.input.read(this.buffer, this.length, this.buffer.length - this.length);
		this.length += Math.max(read, 0);
		this.filled = this.length == this.buffer.length;
		return read >= 0;
	}

	long nextLine() {
		return this.line;
	}

	interface LineConsumer {

		void accept(long number, byte[] bytes, int from, int to);

	}

}
