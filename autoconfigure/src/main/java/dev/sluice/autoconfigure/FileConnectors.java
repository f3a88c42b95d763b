package dev.sluice.autoconfigure;

import java.nio.file.Path;
import java.util.stream.Stream;

import dev.sluice.autoconfigure.internal.OptionalProperty;
import dev.sluice.autoconfigure.internal.RelaxedNames;
import dev.sluice.file.FileDestination;
import dev.sluice.file.FileFormat;
import dev.sluice.file.FileSource;
import dev.sluice.flow.SluiceRuntime;

/**
 * Builds the declared sources and destinations that read or write files.
 */
final class FileConnectors {

	private FileConnectors() {
	}

	static FileSource<?> source(String prefix, SourceProperties source, SluiceRuntime runtime) {
		FileSource.Builder<?> builder = FileSource.builder(source.rowType()).runtime(runtime);
		OptionalProperty.apply(prefix + ".path", source.path(), (path) -> builder.path(Path.of(path)));
		OptionalProperty.apply(prefix + ".group-id", source.groupId(), builder::groupId);
		OptionalProperty.apply(prefix + ".format", source.format(), (format) -> builder.format(format(format)));
		OptionalProperty.apply(prefix + ".glob", source.glob(), builder::glob);
		OptionalProperty.apply(prefix + ".settle-time", source.settleTime(), builder::settleTime);
		OptionalProperty.apply(prefix + ".delete-after-commit", source.deleteAfterCommit(), builder::deleteAfterCommit);
		OptionalProperty.apply(prefix + ".move-after-commit", source.moveAfterCommit(),
				(folder) -> builder.moveAfterCommit(Path.of(folder)));
		OptionalProperty.apply(prefix + ".position-directory", source.positionDirectory(),
				(folder) -> builder.positionDirectory(Path.of(folder)));
		OptionalProperty.apply(prefix + ".position-retention", source.positionRetention(), builder::positionRetention);
		OptionalProperty.apply(prefix + ".max-gzip-ratio", source.maxGzipRatio(), builder::maxGzipRatio);
		OptionalProperty.apply(prefix + ".charset", source.charset(), builder::charset);
		OptionalProperty.apply(prefix + ".separator", source.separator(), builder::separator);
		OptionalProperty.apply(prefix + ".locale", source.locale(), builder::locale);
		OptionalProperty.apply(prefix + ".date-format", source.dateFormat(), builder::dateFormat);
		OptionalProperty.apply(prefix + ".zone", source.zone(), builder::zone);
		OptionalProperty.apply(prefix + ".skip-lines", source.skipLines(), builder::skipLines);
		OptionalProperty.applyAll(prefix + ".columns", source.columns(), builder::columns);
		OptionalProperty.applyAll(prefix + ".optional-columns", source.optionalColumns(), builder::optionalColumns);
		return OptionalProperty.build(prefix, builder::build);
	}

	static FileDestination<?> destination(String prefix, DestinationProperties destination, SluiceRuntime runtime) {
		FileDestination.Builder<?> builder = FileDestination.builder(destination.rowType()).runtime(runtime);
		OptionalProperty.apply(prefix + ".directory", destination.directory(),
				(folder) -> builder.directory(Path.of(folder)));
		OptionalProperty.apply(prefix + ".format", destination.format(), (format) -> builder.format(format(format)));
		OptionalProperty.apply(prefix + ".gzip", destination.gzip(), builder::gzip);
		OptionalProperty.apply(prefix + ".file-prefix", destination.filePrefix(), builder::filePrefix);
		OptionalProperty.apply(prefix + ".max-file-size", destination.maxFileSize(),
				(size) -> builder.maxFileSize(size.toBytes()));
		OptionalProperty.apply(prefix + ".max-file-rows", destination.maxFileRows(), builder::maxFileRows);
		OptionalProperty.apply(prefix + ".roll-interval", destination.rollInterval(), builder::rollInterval);
		OptionalProperty.apply(prefix + ".subfolder-by-day", destination.subfolderByDay(), builder::subfolderByDay);
		OptionalProperty.apply(prefix + ".subfolder-by-field", destination.subfolderByField(),
				builder::subfolderByField);
		OptionalProperty.applyAll(prefix + ".columns", destination.columns(), builder::columns);
		OptionalProperty.apply(prefix + ".separator", destination.separator(), builder::separator);
		return OptionalProperty.build(prefix, builder::build);
	}

	private static FileFormat format(String name) {
		return Stream.of(FileFormat.values())
			.filter((format) -> RelaxedNames.bare(format.name()).equals(RelaxedNames.bare(name)))
			.findFirst()
			.orElseThrow(() -> new IllegalArgumentException("the formats of files are csv, json and json-lines"));
	}

}
