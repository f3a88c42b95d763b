package dev.sluice.file.internal;

import java.nio.file.Path;
import java.time.Duration;
import java.time.ZoneId;
import java.util.List;

import org.jspecify.annotations.Nullable;

import dev.sluice.file.FileFormat;
import dev.sluice.serde.JsonMapping;

/**
 * How an export is written. The components are the options of
 * {@code FileDestination.Builder}.
 */
public record ExportSettings(Path directory, Class<?> type, @Nullable JsonMapping mapping, FileFormat format,
		boolean gzip, String filePrefix, long maxFileSize, long maxFileRows, Duration rollInterval,
		@Nullable ZoneId dayZone, @Nullable String field, List<String> columns, char separator) {

	String extension() {
		String plain = switch (this.format) {
			case CSV -> (this.separator == '\t') ? ".tsv" : ".csv";
			case JSON -> ".json";
			case JSON_LINES -> ".jsonl";
		};
		return this.gzip ? plain + ".gz" : plain;
	}

}
