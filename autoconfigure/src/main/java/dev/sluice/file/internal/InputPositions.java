package dev.sluice.file.internal;

import java.io.IOException;
import java.nio.file.Path;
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

	private final ReadContext context;

	private final @Nullable StateFolder own;

	private Map<Partition, Position> saved = Map.of();

	private boolean saves;

	InputPositions(InputSettings input, ReadContext context) {
		String group = input.groupId();
		Path directory = Objects.requireNonNullElseGet(input.positionDirectory(),
				() -> input.folder().resolve(StateFolder.HIDDEN));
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
