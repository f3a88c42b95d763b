package dev.sluice.file.internal;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Objects;

import org.jspecify.annotations.Nullable;

/**
 * Which files a source reads, and what it does with them afterwards. The components are
 * the options of {@code FileSource.Builder}.
 *
 * @param watches whether a stream waits for more files
 */
public record InputSettings(Path path, @Nullable String glob, @Nullable String groupId,
		@Nullable Path positionDirectory, Duration positionRetention, Duration settleTime, boolean watches,
		boolean deletes, @Nullable Path moveTo) {

	/** Says whether the input is anything but a pipe, which gives its bytes only once. */
	public boolean canBeReadAgain() {
		return Files.isRegularFile(this.path) || Files.isDirectory(this.path) || Files.notExists(this.path);
	}

	boolean removesInput() {
		return this.deletes || this.moveTo != null;
	}

	/** Gives the folder that is read, or that holds the one file. */
	Path folder() {
		return Files.isDirectory(this.path) ? this.path
				: Objects.requireNonNull(this.path.toAbsolutePath().getParent());
	}

}
