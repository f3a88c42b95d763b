package dev.sluice.file.internal;

import java.nio.file.Files;
import java.nio.file.InvalidPathException;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;

import org.jspecify.annotations.Nullable;

import dev.sluice.flow.spi.Partition;
import dev.sluice.flow.spi.Position;
import dev.sluice.flow.spi.PositionStore;

/**
 * Deletes the positions of files that have been gone for the retention time. Until then a
 * position holds the time at which its file was first missed, so a file that is sent
 * again, or whose share was not mounted for a while, is not read twice.
 *
 * @param folder the source's folder
 * @param listed the names of the files that the source finds there now
 * @param retention how long a position outlives its file
 * @param now when they were listed
 */
record PositionExpiry(Path folder, Set<String> listed, Duration retention,
		Instant now) implements PositionStore.Revision {

	private static final String MISSING_SINCE = "missingSince";

	@Override
	public @Nullable Position apply(Partition partition, Position stored) {
		// Sources of other folders may have been given the same group id.
		if (!FilePosition.isIn(this.folder, stored)) {
			return stored;
		}
		Map<String, String> fields = new HashMap<>(stored.fields());
		if (isMissing(partition.name())) {
			Instant since = Instant.parse(fields.computeIfAbsent(MISSING_SINCE, (name) -> this.now.toString()));
			if (Duration.between(since, this.now).compareTo(this.retention) >= 0) {
				return null;
			}
		}
		else {
			fields.remove(MISSING_SINCE);
		}
		return new Position(stored.kind(), stored.version(), fields);
	}

	// The listing lacks the files of other globs, and a name that the JVM cannot decode
	// does not lead back to its file.
	private boolean isMissing(String name) {
		try {
			return !this.listed.contains(name) && Files.notExists(this.folder.resolve(name));
		}
		catch (InvalidPathException ex) {
			return true;
		}
	}

}
