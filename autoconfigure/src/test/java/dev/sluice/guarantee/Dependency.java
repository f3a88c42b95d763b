package dev.sluice.guarantee;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.ConnectException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;

/**
 * A service that every step calls, and that is down until the time which a file's last
 * change names.
 */
final class Dependency {

	private static final String FILE = "dependency-down-until";

	private final File file;

	Dependency(Path folder) {
		this.file = folder.resolve(FILE).toFile();
	}

	void failFor(long millis) throws IOException {
		Files.setLastModifiedTime(Files.writeString(this.file.toPath(), ""),
				FileTime.fromMillis(System.currentTimeMillis() + millis));
	}

	void call() {
		if (this.file.lastModified() > System.currentTimeMillis()) {
			throw new UncheckedIOException(new ConnectException("The dependency is down"));
		}
	}

}
