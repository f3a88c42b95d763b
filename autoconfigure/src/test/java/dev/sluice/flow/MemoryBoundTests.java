package dev.sluice.flow;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import java.util.stream.Stream;

import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

import dev.sluice.testing.ChildJvm;
import dev.sluice.testing.Waits;

import static org.assertj.core.api.Assertions.assertThat;

/**
 * Runs whose rows would take gigabytes finish in a heap of 256 MB.
 */
@Execution(ExecutionMode.CONCURRENT)
class MemoryBoundTests {

	@ParameterizedTest
	@CsvSource({ "large-rows, 12000 0", "large-rows-workers, 12000 0", "large-rows-async, 12000 0", "trees, 30 0",
			"trees-workers, 30 0", "trees-async, 30 0", "million-rows, 4 2", "million-messages, 4 2",
			"large-source, 1000 0" })
	void theRunFinishes(String job, String writtenAndSkipped, @TempDir Path folder) throws Exception {
		Path log = folder.resolve("log");
		ChildJvm
			.start(ChildJvm.ownClassPath(),
					List.of("-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC", "-Xmx256m", "-XX:+ExitOnOutOfMemoryError"),
					log, Jobs.class.getName(), job, folder.toString())
			.waitFor();
		assertThat(Files.readString(log).strip()).isEqualTo(writtenAndSkipped);
	}

	static final class Jobs {

		public static void main(String[] args) throws IOException {
			String job = args[0];
			Flow<?> rows = rows(job, Path.of(args[1], "in.jsonl"));
			if (job.endsWith("async")) {
				rows = rows
					.mapAsync((row) -> new CompletableFuture<>().completeOnTimeout(row, 200, TimeUnit.MILLISECONDS));
			}
			// The sink would take rows for an hour if it were not flushed.
			RunResult result = rows
				.linkTo(Destination.ofBatches(100_000, Duration.ofHours(1), (batch) -> Waits.work(20)))
				.workers(job.endsWith("workers") ? 8 : 1)
				.ordering(Ordering.NONE)
				.onError(ErrorPolicy.skip())
				.execute();
			System.out.println(result.written() + " " + result.skipped());
		}

		private static Flow<?> rows(String job, Path file) throws IOException {
			if (job.startsWith("trees")) {
				Files.write(file, Collections.nCopies(30, "[" + "{},".repeat(300_000) + "{}]"));
				return JsonLinesSource.of(file).map((tree) -> tree);
			}
			if (job.equals("million-rows")) {
				return MemorySource.of(List.of(2, 1_000_000, 1_000_000, 2))
					.flatMap((count) -> (Iterable<Document>) () -> IntStream.range(0, count)
						.mapToObj((n) -> Document.of(200))
						.iterator());
			}
			if (job.equals("million-messages")) {
				return MemorySource.of(List.of(2, 1_000_000, 1_000_000, 2))
					.<Document>through((message, next) -> IntStream.range(0, message.value())
						.forEach((n) -> next.accept(message.withValue(Document.of(200)))));
			}
			if (job.equals("large-source")) {
				return MemorySource
					.<Document>of(() -> Stream.generate(() -> Document.of(1 << 20)).limit(1000).iterator());
			}
			return MemorySource.of(NetworkTests.numbers(12_000)).map((n) -> Document.of(50_000));
		}

	}

	record Document(Map<String, List<String>> parts) {

		static Document of(int size) {
			return new Document(Map.of("body", List.of("x".repeat(size))));
		}

	}

}
