package dev.sluice.file;

import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.nio.file.Path;
import java.time.Duration;
import java.time.ZoneId;
import java.time.format.DateTimeFormatter;
import java.util.List;
import java.util.Locale;
import java.util.Objects;

import com.fasterxml.jackson.databind.JsonNode;
import org.jspecify.annotations.Nullable;

import dev.sluice.file.internal.CsvSettings;
import dev.sluice.file.internal.InputReader;
import dev.sluice.file.internal.InputSettings;
import dev.sluice.file.internal.ParseSettings;
import dev.sluice.flow.SluiceRuntime;
import dev.sluice.flow.spi.ReadContext;
import dev.sluice.flow.spi.Reader;
import dev.sluice.flow.spi.SourceConnector;
import dev.sluice.internal.Require;
import dev.sluice.serde.JsonMapping;

/**
 * Reads a file, or the files of a folder in the order of their names. Each may be
 * gzipped. A run reads the files that are there when it starts, and a stream watches for
 * more.
 * <p>
 * With a {@link Builder#groupId group id}, the source keeps a position for each file. A
 * later run then reads only new files and added lines, and goes on where a killed run had
 * committed.
 *
 * @param <T> the type of the rows
 */
public final class FileSource<T> extends SourceConnector<T> {

	private final InputSettings input;

	private final ParseSettings parsing;

	private final @Nullable SluiceRuntime runtime;

	private FileSource(InputSettings input, ParseSettings parsing, @Nullable SluiceRuntime runtime) {
		this.input = input;
		this.parsing = parsing;
		this.runtime = runtime;
	}

	/**
	 * Starts a source of dynamic rows. Every cell of a CSV file stays text.
	 * @return the builder
	 */
	public static Builder<JsonNode> builder() {
		return builder(JsonNode.class);
	}

	/**
	 * Starts a source of typed rows.
	 * @param <T> the type of the rows
	 * @param type their class. {@code String} and {@code byte[]} rows are JSON text.
	 * @return the builder
	 */
	public static <T> Builder<T> builder(Class<T> type) {
		return new Builder<>(type);
	}

	@Override
	public String name() {
		return String.valueOf(this.input.path().toAbsolutePath().normalize().getFileName());
	}

	@Override
	public @Nullable SluiceRuntime runtime() {
		return this.runtime;
	}

	@Override
	public Reader<?, T> open(ReadContext context) {
		return new InputReader<>(this.input, this.parsing, context);
	}

	@Override
	public boolean isResumable() {
		return this.input.canBeReadAgain();
	}

	/**
	 * Builds a {@link FileSource}. Only the path is required.
	 *
	 * @param <T> the type of the rows
	 */
	public static final class Builder<T> {

		private final Class<T> type;

		private @Nullable Path path;

		private @Nullable String glob;

		private @Nullable FileFormat format;

		private @Nullable String groupId;

		private @Nullable Path positionDirectory;

		private Duration positionRetention = Duration.ofDays(7);

		private Duration settleTime = Duration.ofSeconds(2);

		private boolean delete;

		private @Nullable Path moveTo;

		private int maxGzipRatio = ParseSettings.DEFAULT_GZIP_RATIO;

		private @Nullable JsonMapping mapping;

		private @Nullable SluiceRuntime runtime;

		private Charset charset = StandardCharsets.UTF_8;

		private @Nullable Character separator;

		private @Nullable Integer skipLines;

		private List<String> columns = List.of();

		private List<String> optionalColumns = List.of();

		private @Nullable Locale locale;

		private @Nullable String dateFormat;

		private @Nullable ZoneId zone;

		private Builder(Class<T> type) {
			this.type = Objects.requireNonNull(type, "type");
		}

		/** Names the file or the folder to read. */
		public Builder<T> path(Path fileOrFolder) {
			this.path = fileOrFolder;
			return this;
		}

		/**
		 * Chooses among a folder's files, as {@code orders-*.csv} does. A glob with a
		 * slash or two stars looks into sub-folders too.
		 */
		public Builder<T> glob(String glob) {
			this.glob = glob;
			return this;
		}

		/** Sets the format of all files. By default each file's name tells it. */
		public Builder<T> format(FileFormat format) {
			this.format = format;
			return this;
		}

		/** Names the positions. Without a group id, each run reads everything. */
		public Builder<T> groupId(String groupId) {
			this.groupId = Require.text(groupId, "groupId");
			return this;
		}

		/**
		 * Says where the positions go if no destination stores them. By default that is
		 * the hidden folder {@code .sluice} beside the input.
		 */
		public Builder<T> positionDirectory(Path directory) {
			this.positionDirectory = directory;
			return this;
		}

