package dev.sluice.file.internal;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;

import org.jspecify.annotations.Nullable;

import dev.sluice.flow.ConnectionLostException;
import dev.sluice.flow.SluiceException;
import dev.sluice.flow.spi.Checkpoint;
import dev.sluice.flow.spi.Partition;
import dev.sluice.flow.spi.Position;
import dev.sluice.flow.spi.PositionStore;
import dev.sluice.flow.spi.SessionClosingException;
import dev.sluice.flow.spi.Transaction;

/**
 * Commits files together with the source's positions. Rows go into hidden files. One
 * change of the {@link StateFolder} commits those and the positions, and only then do the
 * files get their names. After a crash in between, the next writer names them.
 */
final class ExportTransaction implements Transaction, PositionStore {

	private final ExportSettings settings;

	private final ExportFolder folder;

	private final boolean inConsumerGroup;

	private String owner = newOwner();

	private boolean claimed;

	private long transactions;

	private StagedFiles staged;

	private Map<Partition, Position> moved = Map.of();

	/** Once set, nothing more is written or committed. */
	private @Nullable SluiceException failure;

	private volatile boolean full;

	ExportTransaction(ExportSettings settings, @Nullable String group, boolean inConsumerGroup) {
		this.inConsumerGroup = inConsumerGroup;
		this.settings = settings;
		this.folder = new ExportFolder(settings.directory(), group);
		this.staged = new StagedFiles(settings, this.folder.staging, this.owner + "-0");
		try {
			this.folder.recover();
		}
		catch (IOException ex) {
			throw FileErrors.unwritable(settings.directory(), ex);
		}
	}

	private static String newOwner() {
		return UUID.randomUUID().toString().replace("-", "");
	}

	synchronized void add(EncodedRow row) {
		checkUsable();
		try {
			this.staged.add(row);
		}
		catch (IOException ex) {
			throw fail(ex);
		}
		if (this.staged.isFull()) {
			this.full = true;
		}
	}

	@Override
	public PositionStore positions() {
		return this;
	}

	@Override
	public long batchSize() {
		return this.settings.maxFileRows();
	}

	@Override
	public Duration maxAge() {
		return this.settings.rollInterval();
	}

	@Override
	public boolean isFull() {
		return this.full;
	}

	@Override
	public synchronized Map<Partition, Position> load(Set<Partition> partitions) {
		try {
			FolderState state = this.folder.claim(this.owner, partitions);
			this.claimed |= !partitions.isEmpty();
			return state.positionsOf(partitions);
		}
		catch (IOException ex) {
			throw fail(ex);
		}
	}

	@Override
	public synchronized void revise(Revision revision) {
		try {
			this.folder.state.revise(revision);
		}
		catch (IOException ex) {
			throw fail(ex);
		}
	}

	// Whoever takes over a partition fences its owner wholly. So this writer goes on
	// under a new name, with the partitions that it loads next.
	@Override
	public synchronized void revoke() {
		this.owner = newOwner();
		this.claimed = false;
		begin();
	}

	@Override
	public synchronized void store(Map<Partition, Position> positions) {
		this.moved = positions;
	}

	@Override
	public synchronized void prepare(Checkpoint checkpoint) {
		checkUsable();
		try {
			for (StagedFile file : this.staged.files()) {
				file.finish();
				DiskSync.createFolders(this.settings.directory().resolve(file.folder));
			}
			if (!this.staged.files().isEmpty()) {
				DiskSync.folder(this.folder.staging);
			}
		}
		catch (IOException ex) {
			throw fail(ex);
		}
	}

	@Override
	public synchronized void commit(Checkpoint checkpoint) {
		checkUsable();
		List<StagedFile> files = this.staged.files();
		if (files.isEmpty() && this.moved.isEmpty()) {
			return;
		}
		// From here on the files may be committed, so an abort must not delete them.
		begin();
		try {
			this.folder.publish(this.folder.state.update((state) -> committed(state, files)));
			this.moved = Map.of();
		}
		catch (IOException ex) {
			throw fail(ex);
		}
	}

	private FolderState committed(FolderState state, List<StagedFile> files) {
		checkOwnership(state);
		Map<String, String> names = this.folder.unpublished(state);
		for (int i = 0; i < files.size(); i++) {
			StagedFile file = files.get(i);
			if (!Files.exists(this.folder.staging.resolve(file.name())) && !state.files().containsKey(file.name())) {
				throw fail(new NoSuchFileException(file.name()));
			}
			names.putIfAbsent(file.name(), String.format(Locale.ROOT, "%s%s-%010d-%05d-%.8s%s", file.folder,
					this.settings.filePrefix(), state.sequence(), i, this.owner, this.settings.extension()));
		}
		return state.withPositions(this.moved, this.owner).withFiles(names);
	}

	private void checkOwnership(FolderState state) {
		Map<Partition, FolderState.PartitionState> all = state.byPartition();
		this.moved.keySet().forEach((partition) -> {
			FolderState.PartitionState current = all.get(partition);
			if (current == null) {
				throw fail(new NoSuchFileException(this.folder.state.path().toString()));
			}
			if (!current.owner().equals(this.owner)) {
				throw fenced();
			}
		});
	}

	private SluiceException fenced() {
		String message = "A newer run has taken over the positions in folder " + this.settings.directory()
				+ ". This run's unfinished files were dropped.";
		// A consumer group settles who goes on. Other runs would take turns for ever.
		return this.inConsumerGroup ? new ConnectionLostException(message, null)
				: new SluiceException(message + " Run one instance of this source at a time.");
	}

	private boolean hasLostItsPartitions() {
		try {
			Set<String> owners = this.folder.state.read().owners();
			return this.claimed && !owners.isEmpty() && !owners.contains(this.owner);
		}
		catch (IOException ex) {
			return false;
		}
	}

	private void begin() {
		this.transactions++;
		this.staged = new StagedFiles(this.settings, this.folder.staging, this.owner + "-" + this.transactions);
		this.full = false;
	}

	@Override
	public synchronized void abort() {
		this.failure = Objects.requireNonNullElseGet(this.failure, SessionClosingException::new);
		try {
			for (StagedFile file : this.staged.files()) {
				file.delete();
			}
		}
		catch (IOException ex) {
			throw FileErrors.unwritable(this.settings.directory(), ex);
		}
	}

	private void checkUsable() {
		if (this.failure != null) {
			throw this.failure;
		}
	}

	private SluiceException fail(IOException cause) {
		// A run that takes over deletes this one's staged files.
		this.failure = (cause instanceof NoSuchFileException && hasLostItsPartitions()) ? fenced()
				: FileErrors.unwritable(this.settings.directory(), cause);
		return this.failure;
	}

}
