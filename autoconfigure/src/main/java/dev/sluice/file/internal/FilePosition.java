package dev.sluice.file.internal;

import java.io.IOException;
import java.nio.file.Path;
import java.util.Map;

import dev.sluice.flow.SluiceException;
import dev.sluice.flow.spi.Position;

/**
 * How far a file has been read. Its fields are a stored format.
 *
 * @param size the size that the file had
 * @param stamp its {@link InputFile#stamp() stamp}, which saves computing the checksum
 * while it stays the same
 * @param checksum the {@link InputFile#checksum checksum} of its bytes, or empty if no
 * later run needs it
 * @param next the first line, or element of an array, that has not been read
 * @param done whether all was read
 */
record FilePosition(long size, String stamp, String checksum, long next, boolean done) {

	static final String KIND = "file";

	private static final int VERSION = 1;

	static FilePosition of(Position stored) {
		stored.require(KIND, VERSION);
		return new FilePosition(Long.parseLong(stored.field("size")), stored.field("stamp"), stored.field("checksum"),
				Long.parseLong(stored.field("next")), Boolean.parseBoolean(stored.field("done")));
	}

	static FilePosition beginningOf(InputFile file, String checksum) {
		return new FilePosition(file.size(), file.stamp(), checksum, 1, false);
	}

	/**
	 * Says whether a position was stored by a source of this folder. One from an earlier
	 * release names no folder, and counts as another's.
	 */
	static boolean isIn(Path folder, Position stored) {
		return stored.kind().equals(KIND) && stored.version() == VERSION
				&& idOf(folder).equals(stored.fields().get("folder"));
	}

	private static String idOf(Path folder) {
		return Integer.toHexString(folder.toAbsolutePath().normalize().toString().hashCode());
	}

	Position toStored(Path folder) {
		return new Position(KIND, VERSION,
				Map.of("size", String.valueOf(this.size), "stamp", this.stamp, "checksum", this.checksum, "next",
						String.valueOf(this.next), "done", String.valueOf(this.done), "folder", idOf(folder)));
	}

	FilePosition at(long offset, boolean ended) {
		return new FilePosition(this.size, this.stamp, this.checksum, offset, ended);
	}

	boolean describes(InputFile file) {
		return this.size == file.size() && this.stamp.equals(file.stamp());
	}

	/**
	 * Says where to go on in the file that has this position's name now.
	 * @throws SluiceException if neither reading on nor reading anew would be right
	 */
	FilePosition resumeIn(InputFile file) throws IOException {
		if (describes(file)) {
			return this;
		}
		FilePosition fresh = beginningOf(file, file.checksum(file.size()));
		if (this.size == file.size() && this.checksum.equals(fresh.checksum)) {
			return fresh.at(this.next, this.done);
		}
		if (this.next <= 1) {
			return fresh;
		}
		if (!this.done) {
			throw new SluiceException("File " + FileErrors.printable(file.path()) + " has changed, and an earlier run "
					+ "has committed only what came before its line or element " + this.next + ". Put the old file "
					+ "back, or replace it with a file of another name that holds the rest.");
		}
		if (file.size() <= this.size || !this.checksum.equals(file.checksum(this.size))) {
			return fresh;
		}
		if (FileContent.continuesALine(file, this.size)) {
			throw new SluiceException("File " + FileErrors.printable(file.path()) + " was read while its last line was "
					+ "incomplete, and has grown since. Check the row of line " + (this.next - 1) + ", and replace the "
					+ "file with one of another name that holds the rest. A longer settleTime prevents this.");
		}
		return fresh.at(this.next, false);
	}

}
