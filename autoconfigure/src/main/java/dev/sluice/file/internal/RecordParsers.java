package dev.sluice.file.internal;

import java.io.BufferedInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.Map;
import java.util.regex.Pattern;

import org.jspecify.annotations.Nullable;

import dev.sluice.file.FileFormat;
import dev.sluice.flow.Origin;
import dev.sluice.flow.SluiceException;
import dev.sluice.serde.JsonMapping;

/**
 * Chooses the parser for each of a source's files.
 */
final class RecordParsers {

	private static final String BYTE_ORDER_MARK = "\u00EF\u00BB\u00BF";

	private static final Pattern SPANS_LINES = Pattern.compile("\\s*(\\[|\\{|\\[\\s*\\{)[ \t]*[\r\n]");

	private static final Pattern ARRAY_OF_OBJECTS = Pattern.compile("\\s*\\[\\s*\\{");

	private static final Pattern JSON_OBJECT = Pattern.compile("(" + BYTE_ORDER_MARK + ")?\\s*(\\[\\s*)?\\{\\s*\"");

	/** What a failed download leaves, and what some programs export for Excel. */
	private static final Pattern MARKUP = Pattern
		.compile("(?i)(" + BYTE_ORDER_MARK + ")?\\s*<(!doctype\\s|html[\\s>]|\\?xml\\s)");

	/** Where a tar archive has its signature. */
	private static final int TAR_MAGIC = 257;

	private static final Map<String, String> SIGNATURES = Map.of("PK\3\4", "a zip archive, or a workbook such as .xlsx",
			"\u00D0\u00CF\u0011\u00E0", "an .xls workbook", "(\u00B5/\u00FD", "compressed with zstd", "\u00FD7zXZ",
			"compressed with xz", "BZh91AY", "compressed with bzip2", "PAR1\u0015", "Parquet", "%PDF-", "a PDF",
			"\u001F\u008B", "gzipped twice");

	private final ParseSettings settings;

	private final JsonMapping mapping;

	private @Nullable RowClass rowClass;

	RecordParsers(ParseSettings settings, JsonMapping mapping) {
		this.settings = settings;
		this.mapping = mapping;
	}

	RecordParser open(InputFile file, BufferedInputStream input) throws IOException {
		String name = FileErrors.printable(file.path());
		String head = FileContent.head(input);
		SIGNATURES.forEach((signature, what) -> refuseIf(head.startsWith(signature), name, what));
		refuseIf(head.startsWith("ustar", TAR_MAGIC) && head.indexOf('\0') >= 0, name, "a tar archive");
		FileFormat format = this.settings.formatOf(file.name());
		if (format == null) {
			throw new SluiceException("The name of file " + name + " tells no format. Set the format, or use a "
					+ "name that ends in .csv, .tsv, .json, .jsonl or .ndjson, with or without .gz.");
		}
		return (format == FileFormat.CSV) ? openCsv(name, input, head) : openJson(name, input, head, format);
	}

	private static void refuseIf(boolean found, String name, String what) {
		if (found) {
			throw new SluiceException("File " + name + " is " + what
					+ ". Save or unpack it as CSV, JSON or JSON Lines. Only gzip is unpacked for you.");
		}
	}

	private RecordParser openCsv(String name, InputStream input, String head) throws IOException {
		// With dynamic rows, the first line of HTML or JSON would pass for a header.
		refuseIf(MARKUP.matcher(head).lookingAt(), name, "HTML or XML");
		if (JSON_OBJECT.matcher(head).lookingAt()) {
			throw new SluiceException("File " + name + " holds JSON, not CSV. Correct its name or the format.");
		}
		try {
			return new CsvParser(name, input, this.settings.csv(), rowClass());
		}
		catch (NoClassDefFoundError ex) {
			throw new SluiceException("Reading CSV needs de.siegmar:fastcsv 4 on the class path.", ex);
		}
	}

	private RecordParser openJson(String name, InputStream input, String head, FileFormat format) throws IOException {
		JsonLinesParser.refuseUtf16(Origin.ofLine(name, 1), head);
		int mark = head.startsWith(BYTE_ORDER_MARK) ? BYTE_ORDER_MARK.length() : 0;
		input.skipNBytes(mark);
		String start = head.substring(mark);
		// Line by line, such a file would be all bad records, or parts would pass for
		// rows.
		if (format == FileFormat.JSON || SPANS_LINES.matcher(start).lookingAt()
				|| (ARRAY_OF_OBJECTS.matcher(start).lookingAt() && rowClass().isTyped())) {
			return new JsonArrayParser(name, input, rowClass());
		}
		return new JsonLinesParser(name, input);
	}

	private RowClass rowClass() {
		if (this.rowClass == null) {
			this.rowClass = RowClass.of(this.settings.type(), this.mapping);
		}
		return this.rowClass;
	}

}
