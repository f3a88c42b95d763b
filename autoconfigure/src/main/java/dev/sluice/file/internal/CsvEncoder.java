package dev.sluice.file.internal;

import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;

import org.jspecify.annotations.Nullable;

import dev.sluice.flow.spi.RowRefusedException;
import dev.sluice.serde.internal.EncodedName;
import dev.sluice.serde.internal.JsonSyntax;
import dev.sluice.serde.internal.ScratchBuffer;

/**
 * Turns a row's JSON into a CSV record. Unless the columns are chosen, a field that is
 * new adds a column. Thread-safe.
 */
final class CsvEncoder {

	private static final int MAX_COLUMNS = 2000;

	private static final int MAX_NAME = 1000;

	private static final byte[] PADDING = new byte[JsonFields.PADDING];

	/** A record of one empty cell would else be a blank line. */
	private static final byte[] EMPTY_CELL = { '"', '"' };

	private final CsvCells cells;

	private final char separator;

	private final boolean chosen;

	private volatile Columns columns;

	CsvEncoder(List<String> names, boolean chosen, char separator) {
		this.separator = separator;
		this.chosen = chosen;
		this.cells = new CsvCells(separator);
		this.columns = columnsOf(names);
	}

	/**
	 * Encodes a row in one pass, if its JSON has no white space around its fields and
	 * those are in the order of the columns.
	 * @return what {@link #encode} would give, or {@code null} for any other row
	 */
	@Nullable EncodedRow tryInOrder(byte[] json, String folder) {
		Columns known = this.columns;
		int start = json.length + PADDING.length;
		ScratchBuffer scratch = new ScratchBuffer(start + json.length);
		try {
			// The record is built behind the JSON, in the same array while it fits.
			ByteBuilder record = new ByteBuilder(scratch.bytes);
			record.add(json);
			record.add(PADDING);
			return (addInOrder(record, scratch.bytes, known) == json.length) ? known.row(record.toBytes(start), folder)
					: null;
		}
		catch (JsonSyntax.Malformed | RowRefusedException ex) {
			return null;
		}
		finally {
			scratch.release();
		}
	}

	/** Gives the end of the object, or -1 if it has fields that were not added. */
	private int addInOrder(ByteBuilder record, byte[] json, Columns known) {
		int at = 0;
		for (int column = 0; column < known.encodedNames.length; column++) {
			if (column > 0) {
				record.add(this.separator);
			}
			EncodedName name = known.encodedNames[column];
			if (name != null && json[at] == ((at == 0) ? '{' : ',') && name.isAt(json, at + 1)) {
				at = this.cells.addValue(record, json, at + 1 + name.length());
			}
		}
		return (at > 0 && json[at] == '}') ? at + 1 : -1;
	}

	EncodedRow encode(JsonFields fields, String folder) {
		Columns known = this.columns;
		int[] fieldAt = new int[known.names.size()];
		Arrays.fill(fieldAt, -1);
		for (int field = 0; field < fields.count(); field++) {
			int column = known.indexOf(fields, field);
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
				this.cells.addValue(record, fields.text, fields.start(fieldAt[column]));
			}
		}
		return known.row(record.toBytes(), folder);
	}

	private synchronized void addColumns(JsonFields fields) {
		List<String> names = Stream.concat(this.columns.names.stream(), fields.names()).distinct().toList();
		if (names.size() > MAX_COLUMNS || names.stream().anyMatch((name) -> name.length() > MAX_NAME)) {
			throw new RowRefusedException("The row would bring the CSV files past " + MAX_COLUMNS + " columns, or past "
					+ MAX_NAME + " characters in a name. Choose the columns, or write JSON Lines");
		}
		this.columns = columnsOf(names);
	}

	private Columns columnsOf(List<String> names) {
		ByteBuilder header = new ByteBuilder(256);
		for (String name : names) {
			if (header.length() > 0) {
				header.add(this.separator);
			}
			this.cells.addText(header, name);
		}
		header.add('\n');
		return new Columns(names, header.toBytes());
	}

	private static final class Columns {

		private final List<String> names;

		private final byte[] header;

		private final @Nullable EncodedName[] encodedNames;

		private final Map<String, Integer> indexes = new HashMap<>();

		Columns(List<String> names, byte[] header) {
			this.names = names;
			this.header = header;
			this.encodedNames = new EncodedName[names.size()];
			Arrays.setAll(this.encodedNames, (column) -> EncodedName.of(names.get(column)));
			names.forEach((name) -> this.indexes.put(name, this.indexes.size()));
		}

		/** Gives a field's column, or -1. Comparing in place saves decoding its name. */
		int indexOf(JsonFields fields, int field) {
			EncodedName usual = (field < this.encodedNames.length) ? this.encodedNames[field] : null;
			return (usual != null && fields.isNamed(field, usual)) ? field
					: this.indexes.getOrDefault(fields.name(field), -1);
		}

		EncodedRow row(byte[] record, String folder) {
			return new EncodedRow((record.length > 0) ? record : EMPTY_CELL, folder, this.header,
					this.encodedNames.length);
		}

	}

}
