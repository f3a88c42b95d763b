package dev.sluice.jdbc;

import java.sql.SQLException;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;

import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

import dev.sluice.flow.OutageException;
import dev.sluice.flow.spi.RunContext;

/**
 * Finds the key up to which a query can be read without passing a row that commits late.
 */
final class ReadLimit {

	private static final Logger logger = LoggerFactory.getLogger(ReadLimit.class);

	private static final long FIRST_CHECK = Duration.ofMillis(5).toNanos();

	private final KeysetQuery query;

	/** Is null if the source keeps no position, or the user vouches for the order. */
	private final @Nullable OpenInserts inserts;

	private final QuerySettings settings;

	private final RunContext context;

	private @Nullable List<String> candidate;

	private Set<String> awaited = Set.of();

	private long noted;

	private long nextCheck = System.nanoTime();

	private boolean warned;

	ReadLimit(KeysetQuery query, @Nullable OpenInserts inserts, QuerySettings settings, RunContext context) {
		this.query = query;
		this.inserts = inserts;
		this.settings = settings;
		this.context = context;
	}

	/** Returns how long it is until {@link #next} is worth calling. */
	long nanosUntilDue() {
		return this.nextCheck - System.nanoTime();
	}

	/** Whether there are rows that must wait for open transactions. */
	boolean isHeldUp() {
		return this.candidate != null;
	}

	/** Returns a limit above the given key, or null if there is none yet. */
	@Nullable List<String> next(OwnConnection connection, @Nullable List<String> after) throws SQLException {
		long now = System.nanoTime();
		if (this.candidate == null) {
			this.candidate = this.query.highestKey(connection.jdbc(), after);
			this.awaited = (this.candidate != null && this.inserts != null) ? this.inserts.list(connection) : Set.of();
			this.noted = now;
			this.warned = false;
		}
		else if (this.inserts != null) {
			this.awaited = this.inserts.stillOpen(connection, this.awaited);
		}
		long interval = this.settings.pollInterval().toNanos();
		if (this.awaited.isEmpty()) {
			List<String> limit = this.candidate;
			this.candidate = null;
			this.nextCheck = this.noted + interval;
			return limit;
		}
		this.nextCheck = now + Math.min(interval, FIRST_CHECK + (now - this.noted) / 4);
		if (!this.warned && now - this.noted >= this.settings.openTransactionTimeout().toNanos()) {
			reportWait();
		}
		return null;
	}

	private void reportWait() {
		String problem = this.context.runName() + " has waited " + this.settings.openTransactionTimeout().toMillis()
				+ " ms for open transactions that may still commit earlier rows: " + new TreeSet<>(this.awaited) + ".";
		if (this.context.bounded()) {
			throw new OutageException("Run " + problem + " Nothing was read. End them, start the run outside your own "
					+ "transaction, or raise openTransactionTimeout.");
		}
		logger.warn("Stream {} It reads on when they have ended.", problem);
		this.warned = true;
	}

}
