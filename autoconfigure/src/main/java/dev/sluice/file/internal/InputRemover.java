package dev.sluice.file.internal;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.LinkOption;
import java.nio.file.Path;

import dev.sluice.flow.SluiceException;

/**
 * Deletes or moves a file that is committed, if the source is set to.
 */
final class InputRemover {

	private InputRemover() {
	}

	static void remove(InputFile file, InputSettings settings) {
		Path folder = settings.moveTo();
		try {
			// A file that has changed holds rows that were not read.
			if (!settings.removesInput() || !file.isUnchanged()) {
				return;
			}
			if (folder == null) {
				Files.deleteIfExists(file.path());
				return;
			}
			Path target = folder.resolve(file.name());
			Files.createDirectories(target.toAbsolutePath().getParent());
			for (int n = 1; Files.exists(target, LinkOption.NOFOLLOW_LINKS); n++) {
				target = target.resolveSibling(n + "-" + file.path().getFileName());
			}
			Files.move(file.path(), target);
		}
		catch (IOException ex) {
			throw new SluiceException("The rows of file " + FileErrors.printable(file.path())
					+ " are committed, but it cannot be " + ((folder != null) ? "moved to " + folder : "deleted") + ": "
					+ FileErrors.reason(ex) + ".", ex);
		}
	}

}
