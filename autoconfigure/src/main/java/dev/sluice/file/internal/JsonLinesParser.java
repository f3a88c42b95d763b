package dev.sluice.file.internal;

import java.io.IOException;
import java.io.InputStream;
import java.nio.charset.StandardCharsets;
import java.util.Arrays;
import java.util.function.BiConsumer;
import java.util.stream.Stream;

import dev.sluice.flow.Origin;
import dev.sluice.flow.SluiceException;

/**
 * Makes a record of each line that is not blank.
 */
final class JsonLinesParser implements RecordParser {

	private static final byte[] BYTE_ORDER_MARK = { (byte) 0xEF, (byte) 0xBB, (byte) 0xBF };

	private final String name;

	private final LineSplitter splitter;

	JsonLinesParser(String name, InputStream input) {
		this.name = name;
		this.splitter = new LineSplitter(input, name);
	}

	@Override
	public boolean read(BiConsumer<Origin, FileRecord> records) throws IOException {
		return this.splitter.read((number, bytes, from, to) -> {
			// Files that were joined have a byte order mark at the start of each part.
			int start = Arrays.equals(bytes, from, Math.min(to, from + 3), BYTE_ORDER_MARK, 0, 3) ? from + 3 : from;
			int text = start;
			while (text < to && (bytes[text] == ' ' || bytes[text] == '\t')) {
				text++;
			}
			if (text < to) {
				Origin origin = Origin.ofLine(this.name, number);
				if (bytes[text] < 0) {
					refuseUtf16(origin, new String(bytes, text, Math.min(2, to - text), StandardCharsets.ISO_8859_1));
				}
				records.accept(origin, new JsonRecord(Arrays.copyOfRange(bytes, start, to)));
			}
		});
	}

	/** Refuses a text by its first bytes, which are given one in each character. */
	static void refuseUtf16(Origin origin, String start) {
		if (Stream.of("\u00FF\u00FE", "\u00FE\u00FF", "{\0", "\0{", "[\0", "\0[", "\0\0").anyMatch(start::startsWith)) {
			throw new SluiceException("The text at " + origin + " is UTF-16 or UTF-32. Save the file as UTF-8.");
		}
	}

	@Override
	public long nextOffset() {
		return this.splitter.nextLine();
	}

}
