package dev.sluice.file.internal;

import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.function.BiConsumer;

import org.jspecify.annotations.Nullable;

import dev.sluice.flow.InvalidRowException;
import dev.sluice.flow.Origin;
import dev.sluice.serde.JsonException;

/**
 * Makes a record of each row below a CSV file's header.
 */
final class CsvParser implements RecordParser {

	private static final int PIECE = 1 << 16;

	private final CsvLines lines;

	/** Is null for an empty file. */
	private final @Nullable Table table;

	CsvParser(String name, InputStream input, CsvSettings settings, RowClass rowClass) throws IOException {
		this.lines = new CsvLines(name, input, settings.charset());
		CsvHeader header = CsvHeader.read(this.lines, settings, rowClass);
		this.table = (header == null) ? null : new Table(header.names(),
				new CsvSplitter(this.lines, header.separator()), new CsvBinding(name, header, settings, rowClass));
	}

	@Override
	public boolean read(BiConsumer<Origin, FileRecord> records) throws IOException {
		if (this.table == null) {
			return false;
		}
		int read = 0;
		while (read < PIECE) {
			CsvRecord cells = this.table.splitter().next();
			if (cells == null) {
				return false;
			}
			read += cells.text().length();
			// Files that were joined repeat the header.
			if (!cells.isBlank() && !(this.table.header().size() > 1 && cells.hasValues(this.table.header()))) {
				records.accept(this.lines.originOf(cells.line()), new Row(cells, this.table.binding()));
			}
		}
		return true;
	}

	@Override
	public long nextOffset() {
		return this.lines.nextNumber();
	}

	private record Table(List<String> header, CsvSplitter splitter, CsvBinding binding) {
	}

	private record Row(CsvRecord cells, CsvBinding binding) implements FileRecord {

		@Override
		public byte[] json() {
			if (this.cells.problem() != null) {
				throw new InvalidRowException("The line is not CSV: " + this.cells.problem());
			}
			return this.binding.toJson(this.cells.values(), this.cells.text().length());
		}

		@Override
		public byte[] bytes() {
			return this.cells.text().substring(0, this.cells.length()).getBytes(StandardCharsets.UTF_8);
		}

		@Override
		public long size() {
			return this.cells.size();
		}

		@Override
		public RuntimeException locate(JsonException failure) {
			return this.binding.locate(failure);
		}

	}

}
