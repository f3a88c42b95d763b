package dev.sluice.file.internal;

import java.util.Locale;

import org.jspecify.annotations.Nullable;

import dev.sluice.file.FileFormat;
import dev.sluice.serde.JsonMapping;

/**
 * How a source turns a file into rows. The components are the options of
 * {@code FileSource.Builder}.
 */
public record ParseSettings(Class<?> type, @Nullable JsonMapping mapping, @Nullable FileFormat format, int maxGzipRatio,
		CsvSettings csv) {

	public static final int DEFAULT_GZIP_RATIO = 200;

	/** Gives a file's format, or {@code null} if neither it nor its name is known. */
	@Nullable FileFormat formatOf(String fileName) {
		if (this.format != null) {
			return this.format;
		}
		String name = fileName.toLowerCase(Locale.ROOT);
		name = name.endsWith(".gz") ? name.substring(0, name.length() - 3) : name;
		return switch (name.substring(Math.max(0, name.lastIndexOf('.')))) {
			case ".csv", ".tsv" -> FileFormat.CSV;
			case ".json" -> FileFormat.JSON;
			case ".jsonl", ".ndjson" -> FileFormat.JSON_LINES;
			default -> null;
		};
	}

}
