package dev.sluice.file.internal;

import java.io.EOFException;
import java.io.IOException;
import java.nio.file.AccessDeniedException;
import java.nio.file.FileAlreadyExistsException;
import java.nio.file.FileSystemException;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.Objects;
import java.util.regex.Pattern;
import java.util.zip.ZipException;

import dev.sluice.flow.OutageException;
import dev.sluice.flow.SluiceException;

/**
 * Puts failures of the file system into words.
 */
final class FileErrors {

	private static final Pattern CONTROL = Pattern.compile("[\\p{Cc}\\p{Zl}\\p{Zp}]");

	private FileErrors() {
	}

	/** Keeps a name that somebody else chose on one line of the log. */
	static String printable(Path path) {
		return CONTROL.matcher(path.toString()).replaceAll("?");
	}

	/** Gives the reason without the path, in which a sub-folder's name may be data. */
	static String reason(IOException failure) {
		if (failure instanceof NoSuchFileException) {
			return "it does not exist";
		}
		if (failure instanceof AccessDeniedException) {
			return "permission is denied";
		}
		if (failure instanceof FileAlreadyExistsException) {
			return "a file is in the way";
		}
		String reason = (failure instanceof FileSystemException system) ? system.getReason() : failure.getMessage();
		return Objects.requireNonNullElse(reason, failure.getClass().getSimpleName());
	}

	static SluiceException unreadable(Path path, IOException failure) {
		String start = "Cannot read " + printable(path) + ": ";
		if (failure instanceof EOFException || failure instanceof ZipException) {
			return new SluiceException(start + "its gzip data is cut off or damaged.", failure);
		}
		// Any other failure may be that of a disk or a network share, and may pass.
		return (failure instanceof NoSuchFileException || failure instanceof AccessDeniedException)
				? new SluiceException(start + reason(failure) + ".", failure)
				: new OutageException(start + reason(failure) + ".", failure);
	}

	static OutageException unwritable(Path folder, IOException failure) {
		return new OutageException("Cannot write into folder "
				+ folder + ": " + ((failure instanceof NoSuchFileException)
						? "it was deleted, or its unfinished files were" : reason(failure))
				+ ". What is not committed will be written again.", null);
	}

	static SluiceException changed(InputFile file) {
		return new SluiceException(
				"File " + printable(file.path()) + " was replaced, overwritten or cut short during the run.");
	}

}
