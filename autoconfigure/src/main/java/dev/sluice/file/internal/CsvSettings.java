package dev.sluice.file.internal;

import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.time.ZoneId;
import java.util.List;
import java.util.Locale;

import org.jspecify.annotations.Nullable;

/**
 * How CSV is read. The components are the options of {@code FileSource.Builder}, and are
 * {@code null} or empty where the file decides.
 */
public record CsvSettings(Charset charset, @Nullable Character separator, @Nullable Integer skipLines,
		List<String> columns, List<String> optionalColumns, @Nullable Locale locale, @Nullable String dateFormat,
		@Nullable ZoneId zone) {

	public static final CsvSettings DEFAULTS = new CsvSettings(StandardCharsets.UTF_8, null, null, List.of(), List.of(),
			null, null, null);

}
