package dev.sluice.file.internal;

import java.io.IOException;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;

/**
 * Makes files and names last through a loss of power.
 */
final class DiskSync {

	private DiskSync() {
	}

	static void file(Path file) throws IOException {
		try (FileChannel channel = FileChannel.open(file, StandardOpenOption.WRITE)) {
			channel.force(true);
		}
	}

	// Windows cannot open a folder, and has no need to.
	static void folder(Path folder) throws IOException {
		if (folder.getFileSystem().supportedFileAttributeViews().contains("posix")) {
			try (FileChannel channel = FileChannel.open(folder, StandardOpenOption.READ)) {
				channel.force(true);
			}
		}
	}

	static Path createFolders(Path folder) throws IOException {
		Path parent = folder.toAbsolutePath().getParent();
		if (parent != null && !Files.isDirectory(folder)) {
			createFolders(parent);
			Files.createDirectories(folder);
			folder(parent);
		}
		return folder;
	}

}
