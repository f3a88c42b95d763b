package dev.sluice.autoconfigure.operations;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.Stream;

import org.jspecify.annotations.Nullable;

/**
 * A table for a terminal. Its cells hold users' data, which must not start a line, move
 * the cursor or reorder the text.
 */
final class TextTable {

	private static final int WIDEST_CELL = 40;

	private static final int WIDEST_LAST_CELL = 300;

	private final List<List<String>> rows = new ArrayList<>();

	private final int[] widths;

	TextTable(String... headings) {
		this.widths = new int[headings.length];
		add((Object[]) headings);
	}

	void add(@Nullable Object... cells) {
		List<String> row = new ArrayList<>();
		for (int i = 0; i < cells.length; i++) {
			String text = (cells[i] != null) ? String.valueOf(cells[i]) : "-";
			row.add(printable(text, (i < cells.length - 1) ? WIDEST_CELL : WIDEST_LAST_CELL));
			this.widths[i] = Math.max(this.widths[i], row.get(i).length());
		}
		this.rows.add(row);
	}

	/** Returns the number of rows under the headings. */
	int size() {
		return this.rows.size() - 1;
	}

	@Override
	public String toString() {
		return this.rows.stream().map(this::line).collect(Collectors.joining("\n"));
	}

	private String line(List<String> row) {
		StringBuilder line = new StringBuilder();
		for (int i = 0; i < row.size(); i++) {
			line.append(row.get(i)).append(" ".repeat(this.widths[i] - row.get(i).length() + 2));
		}
		return line.toString().stripTrailing();
	}

	/** Sets text off with a bar before each of its lines. */
	static String quoted(String text) {
		return Stream.of(text.replace("\t", "    ").split("\n", -1))
			.map((line) -> "  | " + printable(line, Integer.MAX_VALUE))
			.collect(Collectors.joining("\n"));
	}

	/**
	 * Escapes what is invisible or a control, and cuts the text after about that length.
	 */
	static String printable(String text, int longest) {
		StringBuilder shown = new StringBuilder();
		for (int i = 0; i < text.length(); i = text.offsetByCodePoints(i, 1)) {
			if (shown.length() >= longest) {
				return shown + "...";
			}
			int character = text.codePointAt(i);
			switch (Character.getType(character)) {
				case Character.CONTROL, Character.FORMAT, Character.LINE_SEPARATOR, Character.PARAGRAPH_SEPARATOR,
						Character.SURROGATE ->
					shown.append((character == '\n') ? "\\n" : String.format(Locale.ROOT, "\\u%04x", character));
				default -> shown.appendCodePoint(character);
			}
		}
		return shown.toString();
	}

}
