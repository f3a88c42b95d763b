package dev.sluice.file.internal;

import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;

import org.jspecify.annotations.Nullable;

import dev.sluice.flow.Message;
import dev.sluice.flow.spi.Batch;

/**
 * A file from its opening until its last row is committed.
 */
final class OpenInput {

	/** The offset after a file's last record, whichever number that has. */
	static final long END = Long.MAX_VALUE;

	final InputFile file;

	/** The position that stays true while none of this reading is committed. */
	private final FilePosition before;

	private final FilePosition start;

	/** The latest state of the file in which its listed bytes were known to be intact. */
	private InputFile verified;

	private @Nullable BufferedInputStream input;

	private @Nullable RecordParser parser;

	private long firstRecord = END;

	private long next;

	OpenInput(InputFile file, @Nullable FilePosition stored, FilePosition start) {
		this.file = file;
		this.verified = file;
		this.before = (stored != null && start.next() > 1) ? stored : start;
		this.start = start;
		this.next = start.next();
	}

	/**
	 * Gives an empty input under a file's name. No real file has its stamp, so the file
	 * is not removed at the commit, and is later read from its beginning.
	 */
	static OpenInput placeholderFor(InputFile file) {
		InputFile empty = new InputFile(file.path(), file.name(), 0, Instant.EPOCH, "");
		return new OpenInput(empty, null, FilePosition.beginningOf(empty, ""));
	}

	void open(RecordParsers parsers, int maxGzipRatio) throws IOException {
		if (!this.start.done()) {
			this.input = FileContent.open(this.file, maxGzipRatio);
			this.parser = parsers.open(this.file, this.input);
		}
	}

	/**
	 * Reads on. To resume, the file is parsed from its top, because neither gzip nor a
	 * CSV file with its header and quotes can be entered in the middle.
	 */
	Batch<FileRecord> read() throws IOException {
		List<Message<FileRecord>> records = new ArrayList<>();
		boolean more = false;
		if (this.parser != null) {
			more = this.parser.read((origin, record) -> {
				if (origin.offset() >= this.start.next()) {
					records.add(new Message<>(origin, Message.NO_TIMESTAMP, null, record, List.of()));
				}
			});
			this.next = Math.max(this.next, this.parser.nextOffset());
		}
		if (this.firstRecord == END && !records.isEmpty()) {
			this.firstRecord = records.get(0).origin().offset();
		}
		if (!more) {
			verify();
			close();
		}
		return new Batch<>(this.file.partition(), records, more ? this.next : END);
	}

	/** Fails if the bytes that are being read have been overwritten. */
	void verify() throws IOException {
		InputFile now = (this.parser == null || this.start.checksum().isEmpty()) ? null : this.file.now();
		// Another file under this name does not disturb the open one.
		if (now != null && !now.equals(this.verified) && now.key().equals(this.file.key())) {
			if (!this.start.checksum().equals(this.file.checksum(this.file.size()))) {
				throw FileErrors.changed(this.file);
			}
			this.verified = now;
		}
	}

	FilePosition positionAt(long offset) {
		if (offset == END) {
			return this.start.at(this.next, true);
		}
		return (offset <= this.firstRecord) ? this.before : this.start.at(offset, false);
	}

	boolean isCommittedBy(FilePosition committed) {
		return this.parser == null && committed.equals(positionAt(END));
	}

	void close() throws IOException {
		InputStream open = this.input;
		this.input = null;
		this.parser = null;
		if (open != null) {
			open.close();
		}
	}

}
