package dev.sluice.file.internal;

import java.util.ArrayList;
import java.util.List;

import org.jspecify.annotations.Nullable;

/**
 * One record of a CSV file.
 */
sealed interface CsvRecord {

	/** Gives the line on which it starts. */
	long line();

	/** Gives its lines, with their endings. */
	String text();

	/** Gives its cells. */
	List<String> values();

	/** Says why it has no cells. */
	@Nullable String problem();

	/** Estimates the heap that it takes. */
	long size();

	/** Gives the length of its text without the last line's ending. */
	default int length() {
		return text().length() - (text().endsWith("\r\n") ? 2 : 1);
	}

	default boolean isBlank() {
		for (String value : values()) {
			if (!value.isBlank()) {
				return false;
			}
		}
		return problem() == null;
	}

	default boolean hasValues(List<String> cells) {
		return values().equals(cells);
	}

	/** A record that FastCSV has cut into cells. */
	record Parsed(long line, String text, List<String> values, @Nullable String problem) implements CsvRecord {

		private static final int CELL_OVERHEAD = 48;

		@Override
		public long size() {
			return 2L * this.text.length() + (long) CELL_OVERHEAD * this.values.size();
		}

	}

	/**
	 * A line without a quote. It is split only when its cells are needed, so that a
	 * record that waits for a worker is one string and not one for each cell.
	 */
	record Unquoted(long line, String text, char separator) implements CsvRecord {

		@Override
		public List<String> values() {
			List<String> cells = new ArrayList<>(16);
			int from = 0;
			for (int to = this.text.indexOf(this.separator); to >= 0; to = this.text.indexOf(this.separator, from)) {
				cells.add(this.text.substring(from, to));
				from = to + 1;
			}
			cells.add(this.text.substring(from, length()));
			return cells;
		}

		@Override
		public @Nullable String problem() {
			return null;
		}

		@Override
		public long size() {
			return 2L * this.text.length();
		}

		@Override
		public boolean isBlank() {
			char first = this.text.charAt(0);
			return (first == this.separator || Character.isWhitespace(first)) && CsvRecord.super.isBlank();
		}

		@Override
		public boolean hasValues(List<String> cells) {
			return this.text.startsWith(cells.get(0)) && CsvRecord.super.hasValues(cells);
		}

	}

}
