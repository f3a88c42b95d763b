package dev.sluice.file.internal;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.Objects;

import de.siegmar.fastcsv.reader.AbstractBaseCsvCallbackHandler;
import de.siegmar.fastcsv.reader.CsvParseException;
import de.siegmar.fastcsv.reader.CsvReader;
import org.jspecify.annotations.Nullable;

import dev.sluice.flow.InvalidRowException;
import dev.sluice.flow.Origin;
import dev.sluice.flow.SluiceException;

/**
 * Has FastCSV cut records into cells. It is fed one line at a time, so each record's own
 * text is known, and a wrong quote costs one line: FastCSV starts anew at the next. A
 * line without a quote has nothing to parse, and is left for the workers to split.
 */
final class CsvSplitter {

	/** In characters, each of which is held several times while a record is parsed. */
	static final int MAX_RECORD = 4 << 20;

	/** As many as a spreadsheet has. */
	private static final int MAX_CELLS = 16_384;

	private final CsvLines lines;

	private final char separator;

	private final List<String> fed = new ArrayList<>();

	private int fedLength;

	private boolean fedAll;

	/** Lines before this one have been given back once, and are not again. */
	private long retriedUpTo;

	private Iterator<List<String>> records;

	CsvSplitter(CsvLines lines, char separator) {
		this.lines = lines;
		this.separator = separator;
		this.records = restart();
	}

	private Iterator<List<String>> restart() {
		return CsvReader.builder()
			.fieldSeparator(this.separator)
			.skipEmptyLines(false)
			.allowExtraFields(true)
			.allowMissingFields(true)
			.build(new CellCollector(), new LineFeed())
			.iterator();
	}

	/** Gives the next record, or {@code null} at the end. */
	@Nullable CsvRecord next() throws IOException {
		long line = this.lines.nextNumber();
		String first = this.lines.next();
		if (first == null) {
			return null;
		}
		// A line has no more cells than characters.
		if (first.length() <= MAX_CELLS && first.indexOf('"') < 0) {
			return new CsvRecord.Unquoted(line, first, this.separator);
		}
		this.lines.giveBack(List.of(first));
		return parse(line);
	}

	private CsvRecord parse(long line) throws IOException {
		this.fed.clear();
		this.fedLength = 0;
		this.fedAll = false;
		try {
			List<String> cells = this.records.next();
			return this.fedAll ? malformed(line, "a quote is opened and never closed")
					: new CsvRecord.Parsed(line, text(), cells, null);
		}
		catch (UncheckedIOException ex) {
			throw Objects.requireNonNull(ex.getCause());
		}
		catch (CsvParseException ex) {
			// FastCSV wraps all that is thrown, and its own messages quote the data.
			if (ex.getCause() instanceof Error error) {
				throw error;
			}
			if (ex.getCause() instanceof SluiceException failure) {
				throw failure;
			}
			return malformed(line, (ex.getCause() instanceof InvalidRowException refusal)
					? String.valueOf(refusal.getMessage())
					: "text follows a closing quote. A cell must end at its quote, and a quote inside it must be doubled");
		}
	}

	private CsvRecord malformed(long line, String problem) {
		if (line >= this.retriedUpTo) {
			this.retriedUpTo = this.lines.nextNumber();
			List<String> later = this.fed.subList(1, this.fed.size());
			this.lines.giveBack(later);
			later.clear();
		}
		this.records = restart();
		return new CsvRecord.Parsed(line, text(), List.of(), problem);
	}

	private String text() {
		return (this.fed.size() == 1) ? this.fed.get(0) : String.join("", this.fed);
	}

	static SluiceException tooLong(Origin record) {
		return new SluiceException("The record at " + record + " is longer than the limit of " + MAX_RECORD
				+ " characters. A quote may be opened there and never closed.");
	}

	private final class LineFeed extends java.io.Reader {

		private String line = "";

		private int position;

		@Override
		public int read(char[] buffer, int offset, int most) throws IOException {
			if (this.position == this.line.length() && !nextLine()) {
				return -1;
			}
			int length = Math.min(most, this.line.length() - this.position);
			// FastCSV ends a record at CR, so the LF must not come in a later call.
			if (length > 1 && length == this.line.length() - this.position - 1) {
				length--;
			}
			this.line.getChars(this.position, this.position + length, buffer, offset);
			this.position += length;
			return length;
		}

		private boolean nextLine() throws IOException {
			CsvSplitter splitter = CsvSplitter.this;
			String next = splitter.lines.next();
			splitter.fedAll = next == null;
			if (next == null) {
				return false;
			}
			splitter.fed.add(next);
			splitter.fedLength += next.length();
			if (splitter.fedLength > MAX_RECORD || splitter.fed.size() > MAX_RECORD / 16) {
				throw tooLong(splitter.lines.originOf(splitter.lines.nextNumber() - splitter.fed.size()));
			}
			this.line = next;
			this.position = 0;
			return true;
		}

		@Override
		public void close() {
		}

	}

	private static final class CellCollector extends AbstractBaseCsvCallbackHandler<List<String>> {

		private List<String> cells = new ArrayList<>();

		@Override
		protected void handleBegin(long line) {
			this.cells = new ArrayList<>(this.cells.size());
		}

		@Override
		protected void handleField(int index, char[] buffer, int offset, int length, boolean quoted) {
			if (index == MAX_CELLS) {
				throw new InvalidRowException("it has more than " + MAX_CELLS + " cells");
			}
			this.cells.add((length > 0) ? new String(buffer, offset, length) : "");
		}

		@Override
		protected List<String> buildRecord() {
			return this.cells;
		}

	}

}
