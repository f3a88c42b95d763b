package dev.sluice.file.internal;

import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import java.time.LocalDate;
import java.time.ZoneId;
import java.util.List;
import java.util.Objects;

import org.jspecify.annotations.Nullable;

import dev.sluice.file.FileFormat;
import dev.sluice.flow.Message;
import dev.sluice.flow.SluiceException;
import dev.sluice.flow.spi.Ack;
import dev.sluice.flow.spi.Output;
import dev.sluice.flow.spi.Reader;
import dev.sluice.flow.spi.RowRefusedException;
import dev.sluice.flow.spi.StoredPositions;
import dev.sluice.flow.spi.Transaction;
import dev.sluice.flow.spi.WriteContext;
import dev.sluice.flow.spi.Writer;
import dev.sluice.serde.JsonMapping;
import dev.sluice.serde.JsonShape;

/**
 * Encodes rows for an export, and adds them to the files of the open transaction.
 *
 * @param <T> the type of the rows
 */
public final class ExportWriter<T> implements Writer<T> {

	private final ExportSettings settings;

	private final JsonRows json;

	private final @Nullable CsvEncoder csv;

	private final byte[] jsonHeader;

	private final ExportTransaction transaction;

	public ExportWriter(ExportSettings settings, WriteContext context) {
		JsonMapping mapping = Objects.requireNonNullElseGet(settings.mapping(), context::mapping);
		this.settings = settings;
		this.json = new JsonRows(mapping, settings.type());
		this.csv = (settings.format() == FileFormat.CSV) ? csvEncoder(settings, mapping) : null;
		this.jsonHeader = ((settings.format() == FileFormat.JSON) ? "[\n" : "").getBytes(StandardCharsets.UTF_8);
		Reader<?, ?> reader = context.reader();
		this.transaction = new ExportTransaction(settings, context.groupId(),
				reader != null && "kafka".equals(reader.positionKind()));
	}

	/** Gives a view of the positions that a group has committed in the folder. */
	public static StoredPositions storedPositions(ExportSettings settings, @Nullable String group) {
		return new StoredPositions(0, (partitions) -> {
			try {
				return new ExportFolder(settings.directory(), group).state.read().positionsOf(partitions);
			}
			catch (IOException ex) {
				throw FileErrors.unreadable(settings.directory(), ex);
			}
		});
	}

	private static CsvEncoder csvEncoder(ExportSettings settings, JsonMapping mapping) {
		JsonShape shape = RowClass.shapeOf(settings.type(), mapping);
		List<String> declared = shape.properties().stream().map(JsonShape.Property::name).toList();
		for (String column : settings.columns()) {
			if (!shape.open() && !declared.contains(column)) {
				throw new SluiceException("Column " + column + " is not among the fields of "
						+ settings.type().getSimpleName() + ": " + declared + ".");
			}
		}
		boolean chosen = !settings.columns().isEmpty();
		return new CsvEncoder(chosen ? settings.columns() : declared, chosen, settings.separator());
	}

	@Override
	public @Nullable Output encode(Message<T> message) {
		if (message.isTombstone()) {
			return null;
		}
		EncodedRow row = encodeRow(message);
		return new Output() {

			@Override
			public void write(Ack ack) {
				try {
					ExportWriter.this.transaction.add(row);
				}
				catch (SluiceException ex) {
					ack.failed(ex);
					return;
				}
				ack.written();
			}

			@Override
			public long size() {
				return row.bytes().length;
			}

		};
	}

	private EncodedRow encodeRow(Message<T> message) {
		byte[] line = this.json.toLine(message.value());
		String field = this.settings.field();
		String folder = dayFolder(message);
		EncodedRow inOrder = (this.csv != null && field == null) ? this.csv.tryInOrder(line, folder) : null;
		if (inOrder != null) {
			return inOrder;
		}
		if (this.csv != null || field != null) {
			JsonFields fields = JsonFields.tryParse(line);
			if (fields == null) {
				throw new RowRefusedException("The row is not a JSON object, so it has no fields for "
						+ ((this.csv != null) ? "the columns of a CSV file" : "the name of a sub-folder"));
			}
			folder = (field != null) ? folder + fieldFolder(fields, field) : folder;
			if (this.csv != null) {
				return this.csv.encode(fields, folder);
			}
		}
		else if (this.settings.format() == FileFormat.JSON && JsonRows.isRaw(message.value())
				&& !JsonFields.isJson(line)) {
			throw new RowRefusedException("The row is not JSON, so it cannot be an element of a JSON array");
		}
		return new EncodedRow(line, folder, this.jsonHeader, 0);
	}

	private String dayFolder(Message<T> message) {
		ZoneId zone = this.settings.dayZone();
		if (zone == null) {
			return "";
		}
		Instant time = (message.timestamp() != Message.NO_TIMESTAMP) ? Instant.ofEpochMilli(message.timestamp())
				: Instant.now();
		return "day=" + LocalDate.ofInstant(time, zone) + "/";
	}

	private static String fieldFolder(JsonFields fields, String name) {
		String value = "";
		for (int field = 0; field < fields.count(); field++) {
			if (fields.name(field).equals(name)) {
				if (fields.kind(field) == '{' || fields.kind(field) == '[') {
					throw new RowRefusedException(
							"Field " + name + " is an object or an array, and names no sub-folder");
				}
				value = fields.asText(field);
			}
		}
		String folder = SafeNames.encode(name) + "=" + SafeNames.encode(value);
		if (folder.length() > SafeNames.MAX_LENGTH) {
			throw new RowRefusedException("Field " + name + " would make a sub-folder's name longer than "
					+ SafeNames.MAX_LENGTH + " characters");
		}
		return folder + "/";
	}

	@Override
	public Transaction transaction() {
		return this.transaction;
	}

	@Override
	public void close() {
		this.transaction.abort();
	}

}
