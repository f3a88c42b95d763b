package dev.sluice.file.internal;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.util.zip.GZIPInputStream;
import java.util.zip.ZipException;

import dev.sluice.flow.SluiceException;

/**
 * The content of a gzipped file. Unlike its superclass, it does not expand without a
 * limit, and does not end in silence at a later member whose header is damaged.
 */
final class ExpandedBytes extends GZIPInputStream {

	private static final long FREE_EXPANSION = 64L << 20;

	private static final int TRAILER = 8;

	private final CompressedBytes compressed;

	private final int maxRatio;

	private long count;

	/** How many compressed bytes had been read when the inflater last got some. */
	private long filledUpTo;

	private boolean ended;

	private ExpandedBytes(CompressedBytes compressed, int maxRatio) throws IOException {
		super(compressed, 1 << 14);
		this.compressed = compressed;
		this.maxRatio = maxRatio;
	}

	static ExpandedBytes of(InputStream input, InputFile file, int maxRatio) throws IOException {
		return new ExpandedBytes(new CompressedBytes(input, file), maxRatio);
	}

	@Override
	protected void fill() throws IOException {
		super.fill();
		this.filledUpTo = this.compressed.count;
	}

	@Override
	public int read(byte[] bytes, int offset, int length) throws IOException {
		int read = super.read(bytes, offset, length);
		this.count += Math.max(read, 0);
		if (this.count > FREE_EXPANSION && this.count / this.maxRatio > this.compressed.count) {
			throw new SluiceException(
					"File " + FileErrors.printable(this.compressed.file.path()) + " expands to more than "
							+ this.maxRatio + " times its size. If you trust it, raise maxGzipRatio.");
		}
		if (read < 0 && !this.ended) {
			this.compressed.transferTo(OutputStream.nullOutputStream());
			if (this.compressed.endOfData > this.filledUpTo - this.inf.getRemaining() + TRAILER) {
				throw new ZipException("Data follows the last whole member");
			}
			this.ended = true;
		}
		return read;
	}

	/** Counts the file's bytes, and ends at the size that it was listed with. */
	private static final class CompressedBytes extends InputStream {

		private final InputStream input;

		private final InputFile file;

		private long count;

		/** The place after the last byte that is not zero. Zeros may pad a file. */
		private long endOfData;

		CompressedBytes(InputStream input, InputFile file) {
			this.input = input;
			this.file = file;
		}

		@Override
		public int read() throws IOException {
			byte[] one = new byte[1];
			return (read(one, 0, 1) > 0) ? one[0] & 0xFF : -1;
		}

		@Override
		public int read(byte[] bytes, int offset, int length) throws IOException {
			long left = this.file.size() - this.count;
			int read = (left > 0) ? this.input.read(bytes, offset, (int) Math.min(length, left)) : -1;
			int data = read;
			while (data > 0 && bytes[offset + data - 1] == 0) {
				data--;
			}
			this.endOfData = (data > 0) ? this.count + data : this.endOfData;
			this.count += Math.max(read, 0);
			return read;
		}

		// GZIPInputStream looks for another member only if this is not zero.
		@Override
		public int available() {
			return 1;
		}

		@Override
		public void close() throws IOException {
			this.input.close();
		}

	}

}
