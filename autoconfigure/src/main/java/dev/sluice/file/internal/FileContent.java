package dev.sluice.file.internal;

import java.io.BufferedInputStream;
import java.io.FilterInputStream;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;

import dev.sluice.flow.Origin;
import dev.sluice.flow.SluiceException;

/**
 * Opens a file's bytes: up to the size that it was listed with, and unzipped.
 */
final class FileContent {

	/** The most bytes of a JSON record. {@link CsvSplitter} has the limit for CSV. */
	static final int MAX_RECORD = 16 << 20;

	private static final int HEAD = 512;

	private FileContent() {
	}

	/** Gives a stream that supports {@link #head}, and that the caller closes. */
	static BufferedInputStream open(InputFile file, int maxGzipRatio) throws IOException {
		ListedBytes listed = new ListedBytes(file);
		try {
			BufferedInputStream input = new BufferedInputStream(listed, HEAD);
			if (!isGzip(head(input))) {
				return input;
			}
			return new BufferedInputStream(ExpandedBytes.of(input, file, maxGzipRatio), HEAD);
		}
		catch (IOException | RuntimeException ex) {
			listed.close();
			throw ex;
		}
	}

	/** Gives the first bytes, one in each character, and leaves them to be read. */
	static String head(BufferedInputStream input) throws IOException {
		byte[] bytes = new byte[HEAD - 1];
		input.mark(HEAD);
		int length = Math.max(0, input.read(bytes));
		input.reset();
		return new String(bytes, 0, length, StandardCharsets.ISO_8859_1);
	}

	private static boolean isGzip(String head) {
		return head.startsWith("\u001F\u008B");
	}

	/** Says whether a plain file has a line that goes across this offset. */
	static boolean continuesALine(InputFile file, long offset) throws IOException {
		try (BufferedInputStream input = new BufferedInputStream(Files.newInputStream(file.path()))) {
			if (isGzip(head(input))) {
				return false;
			}
			input.skipNBytes(offset - 1);
			int before = input.read();
			return !isLineEnd(before) && !isLineEnd(input.read());
		}
	}

	private static boolean isLineEnd(int next) {
		return next == '\n' || next == '\r' || next < 0;
	}

	static SluiceException tooLong(Origin record, String hint) {
		return new SluiceException("The record at " + record + " is longer than the limit of 16 MiB. " + hint);
	}

	/**
	 * Ends at the listed size or, if the file has grown, at the end of the line there.
	 */
	private static final class ListedBytes extends FilterInputStream {

		private final InputFile file;

		private long count;

		private int last = '\n';

		ListedBytes(InputFile file) throws IOException {
			super(Files.newInputStream(file.path()));
			this.file = file;
		}

		@Override
		public int read(byte[] bytes, int offset, int length) throws IOException {
			long left = this.file.size() - this.count;
			if (left <= 0 && isLineEnd(this.last)) {
				return -1;
			}
			int read = this.in.read(bytes, offset, (int) Math.min(length, Math.max(left, 1)));
			if (read < 0 && left > 0 && !this.file.isPipe()) {
				throw FileErrors.changed(this.file);
			}
			this.count += Math.max(read, 0);
			this.last = (read > 0) ? bytes[offset + read - 1] & 0xFF : (read < 0) ? -1 : this.last;
			return read;
		}

		// The file's own stream would seek, which fails on a pipe.
		@Override
		public int available() {
			return 0;
		}

	}

}
