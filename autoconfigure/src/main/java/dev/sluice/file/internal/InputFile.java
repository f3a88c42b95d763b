package dev.sluice.file.internal;

import java.io.IOException;
import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.BasicFileAttributes;
import java.time.Instant;
import java.util.HexFormat;
import java.util.zip.CRC32;
import java.util.zip.CRC32C;

import org.jspecify.annotations.Nullable;

import dev.sluice.flow.spi.Partition;

/**
 * A file as it was when it was listed.
 *
 * @param path where it is
 * @param name its path below the source's folder, which names its position
 * @param size its size, or {@link Long#MAX_VALUE} for a pipe
 * @param modified when it was last changed
 * @param key the file system's identity for it, such as an inode
 */
record InputFile(Path path, String name, long size, Instant modified, String key) {

	static InputFile of(Path path, String name, BasicFileAttributes attributes) {
		return new InputFile(path, name, attributes.isRegularFile() ? attributes.size() : Long.MAX_VALUE,
				attributes.lastModifiedTime().toInstant(), String.valueOf(attributes.fileKey()));
	}

	Partition partition() {
		return new Partition(this.name, 0);
	}

	boolean isPipe() {
		return this.size == Long.MAX_VALUE;
	}

	/** Gives a text that changes when the file is written to or replaced. */
	String stamp() {
		return this.modified + " " + this.key;
	}

	/** Looks at the file again, and gives {@code null} if it is gone. */
	@Nullable InputFile now() throws IOException {
		try {
			return of(this.path, this.name, Files.readAttributes(this.path, BasicFileAttributes.class));
		}
		catch (NoSuchFileException ex) {
			return null;
		}
	}

	boolean isUnchanged() throws IOException {
		return isPipe() || equals(now());
	}

	/** Gives the CRC-32C and the CRC-32 of the file's first bytes, as 16 hex digits. */
	String checksum(long length) throws IOException {
		CRC32C first = new CRC32C();
		CRC32 second = new CRC32();
		byte[] buffer = new byte[(int) Math.min(length, 1 << 16)];
		try (InputStream input = Files.newInputStream(this.path)) {
			for (long left = length, read = 1; left > 0 && read > 0; left -= read) {
				read = input.readNBytes(buffer, 0, (int) Math.min(left, buffer.length));
				first.update(buffer, 0, (int) read);
				second.update(buffer, 0, (int) read);
			}
		}
		return HexFormat.of().toHexDigits((first.getValue() << 32) | second.getValue());
	}

}