		/**
		 * Sets how long a position is kept after its file is gone, by default seven days.
		 * A file that comes back later is read as a new one.
		 */
		public Builder<T> positionRetention(Duration time) {
			Checks.require(!time.isNegative(), "positionRetention must not be negative");
			this.positionRetention = time;
			return this;
		}

		/**
		 * Sets how long a file must have been unchanged before it is read, by default two
		 * seconds. Zero suits files that are renamed into place when they are whole.
		 */
		public Builder<T> settleTime(Duration time) {
			Checks.require(!time.isNegative(), "settleTime must not be negative");
			this.settleTime = time;
			return this;
		}

		/** Deletes each file once all of its rows are committed. */
		public Builder<T> deleteAfterCommit(boolean delete) {
			this.delete = delete;
			return this;
		}

		/** Moves each file into this folder once all of its rows are committed. */
		public Builder<T> moveAfterCommit(Path directory) {
			this.moveTo = directory;
			return this;
		}

		/**
		 * Refuses a gzipped file that expands past 64 MiB and to more than so many times
		 * its size, by default 200.
		 */
		public Builder<T> maxGzipRatio(int ratio) {
			this.maxGzipRatio = Require.positive(ratio, "maxGzipRatio");
			return this;
		}

		/** Reads typed rows with this mapper in place of the application's. */
		public Builder<T> mapping(JsonMapping mapping) {
			this.mapping = mapping;
			return this;
		}

		/** Makes the source's runs part of an application's runtime. */
		public Builder<T> runtime(SluiceRuntime runtime) {
			this.runtime = runtime;
			return this;
		}

		/** Sets the charset of CSV files, by default UTF-8. JSON is always UTF-8. */
		public Builder<T> charset(Charset charset) {
			this.charset = Objects.requireNonNull(charset, "charset");
			return this;
		}

		/**
		 * Sets what separates CSV cells. By default the header shows whether it is a
		 * comma, a semicolon, a tab or a vertical bar.
		 */
		public Builder<T> separator(char separator) {
			this.separator = Checks.separator(separator);
			return this;
		}

		/**
		 * Says how many lines of a CSV file come before its header. By default the header
		 * is looked for.
		 */
		public Builder<T> skipLines(int lines) {
			Require.notNegative(lines, "skipLines");
			this.skipLines = lines;
			return this;
		}

		/** Names the columns of CSV files that have no header. */
		public Builder<T> columns(String... names) {
			this.columns = List.of(names);
			return this;
		}

		/**
		 * Names properties of the row's class for which a CSV file need have no column.
		 */
		public Builder<T> optionalColumns(String... properties) {
			this.optionalColumns = List.of(properties);
			return this;
		}

		/** Sets the decimal separator of CSV numbers, and the language of month names. */
		public Builder<T> locale(Locale locale) {
			this.locale = locale;
			return this;
		}

		/**
		 * Sets a {@link DateTimeFormatter} pattern for CSV dates, such as
		 * {@code dd/MM/yyyy[ HH:mm]}. ISO 8601 is still read.
		 */
		public Builder<T> dateFormat(String pattern) {
			Checks.require(!DateTimeFormatter.ofPattern(pattern).toString().isEmpty(), "dateFormat must not be empty");
			this.dateFormat = pattern;
			return this;
		}

		/** Sets the zone of CSV times that have no offset, where the class needs one. */
		public Builder<T> zone(ZoneId zone) {
			this.zone = zone;
			return this;
		}

		/**
		 * Builds the source. It touches no file until it is run.
		 * @return the source
		 */
		public FileSource<T> build() {
			Path input = Checks.present(this.path, "A FileSource needs a path");
			Checks.require(!this.delete || this.moveTo == null, "Choose one of deleteAfterCommit and moveAfterCommit");
			Checks.require(
					this.moveTo == null
							|| !this.moveTo.toAbsolutePath().normalize().equals(input.toAbsolutePath().normalize()),
					"moveAfterCommit needs another folder than the one that is read");
			Checks.require(this.positionDirectory == null || this.groupId != null,
					"positionDirectory needs a groupId. Without one no position is kept, and each run reads everything");
			CsvSettings csv = new CsvSettings(this.charset, this.separator, this.skipLines, this.columns,
					this.optionalColumns, this.locale, this.dateFormat, this.zone);
			Checks.require(this.format == null || this.format == FileFormat.CSV || csv.equals(CsvSettings.DEFAULTS),
					"charset, separator, skipLines, columns, optionalColumns, locale, dateFormat and zone "
							+ "apply only to CSV, but the format is " + this.format);
			return new FileSource<>(
					new InputSettings(input, this.glob, this.groupId, this.positionDirectory, this.positionRetention,
							this.settleTime, true, this.delete, this.moveTo),
					new ParseSettings(this.type, this.mapping, this.format, this.maxGzipRatio, csv), this.runtime);
		}

	}

}
