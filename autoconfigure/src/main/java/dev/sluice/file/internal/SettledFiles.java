package dev.sluice.file.internal;

import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

import dev.sluice.flow.spi.ReadContext;

/**
 * Finds the files that nobody is writing to any more. A run lists its files once, and
 * waits for the young ones. A stream lists the folder again and again.
 */
final class SettledFiles {

	private static final Logger logger = LoggerFactory.getLogger(SettledFiles.class);

	private static final long SCAN_INTERVAL = Duration.ofMillis(250).toNanos();

	/** Keeps a large folder from taking more than a tenth of a core. */
	private static final int PAUSE_FOR_EACH_SCAN = 10;

	private final FileLister lister;

	private final Duration settleTime;

	private final boolean watching;

	private final Set<InputFile> given = new HashSet<>();

	/**
	 * When each file was first seen as it is now. The file system's clock may be ahead.
	 */
	private final Map<InputFile, Long> firstSeen = new HashMap<>();

	private final List<InputFile> atStart;

	private long nextScan = System.nanoTime();

	private boolean ended;

	SettledFiles(InputSettings input, FileLister lister, ReadContext context) {
		this.lister = lister;
		this.settleTime = input.settleTime();
		List<InputFile> listed;
		try {
			listed = this.lister.list();
		}
		catch (IOException ex) {
			throw FileErrors.unreadable(input.path(), ex);
		}
		this.watching = input.watches() && !context.bounded() && listed.stream().noneMatch(InputFile::isPipe);
		this.atStart = this.watching ? List.of() : context.runState(SettledFiles.class, () -> listed);
	}

	/** Gives files that have not been given before, without waiting. */
	List<InputFile> next() throws IOException {
		if (this.watching) {
			return (System.nanoTime() - this.nextScan >= 0) ? scan() : List.of();
		}
		// Counting looks at every file, so that the young ones all start to wait now.
		if (this.ended || this.atStart.stream().filter((file) -> !isSettled(file)).count() > 0) {
			return List.of();
		}
		this.ended = true;
		List<InputFile> files = new ArrayList<>();
		for (InputFile file : this.atStart) {
			if (!this.firstSeen.containsKey(file) || file.isUnchanged()) {
				files.add(file);
			}
			else {
				leaveForLater(file);
			}
		}
		return files;
	}

	private List<InputFile> scan() throws IOException {
		long start = System.nanoTime();
		List<InputFile> listed = this.lister.list();
		Set<InputFile> present = new HashSet<>(listed);
		this.given.retainAll(present);
		this.firstSeen.keySet().retainAll(present);
		List<InputFile> files = listed.stream()
			.filter((file) -> !this.given.contains(file) && isSettled(file))
			.toList();
		this.given.addAll(files);
		long end = System.nanoTime();
		this.nextScan = end + Math.max(SCAN_INTERVAL, PAUSE_FOR_EACH_SCAN * (end - start));
		return files;
	}

	private boolean isSettled(InputFile file) {
		if (this.settleTime.isZero() || file.isPipe()
				|| Duration.between(file.modified(), Instant.now()).compareTo(this.settleTime) >= 0) {
			return true;
		}
		long now = System.nanoTime();
		return Duration.ofNanos(now - this.firstSeen.computeIfAbsent(file, (key) -> now))
			.compareTo(this.settleTime) >= 0;
	}

	/** Passes over a file that has changed since it was listed. */
	void leaveForLater(InputFile file) {
		this.given.remove(file);
		if (!this.watching) {
			logger.warn("File {} is left for a later run, because it is still being written or was removed.",
					FileErrors.printable(file.path()));
		}
	}

	boolean isWatching() {
		return this.watching;
	}

	boolean hasEnded() {
		return this.ended;
	}

}
