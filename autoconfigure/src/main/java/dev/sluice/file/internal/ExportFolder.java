package dev.sluice.file.internal;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;

import org.jspecify.annotations.Nullable;

import dev.sluice.flow.SluiceException;
import dev.sluice.flow.spi.Partition;

/**
 * One group's share of an export folder: its state, its staged files, and the naming of
 * those that are committed.
 */
final class ExportFolder {

	/** Far longer than the longest roll interval. */
	private static final Duration ABANDONED_AFTER = Duration.ofDays(7);

	final StateFolder state;

	final Path staging;

	private final Path directory;

	ExportFolder(Path directory, @Nullable String group) {
		Path own = directory.resolve(StateFolder.HIDDEN)
			.resolve((group != null) ? "write-" + SafeNames.ofGroup(group) : "write");
		this.directory = directory.toAbsolutePath().normalize();
		this.state = new StateFolder(own.resolve("state"));
		this.staging = own.resolve("staged");
	}

	/** Finishes what a crash has left undone, and deletes what it has left behind. */
	void recover() throws IOException {
		DiskSync.createFolders(this.staging);
		List<String> staged = StateFolder.names(this.staging, "*");
		publish(this.state.read());
		Instant limit = Instant.now().minus(ABANDONED_AFTER);
		for (String name : staged) {
			try {
				if (Files.getLastModifiedTime(this.staging.resolve(name)).toInstant().isBefore(limit)) {
					Files.delete(this.staging.resolve(name));
				}
			}
			catch (NoSuchFileException ex) {
				// Its writer has named or deleted it in the meantime.
			}
		}
	}

	/** Takes partitions over, and deletes what their former owners have not committed. */
	FolderState claim(String owner, Set<Partition> partitions) throws IOException {
		Set<String> fenced = new HashSet<>();
		FolderState claimed = this.state.update((old) -> {
			fenced.clear();
			fenced.addAll(old.owners());
			return old.claimedBy(owner, partitions);
		});
		fenced.removeAll(claimed.owners());
		publish(claimed);
		for (String name : StateFolder.names(this.staging, "*-*")) {
			if (fenced.contains(name.substring(0, name.indexOf('-')))) {
				Files.deleteIfExists(this.staging.resolve(name));
			}
		}
		return claimed;
	}

	/** Gives the committed files that are still staged. */
	Map<String, String> unpublished(FolderState committed) {
		Map<String, String> files = new HashMap<>(committed.files());
		files.keySet().removeIf((name) -> Files.notExists(this.staging.resolve(name)));
		return files;
	}

	/** Gives the committed files their names. Anybody may do so, at any time. */
	void publish(FolderState committed) throws IOException {
		Set<Path> folders = new HashSet<>();
		List<Map.Entry<String, String>> files = new ArrayList<>(unpublished(committed).entrySet());
		files.sort(Map.Entry.comparingByValue());
		for (Map.Entry<String, String> file : files) {
			Path source = this.staging.resolve(file.getKey());
			Path target = this.directory.resolve(file.getValue()).normalize();
			if (!target.startsWith(this.directory) || !source.normalize().startsWith(this.staging.normalize())) {
				throw new SluiceException("The state in " + this.state.path() + " names a file outside its folder.");
			}
			folders.add(DiskSync.createFolders(Objects.requireNonNull(target.getParent())));
			try {
				Files.move(source, target, StandardCopyOption.ATOMIC_MOVE);
			}
			catch (NoSuchFileException ex) {
				if (!Files.notExists(source)) {
					throw ex;
				}
			}
		}
		for (Path folder : folders) {
			DiskSync.folder(folder);
		}
	}

}
