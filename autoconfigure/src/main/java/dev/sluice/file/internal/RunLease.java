package dev.sluice.file.internal;

import java.io.IOException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.Objects;

import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

import dev.sluice.flow.SluiceException;

/**
 * Makes the bounded runs of a group take turns. Without it, two that are restarted when
 * they fail would fence each other for ever, and neither would commit.
 * <p>
 * The lease is an empty hidden file, whose time its holder renews while it is at work. It
 * only saves work: if two runs go ahead, fencing still lets just one commit. So a run
 * that cannot write the file goes on without it.
 */
final class RunLease {

	private static final Logger logger = LoggerFactory.getLogger(RunLease.class);

	private static final Duration TERM = Duration.ofSeconds(5);

	private static final long RENEWAL_NANOS = TERM.toNanos() / 10;

	/** A run that has not read or decoded a record for so long gives its lease up. */
	private static final long STUCK_NANOS = Duration.ofSeconds(10).toNanos();

	private static final long PAUSE_MILLIS = 50;

	private @Nullable Path held;

	private volatile boolean progressed;

	private long lastProgress;

	private long lastRenewal;

	/** Waits until the group's other run has ended, died or got stuck. */
	void acquire(InputSettings input, String group) {
		Path folder = Objects.requireNonNullElseGet(input.positionDirectory(), input::folder);
		Path file = folder.resolve(StateFolder.HIDDEN + "-" + SafeNames.ofGroup(group) + ".lease");
		try {
			if (input.positionDirectory() != null) {
				DiskSync.createFolders(folder);
			}
			for (boolean first = true; !tryToCreate(file); first = false) {
				if (first) {
					logger.info("A run of group {} waits for another one, which holds {}.", group, file);
				}
				Thread.sleep(PAUSE_MILLIS);
			}
			this.held = file;
			this.lastProgress = System.nanoTime();
			this.lastRenewal = this.lastProgress;
		}
		catch (IOException ex) {
			logger.debug("Runs of group {} do not take turns, because {} cannot be written.", group, file, ex);
		}
		catch (InterruptedException ex) {
			throw new SluiceException("The run was stopped while it waited for another run of its group", ex);
		}
	}

	private static boolean tryToCreate(Path file) throws IOException {
		try {
			Files.createFile(file);
			return true;
		}
		catch (FileAlreadyExistsException ex) {
			deleteIfExpired(file);
			return false;
		}
	}

	private static void deleteIfExpired(Path file) throws IOException {
		try {
			Instant renewed = Files.getLastModifiedTime(file, LinkOption.NOFOLLOW_LINKS).toInstant();
			// The holder's clock may be ahead of this one.
			if (Duration.between(renewed, Instant.now()).abs().compareTo(TERM) > 0) {
				Files.delete(file);
			}
		}
		catch (NoSuchFileException ex) {
			// Its holder has just given it up.
		}
	}

	/** Notes that the run is getting on. Workers may call this. */
	void progress() {
		if (!this.progressed) {
			this.progressed = true;
		}
	}

	/** Renews the lease if it is time, unless the run is stuck. */
	void renew() {
		long now = System.nanoTime();
		if (this.held == null || now - this.lastRenewal < RENEWAL_NANOS) {
			return;
		}
		this.lastRenewal = now;
		if (this.progressed) {
			this.progressed = false;
			this.lastProgress = now;
		}
		if (now - this.lastProgress > STUCK_NANOS) {
			release();
			return;
		}
		try {
			Files.setLastModifiedTime(this.held, FileTime.from(Instant.now()));
		}
		catch (IOException ex) {
			// Another run has taken it for expired.
			this.held = null;
		}
	}

	void release() {
		Path file = this.held;
		this.held = null;
		try {
			if (file != null) {
				Files.deleteIfExists(file);
			}
		}
		catch (IOException ex) {
			logger.debug("{} cannot be deleted, and will expire.", file, ex);
		}
	}

}
