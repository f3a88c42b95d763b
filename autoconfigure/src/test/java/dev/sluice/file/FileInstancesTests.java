package dev.sluice.file;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.attribute.FileTime;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

import dev.sluice.flow.Run;
import dev.sluice.flow.SluiceException;
import dev.sluice.flow.Source;
import dev.sluice.testing.Row;

import static dev.sluice.file.TestFiles.csv;
import static dev.sluice.file.TestFiles.export;
import static dev.sluice.file.TestFiles.exported;
import static dev.sluice.file.TestFiles.write;
import static dev.sluice.testing.Waits.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

/**
 * Several bounded runs of one group at once.
 */
@Execution(ExecutionMode.CONCURRENT)
class FileInstancesTests {

	@TempDir
	Path in;

	@TempDir
	Path out;

	private Source<Row> source() {
		return FileSource.builder(Row.class).path(this.in).groupId("g").build();
	}

	@Test
	void aRunWaitsForOneThatIsAtWorkAndCanBeStoppedMeanwhile() throws IOException {
		write(this.in.resolve("a.csv"), csv(0, 50_000));
		AtomicBoolean slow = new AtomicBoolean(true);
		Run older = source().filter((row) -> {
			LockSupport.parkNanos(slow.get() ? 2_000_000 : 0);
			return true;
		}).linkTo(export(this.out).build()).submit();
		eventually().until(() -> Files.exists(this.out.resolve(".sluice/write-g/state")));
		Run stopped = source().linkTo(export(this.out).build()).submit();
		Run newer = source().linkTo(export(this.out).build()).submit();
		eventually().during(Duration.ofMillis(300)).until(() -> !newer.status().state().hasEnded());
		stopped.stop();
		eventually().until(() -> stopped.status().state().hasEnded());
		slow.set(false);
		assertThat(older.await().written()).isEqualTo(50_000);
		assertThat(newer.await().read()).isZero();
		assertThat(exported(this.out).equals(Row.range(0, 50_000))).isTrue();
		assertThat(this.in.toFile().list()).containsExactly("a.csv");
	}

	@ParameterizedTest
	@ValueSource(ints = { -4, 3600 })
	void theLeaseOfARunThatWasKilledExpiresWhateverItsClockSaid(int seconds) throws IOException {
		write(this.in.resolve("a.csv"), csv(0, 3));
		Files.setLastModifiedTime(write(this.in.resolve(".sluice-g.lease"), ""),
				FileTime.from(Instant.now().plusSeconds(seconds)));
		source().linkTo(export(this.out).build()).execute();
		assertThat(exported(this.out)).isEqualTo(Row.range(0, 3));
	}

	@Test
	void aRunThatIsStuckIsTakenOverAndRepeatsNoRow() throws IOException {
		write(this.in.resolve("a.csv"), csv(0, 3));
		CompletableFuture<Boolean> reached = new CompletableFuture<>();
		CompletableFuture<Boolean> freed = new CompletableFuture<>();
		Run stuck = source().filter((row) -> {
			reached.complete(true);
			return freed.join();
		}).linkTo(export(this.out).build()).submit();
		eventually().until(reached::isDone);
		assertThat(source().linkTo(export(this.out).build()).execute().written()).isEqualTo(3);
		freed.complete(true);
		assertThatExceptionOfType(SluiceException.class).isThrownBy(stuck::await).withMessageContaining("A newer run");
		assertThat(exported(this.out)).isEqualTo(Row.range(0, 3));
	}

}
