package dev.sluice.kafka.internal;

import java.time.Duration;

import org.apache.kafka.clients.consumer.OffsetOutOfRangeException;
import org.apache.kafka.common.errors.WakeupException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

import dev.sluice.flow.Blame;
import dev.sluice.flow.FatalException;
import dev.sluice.flow.OutageException;
import dev.sluice.flow.SluiceException;
import dev.sluice.flow.SluiceRuntime;
import dev.sluice.flow.spi.BlameHints;
import dev.sluice.flow.spi.Failures;
import dev.sluice.kafka.BrokerLostException;
import dev.sluice.kafka.MissingTopicException;

/**
 * The work of a lookup table's thread: it connects, loads, follows the topic, catches up
 * when a caller wants that, and recovers from failures.
 *
 * @param <T> the type of the rows
 */
final class TableThread<T> implements Runnable {

	private static final Logger logger = LoggerFactory.getLogger(TableThread.class);

	/** How soon a table that nobody asks notices a new partition or an outage. */
	private static final Duration CHECK_INTERVAL = Duration.ofSeconds(2);

	private static final Duration RETRY_INTERVAL = Duration.ofMillis(250);

	final CatchUps catchUps = new CatchUps(this::wakeUp);

	private final SourceSettings<T> source;

	private final SluiceRuntime runtime;

	private final String name;

	private final long maxBytes;

	private volatile @Nullable TableConsumer<T> consumer;

	private volatile @Nullable TableLoader<T> loader;

	/** The loader, once it has read the whole topic. */
	private volatile @Nullable TableLoader<T> loaded;

	private volatile boolean ended;

	private boolean wasLoaded;

	private long lastCatchUp;

	TableThread(SourceSettings<T> source, SluiceRuntime runtime, String name, long maxBytes) {
		this.source = source;
		this.runtime = runtime;
		this.name = name;
		this.maxBytes = maxBytes;
	}

	@Nullable TableLoader<T> loaded() {
		return this.ended ? null : this.loaded;
	}

	TableRows.Size size() {
		TableLoader<T> current = this.loader;
		return (current != null) ? current.rows.size() : new TableRows.Size(0, 0);
	}

	private void wakeUp() {
		TableConsumer<T> current = this.consumer;
		if (current != null && this.loaded != null) {
			current.wakeUp();
		}
	}

	@Override
	public void run() {
		try {
			while (!this.ended) {
				if (!catchUpAndFollow()) {
					this.catchUps.awaitWanted(RETRY_INTERVAL);
				}
			}
		}
		catch (InterruptedException | RuntimeException | Error ex) {
			dropRows();
			fail(new FatalException(describe(Failures.describe(ex)), ex));
		}
		finally {
			dropRows();
			TableConsumer<T> current = this.consumer;
			if (current != null) {
				current.close();
			}
		}
	}

	private boolean catchUpAndFollow() {
		long begun = System.nanoTime();
		try {
			TableLoader<T> current = catchUp(begun);
			long caughtUp = System.nanoTime();
			while (!this.catchUps.isWanted() && System.nanoTime() - caughtUp < CHECK_INTERVAL.toNanos()) {
				current.follow(CHECK_INTERVAL);
			}
		}
		catch (WakeupException ex) {
			// It was meant for a poll that had just ended.
		}
		catch (OffsetOutOfRangeException ex) {
			reload("records were deleted before they were read");
		}
		catch (TableLoader.TooLargeException ex) {
			fail(ex);
		}
		catch (RuntimeException ex) {
			report(begun, ex);
			return false;
		}
		return true;
	}

	private TableLoader<T> catchUp(long begun) {
		TableConsumer<T> clients = (this.consumer != null) ? this.consumer
				: new TableConsumer<>(this.source, this.runtime);
		this.consumer = clients;
		Duration absence = Duration.ofNanos(begun - this.lastCatchUp);
		if (this.loaded != null && absence.compareTo(CHECK_INTERVAL.multipliedBy(5)) > 0
				&& absence.compareTo(clients.deleteRetention()) > 0) {
			reload("it was out of touch for longer than delete.retention.ms");
		}
		while (!clients.discover()) {
			reload("its topic was recreated");
		}
		TableLoader<T> current = (this.loader != null) ? this.loader
				: new TableLoader<>(clients, this.name, this.maxBytes);
		this.loader = current;
		current.catchUp();
		if (this.loaded == null || this.catchUps.failure() != null) {
			logger.info("Lookup table {} is live with {} rows", this.name, current.rows.size().rows());
		}
		this.loaded = current;
		this.wasLoaded = true;
		this.lastCatchUp = begun;
		this.catchUps.ended(new CatchUps.Outcome(begun, null, false));
		return current;
	}

	private void reload(String reason) {
		logger.warn("Lookup table {} is loaded anew, because {}", this.name, reason);
		dropRows();
		TableConsumer<T> current = this.consumer;
		if (current != null) {
			current.rewind();
		}
	}

	private void dropRows() {
		this.loaded = null;
		this.loader = null;
	}

	private void report(long begun, RuntimeException thrown) {
		TableConsumer<T> current = this.consumer;
		SluiceException cause = (current != null) ? current.cluster.explain("read " + this.source.topics(), thrown)
				: Failures.wrap(thrown);
		// A topic that was there may be in the middle of being recreated.
		boolean outage = cause instanceof OutageException || BlameHints.of(thrown) == Blame.OUTAGE
				|| (cause instanceof MissingTopicException && this.wasLoaded);
		// That exception's own message speaks of a run and its commits.
		String message = describe((cause instanceof BrokerLostException && current != null)
				? "The brokers at " + current.cluster.address() + " do not answer." : cause.getMessage());
		if (this.catchUps.failure() == null && !this.ended) {
			logger.warn("{}", message);
		}
		this.catchUps.ended(new CatchUps.Outcome(begun,
				outage ? new OutageException(message, cause) : new FatalException(message, cause), false));
	}

	private String describe(@Nullable String problem) {
		return "Lookup table " + this.name + " cannot catch up. " + problem;
	}

	private void fail(FatalException failure) {
		if (!this.ended) {
			logger.error("{}", failure.getMessage());
		}
		end(failure);
	}

	/** Fails all callers from now on. The thread ends when it next looks. */
	void end(FatalException reason) {
		this.catchUps.ended(new CatchUps.Outcome(0, reason, true));
		this.ended = true;
	}

}
