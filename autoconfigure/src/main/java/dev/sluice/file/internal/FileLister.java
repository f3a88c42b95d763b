package dev.sluice.file.internal;

import java.io.IOException;
import java.nio.file.FileSystemLoopException;
import java.nio.file.FileVisitOption;
import java.nio.file.FileVisitResult;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.PathMatcher;
import java.nio.file.SimpleFileVisitor;
import java.nio.file.attribute.BasicFileAttributes;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.regex.Pattern;

import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

import dev.sluice.flow.SluiceException;

/**
 * Lists the files that a source is to read, in the order of their names.
 */
final class FileLister {

	private static final Logger logger = LoggerFactory.getLogger(FileLister.class);

	/** Hidden files, Office's lock files, markers, and uploads that are under way. */
	private static final Pattern IGNORED = Pattern
		.compile("(?is)(\\.|~\\$).*|_SUCCESS|.*(~|\\.(tmp|part|partial|filepart|crdownload))");

	private final InputSettings input;

	private final ParseSettings parsing;

	private boolean warned;

	private boolean listed;

	FileLister(InputSettings input, ParseSettings parsing) {
		this.input = input;
		this.parsing = parsing;
	}

	List<InputFile> list() throws IOException {
		Path path = this.input.path();
		BasicFileAttributes attributes;
		try {
			attributes = Files.readAttributes(path, BasicFileAttributes.class);
		}
		catch (NoSuchFileException ex) {
			// An earlier run may have removed the one file, and a stream waits for the
			// next.
			if (this.listed || (this.input.removesInput() && this.input.glob() == null
					&& String.valueOf(path.getFileName()).contains(".") && Files.isDirectory(this.input.folder()))) {
				return List.of();
			}
			throw ex;
		}
		this.listed = true;
		if (attributes.isDirectory()) {
			return listFolder(path.toRealPath());
		}
		if (this.input.glob() != null) {
			throw new SluiceException("Cannot apply a glob to " + path + ": it is a file, not a folder.");
		}
		return List.of(InputFile.of(path, String.valueOf(path.getFileName()), attributes));
	}

	private List<InputFile> listFolder(Path folder) throws IOException {
		String glob = Objects.requireNonNullElse(this.input.glob(), "*");
		PathMatcher matcher = folder.getFileSystem().getPathMatcher("glob:" + glob);
		int depth = glob.contains("**") ? Integer.MAX_VALUE : glob.split("/", -1).length;
		Path moveTo = this.input.moveTo();
		List<InputFile> files = new ArrayList<>();
		Files.walkFileTree(folder, Set.of(FileVisitOption.FOLLOW_LINKS), depth, new SimpleFileVisitor<>() {

			@Override
			public FileVisitResult preVisitDirectory(Path directory, BasicFileAttributes attributes)
					throws IOException {
				boolean skipped = !directory.equals(folder) && (isIgnored(directory)
						|| (moveTo != null && Files.exists(moveTo) && Files.isSameFile(moveTo, directory)));
				return skipped ? FileVisitResult.SKIP_SUBTREE : FileVisitResult.CONTINUE;
			}

			@Override
			public FileVisitResult visitFile(Path file, BasicFileAttributes attributes) {
				Path relative = folder.relativize(file);
				if (attributes.isRegularFile() && !isIgnored(file) && matcher.matches(relative) && isReadable(file)) {
					files.add(InputFile.of(FileLister.this.input.path().resolve(relative),
							relative.toString().replace(folder.getFileSystem().getSeparator(), "/"), attributes));
				}
				return FileVisitResult.CONTINUE;
			}

			@Override
			public FileVisitResult visitFileFailed(Path file, IOException failure) throws IOException {
				if (failure instanceof NoSuchFileException || failure instanceof FileSystemLoopException
						|| (!file.equals(folder) && isIgnored(file))) {
					return FileVisitResult.CONTINUE;
				}
				throw failure;
			}

		});
		files.sort(Comparator.comparing(InputFile::name));
		requireDistinctNames(files);
		return files;
	}

	// Bytes that the JVM cannot decode all become the same character, and a name is what
	// a position is kept under.
	private static void requireDistinctNames(List<InputFile> sorted) {
		for (int i = 1; i < sorted.size(); i++) {
			if (sorted.get(i).name().equals(sorted.get(i - 1).name())) {
				throw new SluiceException("Two files are both seen as " + FileErrors.printable(sorted.get(i).path())
						+ ", because their names do not fit the JVM's locale. Rename one, or start the JVM with "
						+ "LANG=C.UTF-8. Files whose names read differently after that are read as new files.");
			}
		}
	}

	private static boolean isIgnored(Path path) {
		return IGNORED.matcher(String.valueOf(path.getFileName())).matches();
	}

	// A file that a glob asks for is refused when it is opened, and not passed over.
	private boolean isReadable(Path file) {
		boolean readable = this.input.glob() != null || this.parsing.formatOf(file.toString()) != null;
		if (!readable && !this.warned) {
			this.warned = true;
			logger.warn("Files such as {} are not read, because their names tell no format. Set a format or a glob.",
					FileErrors.printable(file));
		}
		return readable;
	}

}
