package dev.sluice.file.internal;

import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.function.BiConsumer;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import com.fasterxml.jackson.core.json.JsonReadFeature;

import dev.sluice.flow.InvalidRowException;
import dev.sluice.flow.Origin;
import dev.sluice.flow.SluiceException;
import dev.sluice.serde.JsonException;

/**
 * Makes a record of each element of an array, and of each object that stands on its own.
 * Jackson finds where they end, and accepts all that it can while it does. The mapper
 * judges each later, so a {@code NaN} or a comment costs one record and not the file.
 */
final class JsonArrayParser implements RecordParser {

	private static final int PIECE = 1 << 18;

	private static final JsonFactory LENIENT = JsonFactory.builder()
		.disable(JsonFactory.Feature.INTERN_FIELD_NAMES)
		.enable(JsonReadFeature.ALLOW_JAVA_COMMENTS, JsonReadFeature.ALLOW_YAML_COMMENTS,
				JsonReadFeature.ALLOW_SINGLE_QUOTES, JsonReadFeature.ALLOW_UNQUOTED_FIELD_NAMES,
				JsonReadFeature.ALLOW_UNESCAPED_CONTROL_CHARS, JsonReadFeature.ALLOW_BACKSLASH_ESCAPING_ANY_CHARACTER,
				JsonReadFeature.ALLOW_LEADING_ZEROS_FOR_NUMBERS, JsonReadFeature.ALLOW_LEADING_PLUS_SIGN_FOR_NUMBERS,
				JsonReadFeature.ALLOW_LEADING_DECIMAL_POINT_FOR_NUMBERS,
				JsonReadFeature.ALLOW_TRAILING_DECIMAL_POINT_FOR_NUMBERS, JsonReadFeature.ALLOW_NON_NUMERIC_NUMBERS,
				JsonReadFeature.ALLOW_TRAILING_COMMA)
		.streamReadConstraints(StreamReadConstraints.builder().maxNumberLength(FileContent.MAX_RECORD).build())
		.build();

	/** Words of Jackson's messages, and what they mean. */
	private static final List<Map.Entry<String, String>> CAUSES = List.of(Map.entry("end-of-input", "it is cut off"),
			Map.entry("UTF-8", "it is not UTF-8"), Map.entry("'`'", "it has a Markdown code fence"),
			Map.entry("comma", "a comma is missing, or a quote is not escaped"),
			Map.entry("Unrecognized token", "it has a word without double quotes that is not true, false or null"));

	private final String name;

	private final RowClass rowClass;

	private final KeptBytes kept;

	private final JsonParser parser;

	private long next = 1;

	private boolean inArray;

	JsonArrayParser(String name, InputStream input, RowClass rowClass) throws IOException {
		this.name = name;
		this.rowClass = rowClass;
		this.kept = new KeptBytes(input);
		this.parser = LENIENT.createParser(this.kept);
	}

	@Override
	public boolean read(BiConsumer<Origin, FileRecord> records) throws IOException {
		try {
			long end = this.kept.from + PIECE;
			while (this.kept.from < end) {
				JsonToken token = this.parser.nextToken();
				if (token == null) {
					return false;
				}
				if (token == (this.inArray ? JsonToken.END_ARRAY : JsonToken.START_ARRAY)) {
					this.inArray = !this.inArray;
					this.kept.from = this.parser.currentLocation().getByteOffset();
				}
				else {
					readElement(records);
				}
			}
			return true;
		}
		catch (JsonProcessingException ex) {
			throw malformed(ex);
		}
	}

	private void readElement(BiConsumer<Origin, FileRecord> records) throws IOException {
		JsonLocation start = this.parser.currentTokenLocation();
		this.kept.from = start.getByteOffset();
		this.parser.skipChildren().finishToken();
		long end = this.parser.currentLocation().getByteOffset();
		byte[] json = this.kept.upTo(end);
		if (!this.inArray && this.next == 1) {
			refuseWrapper(json);
		}
		this.kept.from = end;
		records.accept(Origin.ofRow(this.name, this.next++), new Element(json, start.getLineNr(), start.getColumnNr()));
	}

	// As one row, {"orders": [..]} would give a row of nulls and no error.
	private void refuseWrapper(byte[] json) {
		JsonFields fields = JsonFields.tryParse(json);
		if (fields == null || !mayBeWrapper(fields)) {
			return;
		}
		for (int i = 0; i < fields.count(); i++) {
			if (fields.isArrayOfObjects(i) && !this.rowClass.declares(fields.name(i))) {
				throw new SluiceException("File " + this.name + " holds an object whose field number " + (i + 1)
						+ " has the rows. Only a top-level array is read: take it out first, as jq .name does.");
			}
		}
	}

	private boolean mayBeWrapper(JsonFields fields) {
		return this.rowClass.isTyped()
				? 2 * fields.names().filter(this.rowClass::declares).count() <= this.rowClass.properties().size()
				: fields.count() == 1;
	}

	// Jackson's message quotes the data, so it is neither repeated nor the cause.
	private SluiceException malformed(JsonProcessingException failure) {
		JsonLocation where = Objects.requireNonNullElse(failure.getLocation(), this.parser.currentLocation());
		String message = String.valueOf(failure.getOriginalMessage());
		String reason = (failure instanceof StreamConstraintsException) ? message
				: CAUSES.stream()
					.filter((cause) -> message.contains(cause.getKey()))
					.map(Map.Entry::getValue)
					.findFirst()
					.orElse("it has a character that does not belong there");
		return new SluiceException("File " + this.name + " is not JSON at line " + where.getLineNr() + ", column "
				+ where.getColumnNr() + ": " + reason + ". The rows from there on cannot be read.");
	}

	@Override
	public long nextOffset() {
		return this.next;
	}

	/** Keeps what the parser has read since the start of the current element. */
	private final class KeptBytes extends FilterInputStream {

		private byte[] buffer = new byte[1 << 14];

		private int length;

		/** The place in the stream of the buffer's first byte. */
		private long start;

		/** The place in the stream of the first byte that is still needed. */
		private long from;

		KeptBytes(InputStream input) {
			super(input);
		}

		@Override
		public int read(byte[] bytes, int offset, int most) throws IOException {
			int unneeded = (int) (this.from - this.start);
			if (unneeded > 0) {
				this.length -= unneeded;
				this.start = this.from;
				System.arraycopy(this.buffer, unneeded, this.buffer, 0, this.length);
			}
			if (this.length > FileContent.MAX_RECORD) {
				throw FileContent.tooLong(Origin.ofRow(JsonArrayParser.this.name, nextOffset()),
						"The rows must be the elements of a top-level array.");
			}
			int read = this.in.read(bytes, offset, most);
			if (read > 0) {
				if (this.length + read > this.buffer.length) {
					this.buffer = Arrays.copyOf(this.buffer, Math.min(2 * this.length, FileContent.MAX_RECORD) + read);
				}
				System.arraycopy(bytes, offset, this.buffer, this.length, read);
				this.length += read;
			}
			return read;
		}

		byte[] upTo(long end) {
			return Arrays.copyOfRange(this.buffer, (int) (this.from - this.start), (int) (end - this.start));
		}

	}

	private static final class Element extends JsonRecord {

		private final int line;

		private final int column;

		Element(byte[] json, int line, int column) {
			super(json);
			this.line = line;
			this.column = column;
		}

		@Override
		public RuntimeException locate(JsonException failure) {
			return new InvalidRowException("In the element at line " + this.line + ", column " + this.column, failure);
		}

	}

}
