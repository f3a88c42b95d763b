package dev.sluice.file.internal;

import java.io.IOException;
import java.nio.file.DirectoryStream;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.UUID;
import java.util.function.UnaryOperator;

import dev.sluice.flow.SluiceException;
import dev.sluice.flow.spi.PositionStore;
import dev.sluice.serde.JsonException;
import dev.sluice.serde.JsonMapping;

/**
 * Keeps a {@link FolderState} that several processes change, without locks.
 * <p>
 * Each state is a file {@code state-<id>.json}, and the one empty file {@code head-<id>}
 * names the current one. A change writes a new state and then renames the head. No id is
 * used twice, so that rename fails if anybody else has made a change in between.
 *
 * @param path the folder
 */
record StateFolder(Path path) {

	/** Holds Sluice's own files inside a folder of the user's. */
	static final String HIDDEN = ".sluice";

	private static final String HEAD = "head-";

	/** A listing can miss the head, or show an old one, while it is being renamed. */
	private static final int LOOKS = 200;

	/** Gives the current state, and creates nothing. */
	FolderState read() throws IOException {
		return Files.exists(this.path) ? current().state() : FolderState.EMPTY;
	}

	/**
	 * Changes the state, atomically and durably.
	 * @param change is called again if somebody else was quicker
	 * @return the new state
	 */
	FolderState update(UnaryOperator<FolderState> change) throws IOException {
		while (true) {
			if (!Files.exists(this.path)) {
				create();
			}
			Head head = current();
			FolderState next = change.apply(head.state().next());
			String id = write(this.path, next);
			if (moveHead(head.id(), id)) {
				DiskSync.folder(this.path);
				deleteStatesBefore(next.sequence());
				return next;
			}
			Files.deleteIfExists(stateFile(this.path, id));
		}
	}

	/** Changes or deletes positions, and writes nothing if all stay as they are. */
	void revise(PositionStore.Revision revision) throws IOException {
		FolderState state = read();
		if (!state.revised(revision).equals(state)) {
			update((current) -> current.revised(revision));
		}
	}

	private boolean moveHead(String from, String to) throws IOException {
		try {
			Files.move(this.path.resolve(HEAD + from), this.path.resolve(HEAD + to), StandardCopyOption.ATOMIC_MOVE);
			return true;
		}
		catch (NoSuchFileException ex) {
			// NFS also says so when it has repeated a rename that succeeded.
			return Files.exists(this.path.resolve(HEAD + to));
		}
	}

	// A rename cannot replace a folder that has files, so only one creator succeeds.
	private void create() throws IOException {
		Path parent = DiskSync.createFolders(Objects.requireNonNull(this.path.toAbsolutePath().getParent()));
		Path draft = Files.createDirectory(parent.resolve("new-" + UUID.randomUUID()));
		try {
			Files.createFile(draft.resolve(HEAD + write(draft, FolderState.EMPTY)));
			DiskSync.folder(draft);
			Files.move(draft, this.path, StandardCopyOption.ATOMIC_MOVE);
		}
		catch (IOException ex) {
			for (String name : names(draft, "*")) {
				Files.delete(draft.resolve(name));
			}
			Files.delete(draft);
			if (!Files.exists(this.path)) {
				throw ex;
			}
		}
		DiskSync.folder(parent);
	}

	private Head current() throws IOException {
		for (int i = 0; i < LOOKS; i++) {
			List<String> heads = names(this.path, HEAD + "*");
			try {
				if (heads.size() == 1) {
					String id = heads.get(0).substring(HEAD.length());
					return new Head(id, parse(stateFile(this.path, id)));
				}
			}
			catch (NoSuchFileException ex) {
				// The head has moved on since the listing.
			}
		}
		throw damaged("it must have one head file, and the state file that this names");
	}

	private FolderState parse(Path file) throws IOException {
		byte[] json = Files.readAllBytes(file);
		try {
			Versioned header = JsonMapping.standard().codec(Versioned.class).read(json);
			if (header == null || header.version() < 1) {
				throw damaged("its state has no version");
			}
			if (header.version() > FolderState.VERSION) {
				throw new SluiceException("The positions in " + this.path + " have version " + header.version()
						+ ", which only a later release of Sluice can read.");
			}
			return Objects.requireNonNull(JsonMapping.standard().codec(FolderState.class).read(json));
		}
		catch (JsonException ex) {
			throw damaged("its state cannot be read");
		}
	}

	private SluiceException damaged(String why) {
		return new SluiceException("The positions in " + this.path + " are damaged: " + why
				+ ". Restore that folder from a backup, or delete it to go on without them.");
	}

	private static String write(Path folder, FolderState state) throws IOException {
		String id = idPrefix(state.sequence()) + UUID.randomUUID();
		Path file = stateFile(folder, id);
		try {
			Files.write(file, JsonMapping.standard().codec(FolderState.class).write(state));
			DiskSync.file(file);
			DiskSync.folder(folder);
			return id;
		}
		catch (NoSuchFileException ex) {
			// A quicker writer has deleted it as outdated, and the head has moved on.
			return id;
		}
		catch (IOException ex) {
			Files.deleteIfExists(file);
			throw ex;
		}
	}

	private void deleteStatesBefore(long sequence) throws IOException {
		for (String name : names(this.path, "state-*")) {
			if (name.compareTo("state-" + idPrefix(sequence)) < 0) {
				Files.deleteIfExists(this.path.resolve(name));
			}
		}
	}

	private static String idPrefix(long sequence) {
		return String.format(Locale.ROOT, "%012d-", sequence);
	}

	private static Path stateFile(Path folder, String id) {
		return folder.resolve("state-" + id + ".json");
	}

	static List<String> names(Path folder, String glob) throws IOException {
		List<String> names = new ArrayList<>();
		try (DirectoryStream<Path> files = Files.newDirectoryStream(folder, glob)) {
			files.forEach((file) -> names.add(String.valueOf(file.getFileName())));
		}
		return names;
	}

	private record Head(String id, FolderState state) {
	}

	record Versioned(int version) {
	}

}
