package dev.sluice.file.internal;

import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.function.UnaryOperator;
import java.util.stream.Collectors;

import org.jspecify.annotations.Nullable;

import dev.sluice.flow.OutageException;
import dev.sluice.flow.SluiceException;
import dev.sluice.flow.spi.Partition;
import dev.sluice.flow.spi.Position;
import dev.sluice.flow.spi.ReadContext;

/**
 * Gets the positions of files from the destination. If a source has a group id and no
 * destination stores positions, they are kept in a folder of the source's own.
 */
final class InputPositions {

	private static final Duration SHORTEST_PRUNING_INTERVAL = Duration.ofSeconds(1);

	private static final Duration LONGEST_PRUNING_INTERVAL = Duration.ofHours(1);

	/** The source's folder. */
	final Path folder;

	private final Duration retention;

	private final ReadContext context;

	private final @Nullable StateFolder own;

	private Map<Partition, Position> saved = Map.of();

	private boolean saves;

	private long nextPruning = System.nanoTime();

	InputPositions(InputSettings input, ReadContext context) {
		String group = input.groupId();
		this.folder = input.folder();
		this.retention = input.positionRetention();
		Path directory = Objects.requireNonNullElse(input.positionDirectory(), this.folder.resolve(StateFolder.HIDDEN));
		this.context = context;
		this.own = (group != null) ? new StateFolder(directory.resolve("read-" + SafeNames.ofGroup(group))) : null;
	}

	Map<Partition, FilePosition> restore(List<InputFile> files) {
		Set<Partition> partitions = files.stream().map(InputFile::partition).collect(Collectors.toSet());
		Map<Partition, Position> found = new HashMap<>();
		if (this.own != null) {
			this.saves = !this.context.storesPositions() && !this.context.isDryRun();
			try {
				// Writing now shows that the folder can be written before a row is read.
				FolderState state = this.saves ? this.own.update(UnaryOperator.identity()) : this.own.read();
				found.putAll(state.positionsOf(partitions));
			}
			catch (IOException ex) {
				throw new SluiceException(cannotKeep(this.own, ex) + " Write to a destination that stores positions, "
						+ "such as a topic with transactional(true), or set positionDirectory to a writable folder.",
						ex);
			}
		}
		found.putAll(this.context.restore(partitions));
		Map<Partition, FilePosition> positions = new HashMap<>();
		found.forEach((partition, position) -> positions.put(partition, FilePosition.of(position)));
		return positions;
	}

	/**
	 * Lets the positions of missing files expire: when a session starts, and then hourly.
	 */
	void pruneIfDue(FileLister lister) throws IOException {
		if (this.own == null || this.context.isDryRun() || System.nanoTime() - this.nextPruning < 0) {
			return;
		}
		Duration interval = Collections.min(List.of(this.retention, LONGEST_PRUNING_INTERVAL));
		this.nextPruning = System.nanoTime() + Math.max(interval.toNanos(), SHORTEST_PRUNING_INTERVAL.toNanos());
		PositionExpiry expiry = new PositionExpiry(this.folder,
				lister.list().stream().map(InputFile::name).collect(Collectors.toSet()), this.retention, Instant.now());
		if (this.context.storesPositions()) {
			this.context.revise(expiry);
			return;
		}
		try {
			this.saved = Map.of();
			this.own.revise(expiry);
		}
		catch (IOException ex) {
			throw new OutageException(cannotKeep(this.own, ex), ex);
		}
	}

	void save(Map<Partition, Position> positions) {
		if (this.own != null && this.saves && !this.saved.entrySet().containsAll(positions.entrySet())) {
			try {
				this.own.update((state) -> state.withPositions(positions, ""));
				this.saved = positions;
			}
			catch (IOException ex) {
				throw new OutageException(cannotKeep(this.own, ex), ex);
			}
		}
	}

	private static String cannotKeep(StateFolder folder, IOException failure) {
		return "Cannot keep the source's positions in " + folder.path() + ": " + FileErrors.reason(failure) + ".";
	}

}
