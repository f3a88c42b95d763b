package dev.sluice.file;

import java.nio.file.Path;
import java.time.Duration;
import java.time.ZoneId;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;

import com.fasterxml.jackson.databind.JsonNode;
import org.jspecify.annotations.Nullable;

import dev.sluice.file.internal.ExportSettings;
import dev.sluice.file.internal.ExportWriter;
import dev.sluice.flow.SluiceRuntime;
import dev.sluice.flow.spi.DestinationConnector;
import dev.sluice.flow.spi.Reader;
import dev.sluice.flow.spi.StoredPositions;
import dev.sluice.flow.spi.WriteContext;
import dev.sluice.flow.spi.Writer;
import dev.sluice.internal.Require;
import dev.sluice.serde.JsonMapping;

/**
 * Writes rows into new files in a folder, exactly once. The source's position is
 * committed with the files, in the hidden sub-folder {@code .sluice}. A file gets its
 * name only when it is whole and committed, and never changes afterwards. Tombstones are
 * skipped.
 *
 * @param <T> the type of the rows
 */
public final class FileDestination<T> implements DestinationConnector<T> {

	private final ExportSettings settings;

	private final @Nullable SluiceRuntime runtime;

	private FileDestination(ExportSettings settings, @Nullable SluiceRuntime runtime) {
		this.settings = settings;
		this.runtime = runtime;
	}

	/**
	 * Starts a destination of dynamic rows.
	 * @return the builder
	 */
	public static Builder<JsonNode> builder() {
		return builder(JsonNode.class);
	}

	/**
	 * Starts a destination of typed rows.
	 * @param <T> the type of the rows
	 * @param type their class. {@code String} and {@code byte[]} rows are JSON text.
	 * @return the builder
	 */
	public static <T> Builder<T> builder(Class<T> type) {
		return new Builder<>(type);
	}

	@Override
	public @Nullable SluiceRuntime runtime() {
		return this.runtime;
	}

	@Override
	public Writer<T> open(WriteContext context) {
		return new ExportWriter<>(this.settings, context);
	}

	@Override
	public boolean writesInBackground() {
		return false;
	}

	@Override
	public StoredPositions storedPositions(Reader<?, ?> source) {
		return ExportWriter.storedPositions(this.settings, source.groupId());
	}

	/**
	 * Builds a {@link FileDestination}. Only the directory is required.
	 *
	 * @param <T> the type of the rows
	 */
	public static final class Builder<T> {

		private final Class<T> type;

		private @Nullable Path directory;

		private FileFormat format = FileFormat.JSON_LINES;

		private boolean gzip;

		private String filePrefix = "part";

		private long maxFileSize = 128L << 20;

		private long maxFileRows = Long.MAX_VALUE;

		private Duration rollInterval = Duration.ofMinutes(1);

		private @Nullable ZoneId dayZone;

		private @Nullable String field;

		private List<String> columns = List.of();

		private char separator = ',';

		private @Nullable JsonMapping mapping;

		private @Nullable SluiceRuntime runtime;

		private Builder(Class<T> type) {
			this.type = Objects.requireNonNull(type, "type");
		}

		/** Names the folder, which is created if it is missing. */
		public Builder<T> directory(Path directory) {
			this.directory = directory;
			return this;
		}

		/** Sets the format, by default JSON Lines. */
		public Builder<T> format(FileFormat format) {
			this.format = Objects.requireNonNull(format, "format");
			return this;
		}

		/** Compresses each file, and adds {@code .gz} to its name. */
		public Builder<T> gzip(boolean gzip) {
			this.gzip = gzip;
			return this;
		}

		/** Sets the start of each file's name, by default {@code part}. */
		public Builder<T> filePrefix(String prefix) {
			Checks.require(prefix.matches("[A-Za-z0-9][\\w.-]{0,99}"),
					"filePrefix must start with a letter or a digit, and have up to 100 of those, dots, dashes and underscores");
			this.filePrefix = prefix;
			return this;
		}

		/**
		 * Bounds a file's bytes before compression, by default to 128 MiB. A single row
		 * that is larger gets a file of its own.
		 */
		public Builder<T> maxFileSize(long bytes) {
			this.maxFileSize = Require.positive(bytes, "maxFileSize");
			return this;
		}

		/** Bounds a file's rows. By default only its size is bounded. */
		public Builder<T> maxFileRows(long rows) {
			this.maxFileRows = Require.positive(rows, "maxFileRows");
			return this;
		}

		/**
		 * Sets how long a stream gathers rows before it commits their files, by default
		 * one minute. That happens whether or not more rows come.
		 */
		public Builder<T> rollInterval(Duration interval) {
			Checks.require(interval.compareTo(Duration.ZERO) > 0 && interval.compareTo(Duration.ofDays(1)) <= 0,
					"rollInterval must be positive, and at most one day");
			this.rollInterval = interval;
			return this;
		}

		/**
		 * Sorts rows into sub-folders such as {@code day=2030-12-31}, by the day of each
		 * record's timestamp in this zone. A record without one counts as of today.
		 */
		public Builder<T> subfolderByDay(ZoneId zone) {
			this.dayZone = Objects.requireNonNull(zone, "zone");
			return this;
		}

		/**
		 * Sorts rows into sub-folders such as {@code country=DE}, by a top-level field as
		 * JSON names it. These are inside the days' folders, if there are any.
		 */
		public Builder<T> subfolderByField(String name) {
			this.field = Require.text(name, "subfolderByField");
			return this;
		}

		/** Chooses the CSV columns and their order. Other fields are left out. */
		public Builder<T> columns(String... names) {
			Checks.require(Stream.of(names).distinct().count() == names.length, "columns must not name a field twice");
			this.columns = List.of(names);
			return this;
		}

		/** Sets what separates CSV cells, by default a comma. */
		public Builder<T> separator(char separator) {
			this.separator = Checks.separator(separator);
			return this;
		}

		/** Writes typed rows with this mapper in place of the application's. */
		public Builder<T> mapping(JsonMapping mapping) {
			this.mapping = mapping;
			return this;
		}

		/** Makes the destination's runs part of an application's runtime. */
		public Builder<T> runtime(SluiceRuntime runtime) {
			this.runtime = runtime;
			return this;
		}

		/**
		 * Builds the destination. It touches no file until it is run.
		 * @return the destination
		 */
		public FileDestination<T> build() {
			Checks.require(this.columns.isEmpty() || this.format == FileFormat.CSV, "columns needs the format CSV");
			Checks.require(this.separator == ',' || this.format == FileFormat.CSV, "separator needs the format CSV");
			return new FileDestination<>(
					new ExportSettings(Checks.present(this.directory, "A FileDestination needs a directory"), this.type,
							this.mapping, this.format, this.gzip, this.filePrefix, this.maxFileSize, this.maxFileRows,
							this.rollInterval, this.dayZone, this.field, this.columns, this.separator),
					this.runtime);
		}

	}

}
