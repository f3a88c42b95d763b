package dev.sluice.file.internal;

import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * The files of one transaction, in the order in which they were begun. The caller locks.
 */
final class StagedFiles {

	private static final int MAX_BUFFERED = 1 << 18;

	/** Buffers grow with the sub-folders, so that each write is still worth its open. */
	private static final int BUFFERED_PER_FILE = 1 << 12;

	private static final int MAX_FILES = 2000;

	private final ExportSettings settings;

	private final Path staging;

	private final String prefix;

	private final List<StagedFile> all = new ArrayList<>();

	private final Map<String, StagedFile> byFolder = new HashMap<>();

	private long buffered;

	private boolean full;

	/**
	 * Starts with no file.
	 * @param prefix starts the name of each, and is used for no other transaction
	 */
	StagedFiles(ExportSettings settings, Path staging, String prefix) {
		this.settings = settings;
		this.staging = staging;
		this.prefix = prefix;
	}

	void add(EncodedRow row) throws IOException {
		StagedFile file = this.byFolder.get(row.folder());
		if (file == null || !file.takes(row)) {
			if (file != null) {
				file.close();
				this.full |= file.hasColumnsFor(row);
			}
			file = new StagedFile(this.staging.resolve(this.prefix + "-" + this.all.size() + ".tmp"), row,
					this.settings);
			this.byFolder.put(row.folder(), file);
			this.all.add(file);
			this.buffered += row.header().length;
		}
		file.add(row);
		// The last tenth is for the rows that are under way when the commit is asked for.
		this.full |= this.all.size() >= MAX_FILES || file.size() >= this.settings.maxFileSize() * 0.9;
		this.buffered += row.bytes().length + 1;
		if (this.buffered > MAX_BUFFERED + (long) BUFFERED_PER_FILE * Math.min(this.byFolder.size(), MAX_FILES)) {
			this.buffered = 0;
			for (StagedFile open : this.byFolder.values()) {
				open.flush();
			}
		}
	}

	boolean isFull() {
		return this.full;
	}

	List<StagedFile> files() {
		return this.all;
	}

}
