package dev.sluice.file.internal;

import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.zip.CRC32;
import java.util.zip.Deflater;

/**
 * Compresses a file on all cores. Its blocks are deflated apart and joined into one gzip
 * member, because some readers stop after the first member.
 */
final class Gzip {

	private static final byte[] HEADER = { 0x1F, (byte) 0x8B, Deflater.DEFLATED, 0, 0, 0, 0, 0, 0, (byte) 0xFF };

	/** An empty deflate block that is marked as the last. */
	private static final byte[] LAST_BLOCK = { 3, 0 };

	/** Takes about half the time of the default, for a few percent more bytes. */
	private static final int LEVEL = 4;

	private static final int BLOCK = 1 << 18;

	private static final int BLOCKS_AT_ONCE = 16;

	private Gzip() {
	}

	static void compress(Path plain, Path target) throws IOException {
		CRC32 checksum = new CRC32();
		try (InputStream input = Files.newInputStream(plain); OutputStream output = Files.newOutputStream(target)) {
			long size = Files.size(plain);
			output.write(HEADER);
			for (List<byte[]> blocks = read(input); !blocks.isEmpty(); blocks = read(input)) {
				blocks.forEach(checksum::update);
				for (ByteBuilder deflated : blocks.parallelStream().map(Gzip::deflate).toList()) {
					deflated.writeTo(output);
				}
			}
			output.write(LAST_BLOCK);
			output.write(ByteBuffer.allocate(2 * Integer.BYTES)
				.order(ByteOrder.LITTLE_ENDIAN)
				.putInt((int) checksum.getValue())
				.putInt((int) size)
				.array());
		}
	}

	private static List<byte[]> read(InputStream input) throws IOException {
		List<byte[]> blocks = new ArrayList<>();
		while (blocks.size() < BLOCKS_AT_ONCE) {
			byte[] block = input.readNBytes(BLOCK);
			if (block.length == 0) {
				break;
			}
			blocks.add(block);
		}
		return blocks;
	}

	// A sync flush ends on a whole byte, so the next block's bytes can follow.
	private static ByteBuilder deflate(byte[] block) {
		Deflater deflater = new Deflater(LEVEL, true);
		try {
			deflater.setInput(block);
			ByteBuilder deflated = new ByteBuilder(block.length / 4);
			byte[] buffer = new byte[1 << 14];
			for (int length = buffer.length; length == buffer.length;) {
				length = deflater.deflate(buffer, 0, buffer.length, Deflater.SYNC_FLUSH);
				deflated.add(buffer, 0, length);
			}
			return deflated;
		}
		finally {
			deflater.end();
		}
	}

}
