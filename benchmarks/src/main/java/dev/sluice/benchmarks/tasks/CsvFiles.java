package dev.sluice.benchmarks.tasks;

import java.io.BufferedReader;
import java.io.BufferedWriter;
import java.io.FileOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Instant;
import java.util.Map;
import java.util.concurrent.ExecutionException;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.consumer.OffsetAndMetadata;
import org.apache.kafka.common.TopicPartition;

import org.springframework.util.FileSystemUtils;

import dev.sluice.benchmarks.harness.Contender.Task;
import dev.sluice.benchmarks.harness.Job;
import dev.sluice.benchmarks.harness.Trial;
import dev.sluice.benchmarks.orders.FlatOrder;
import dev.sluice.file.FileDestination;
import dev.sluice.file.FileFormat;
import dev.sluice.file.FileSource;

/**
 * Imports and exports CSV. Making the input and checking the output are not timed.
 */
public final class CsvFiles {

	private CsvFiles() {
	}

	public static Task sluiceImport(boolean transactional) {
		return importing((job, file) -> FileSource.builder(FlatOrder.class)
			.path(file)
			.groupId(job.group() + "-files")
			.build()
			.linkTo(Networks.destination(job, FlatOrder.class)
				.key(FlatOrder::customer)
				.transactional(transactional)
				.build())
			.execute());
	}

	public static Task sluiceExport() {
		return exporting((job, folder) -> Networks.source(job, FlatOrder.class)
			.build()
			.linkTo(FileDestination.builder(FlatOrder.class).directory(folder).format(FileFormat.CSV).build())
			.execute());
	}

	/** Gives the contender a file with as many orders as the job's input topic has. */
	public static Task importing(FileWork work) {
		return inFolder((trial, folder) -> {
			Path file = folder.resolve("orders.csv");
			try (BufferedWriter writer = Files.newBufferedWriter(file)) {
				writer.write(FlatOrder.HEADER + "\n");
				for (int n = 0; n < trial.job().records(); n++) {
					writer.write(FlatOrder.csv(n) + "\n");
				}
			}
			try (FileOutputStream written = new FileOutputStream(file.toFile(), true)) {
				written.getFD().sync();
			}
			Files.setLastModifiedTime(file, FileTime.from(Instant.now().minusSeconds(60)));
			trial.startClock();
			work.run(trial.job(), file);
			trial.stopClock();
			markInputAsRead(trial.job());
		});
	}

	/** Gives the contender an empty folder, and takes the lines of its CSV files. */
	public static Task exporting(FileWork work) {
		return inFolder((trial, folder) -> {
			trial.startClock();
			work.run(trial.job(), folder);
			trial.stopClock();
			try (Stream<Path> files = Files.list(folder)) {
				for (Path file : files.filter(Files::isRegularFile).sorted().toList()) {
					receive(trial, file);
				}
			}
		});
	}

	private static void receive(Trial trial, Path file) throws IOException {
		try (BufferedReader reader = Files.newBufferedReader(file)) {
			if (!FlatOrder.HEADER.equals(reader.readLine())) {
				throw new IOException("An exported file has the wrong header");
			}
			reader.lines().forEach((line) -> trial.received(line.split(",", 3)[1], line));
		}
	}

	// The referee wants the input topic committed, which here only gives the count.
	private static void markInputAsRead(Job job) throws InterruptedException, ExecutionException {
		Map<TopicPartition, OffsetAndMetadata> ends = IntStream.range(0, job.ends().size())
			.boxed()
			.collect(Collectors.toMap((partition) -> new TopicPartition(job.input(), partition),
					(partition) -> new OffsetAndMetadata(job.ends().get(partition))));
		try (Admin admin = Admin.create(job.connection())) {
			admin.alterConsumerGroupOffsets(job.group(), ends).all().get();
		}
	}

	private static Task inFolder(FolderTask task) {
		return (trial) -> {
			Path folder = Files.createTempDirectory("orders");
			try {
				task.run(trial, folder);
			}
			finally {
				FileSystemUtils.deleteRecursively(folder);
			}
		};
	}

	/** The timed part of a run. */
	public interface FileWork {

		void run(Job job, Path fileOrFolder) throws Exception;

	}

	private interface FolderTask {

		void run(Trial trial, Path folder) throws Exception;

	}

}
