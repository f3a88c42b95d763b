package dev.sluice.flow;

import java.net.ConnectException;
import java.sql.SQLException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.read.ListAppender;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Isolated;
import org.slf4j.LoggerFactory;
import org.springframework.dao.CannotAcquireLockException;

import dev.sluice.jdbc.JdbcDestination;
import dev.sluice.testing.TestDatabase;

import static org.assertj.core.api.Assertions.assertThat;

/**
 * An outage that ends before the outage timeout still shows in the log.
 */
@Isolated("It changes a logger, and a starting application resets them all")
class OutageWarningTests {

	private final AtomicInteger calls = new AtomicInteger();

	private final MemorySource<Integer> source = MemorySource.of(List.of(7));

	@Test
	void aStepThatIsRetriedIsWarnedOfOnceAndWithoutData() {
		Network network = this.source
			.mapAsync((n) -> isDown() ? CompletableFuture.<Integer>failedFuture(new ConnectException("secret"))
					: CompletableFuture.completedFuture(n))
			.linkTo(Destination.discard());
		assertThat(warningsOf(network)).singleElement()
			.asString()
			.contains("retrying the record at row 1 of memory in step 1", "ConnectException")
			.doesNotContain("secret");
	}

	@Test
	void aSinkThatIsRetriedIsWarnedOfOnce() {
		Network network = this.source.linkTo(Destination.<Integer>ofBatches((rows) -> {
			if (isDown()) {
				throw new OutageException("The warehouse is down");
			}
		}));
		assertThat(warningsOf(network)).singleElement().asString().contains("the sink", "The warehouse is down");
	}

	@Test
	void aRowThatADatabaseDestinationRetriesIsWarnedOfOnceAndWithoutData() {
		Network network = MemorySource.of(List.of(7, 8))
			.linkTo(JdbcDestination.<Integer>builder(TestDatabase.h2("mem:").dataSource()).writer((rows) -> {
				if (rows.contains(7)) {
					throw new CannotAcquireLockException("secret", new SQLException("secret", "40001"));
				}
			}).build())
			.onError(ErrorPolicy.skip());
		assertThat(warningsOf(network)).singleElement()
			.asString()
			.contains("retrying rows in the database", "40001")
			.doesNotContain("secret");
	}

	private boolean isDown() {
		return this.calls.incrementAndGet() <= 3;
	}

	private static List<String> warningsOf(Network network) {
		Logger logger = (Logger) LoggerFactory.getLogger("dev.sluice.flow.internal.OutageWarning");
		ListAppender<ILoggingEvent> log = new ListAppender<>();
		log.start();
		logger.addAppender(log);
		logger.setLevel(Level.WARN);
		try {
			new VirtualClock().start(network.named("warned"), Plan.Mode.STREAM).await();
		}
		finally {
			logger.setLevel(null);
			logger.detachAppender(log);
		}
		return log.list.stream()
			.map(ILoggingEvent::getFormattedMessage)
			.filter((message) -> message.startsWith("warned:"))
			.toList();
	}

}
