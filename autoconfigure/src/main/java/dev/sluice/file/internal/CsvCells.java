package dev.sluice.file.internal;

import java.nio.charset.StandardCharsets;
import java.util.regex.Pattern;

import dev.sluice.flow.spi.RowRefusedException;
import dev.sluice.serde.internal.JsonSyntax;

/**
 * Writes CSV cells, with quotes where they are needed and with no text that a spreadsheet
 * would run. Thread-safe.
 */
final class CsvCells {

	private static final Pattern NEGATIVE_NUMBER = Pattern.compile("-\\d+([.,]\\d+)?");

	private static final long ONES = 0x0101010101010101L;

	/** A spreadsheet may split at any of the usual separators, whichever the file has. */
	private final boolean[] needsQuotes = new boolean[256];

	/** The separator, in each byte of a word. */
	private final long separators;

	CsvCells(char separator) {
		this.separators = separator * ONES;
		(",;\t\"\r\n" + separator).chars().forEach((special) -> this.needsQuotes[special] = true);
	}

	/**
	 * Adds a JSON value as a cell.
	 * @param json a text that is padded for {@link JsonSyntax}
	 * @return the place after the value
	 */
	int addValue(ByteBuilder record, byte[] json, int start) {
		int first = json[start + 1];
		if (json[start] == '"' && first >= '0' && first != '=' && first != '@') {
			int end = JsonSyntax.plain(json, start + 1);
			if (json[end] == '"' && !hasSeparator(json, start + 1, end)) {
				record.add(json, start + 1, end);
				return end + 1;
			}
		}
		return addAnyValue(record, json, start);
	}

	/**
	 * Looks at eight ASCII bytes at a time. A borrow can only mark bytes after a match.
	 */
	private boolean hasSeparator(byte[] text, int from, int to) {
		for (int i = from; i < to; i += Long.BYTES) {
			long word = JsonSyntax.word(text, i);
			long found = (((word ^ (',' * ONES)) - ONES) | ((word ^ (';' * ONES)) - ONES)
					| ((word ^ this.separators) - ONES)) & (ONES << 7);
			if (found != 0) {
				return i + (Long.numberOfTrailingZeros(found) >>> 3) < to;
			}
		}
		return false;
	}

	private int addAnyValue(ByteBuilder record, byte[] json, int start) {
		int end = JsonSyntax.value(json, start, 1);
		if (json[start] == '"' && JsonSyntax.hasEscape(json, start + 1, end - 1)) {
			addText(record, JsonSyntax.content(json, start, end));
		}
		else if (json[start] == '"') {
			addText(record, json, start + 1, end - 1);
		}
		else if (json[start] != 'n') {
			addCell(record, json, start, end, false);
		}
		return end;
	}

	void addText(ByteBuilder record, String text) {
		if (!StandardCharsets.UTF_8.newEncoder().canEncode(text)) {
			throw new RowRefusedException("The row has a text with half a surrogate pair, which UTF-8 cannot hold");
		}
		byte[] bytes = text.getBytes(StandardCharsets.UTF_8);
		addText(record, bytes, 0, bytes.length);
	}

	private void addText(ByteBuilder record, byte[] text, int from, int to) {
		addCell(record, text, from, to, isFormula(text, from, to));
	}

	/** Follows OWASP's list, and looks past white space as spreadsheets do. */
	private static boolean isFormula(byte[] text, int from, int to) {
		int first = from;
		while (first < to && (text[first] == ' ' || text[first] == '\n')) {
			first++;
		}
		return first < to && switch (text[first]) {
			case '=', '+', '@', '\t', '\r' -> true;
			case '-' -> !NEGATIVE_NUMBER.matcher(new String(text, from, to - from, StandardCharsets.UTF_8)).matches();
			default -> false;
		};
	}

	private void addCell(ByteBuilder record, byte[] text, int from, int to, boolean formula) {
		boolean quoted = formula || from == to;
		for (int i = from; i < to && !quoted; i++) {
			quoted = this.needsQuotes[text[i] & 0xFF];
		}
		if (!quoted) {
			record.add(text, from, to);
			return;
		}
		record.add('"');
		if (formula) {
			record.add('\'');
		}
		for (int i = from; i < to; i++) {
			if (text[i] == '"') {
				record.add('"');
			}
			record.add(text[i]);
		}
		record.add('"');
	}

}
