package dev.sluice.file.internal;

import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;
import java.util.stream.Stream;

import com.fasterxml.jackson.core.io.JsonStringEncoder;

import dev.sluice.flow.spi.RowRefusedException;
import dev.sluice.serde.internal.JsonSyntax;

/**
 * Turns a row's JSON into a CSV record. Unless the columns are chosen, a field that is
 * new adds a column. Thread-safe.
 */
final class CsvEncoder {

	private static final int MAX_COLUMNS = 2000;

	private static final int MAX_NAME = 1000;

	private static final Pattern NEGATIVE_NUMBER = Pattern.compile("-\\d+([.,]\\d+)?");

	/** A spreadsheet may split at any of the usual separators, whichever the file has. */
	private final boolean[] needsQuotes = new boolean[256];

	private final char separator;

	private final boolean chosen;

	private volatile Columns columns;

	CsvEncoder(List<String> names, boolean chosen, char separator) {
		this.separator = separator;
		this.chosen = chosen;
		(",;\t\"\r\n" + separator).chars().forEach((special) -> this.needsQuotes[special] = true);
		this.columns = columnsOf(names);
	}

	EncodedRow encode(JsonFields fields, String folder) {
		Columns known = this.columns;
		int[] fieldAt = new int[known.names.size()];
		Arrays.fill(fieldAt, -1);
		for (int field = 0; field < fields.count(); field++) {
			int column = (field < fieldAt.length && fields.isSpelled(field, known.spellings[field])) ? field
					: known.indexes.getOrDefault(fields.name(field), -1);
			if (column >= 0) {
				fieldAt[column] = field;
			}
			else if (!this.chosen) {
				addColumns(fields);
				return encode(fields, folder);
			}
		}
		if (fieldAt.length == 0) {
			throw new RowRefusedException("The row has no fields, so it makes no CSV record");
		}
		ByteBuilder record = new ByteBuilder(fields.text.length);
		for (int column = 0; column < fieldAt.length; column++) {
			if (column > 0) {
				record.add(this.separator);
			}
			if (fieldAt[column] >= 0) {
				addValue(record, fields, fieldAt[column]);
			}
		}
		if (record.length() == 0) {
			record.add("\"\"");
		}
		return new EncodedRow(record.toBytes(), folder, known.header, fieldAt.length);
	}

	private synchronized void addColumns(JsonFields fields) {
		List<String> names = Stream.concat(this.columns.names.stream(), fields.names()).distinct().toList();
		if (names.size() > MAX_COLUMNS || names.stream().anyMatch((name) -> name.length() > MAX_NAME)) {
			throw new RowRefusedException("The row would bring the CSV files past " + MAX_COLUMNS + " columns, or past "
					+ MAX_NAME + " characters in a name. Choose the columns, or write JSON Lines");
		}
		this.columns = columnsOf(names);
	}

	private void addValue(ByteBuilder record, JsonFields fields, int field) {
		int start = fields.start(field);
		int end = fields.end(field);
		byte kind = fields.kind(field);
		if (kind == '"' && !JsonSyntax.hasEscape(fields.text, start + 1, end - 1)) {
			addText(record, fields.text, start + 1, end - 1);
		}
		else if (kind == '"') {
			addText(record, fields.asText(field));
		}
		else if (kind != 'n') {
			addCell(record, fields.text, start, end, false);
		}
	}

	private void addText(ByteBuilder record, String text) {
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

	private Columns columnsOf(List<String> names) {
		ByteBuilder header = new ByteBuilder(256);
		for (String name : names) {
			if (header.length() > 0) {
				header.add(this.separator);
			}
			addText(header, name);
		}
		header.add('\n');
		return new Columns(names, header.toBytes());
	}

	private static final class Columns {

		private final List<String> names;

		private final byte[] header;

		private final byte[][] spellings;

		private final Map<String, Integer> indexes = new HashMap<>();

		Columns(List<String> names, byte[] header) {
			this.names = names;
			this.header = header;
			this.spellings = names.stream().map(JsonStringEncoder.getInstance()::quoteAsUTF8).toArray(byte[][]::new);
			names.forEach((name) -> this.indexes.put(name, this.indexes.size()));
		}

	}

}
