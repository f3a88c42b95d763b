package dev.sluice.jdbc;

import java.sql.SQLException;
import java.sql.Types;
import java.time.Duration;
import java.util.List;
import java.util.UUID;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;

import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;
import org.springframework.dao.DuplicateKeyException;
import org.springframework.jdbc.core.SqlParameterValue;
import org.springframework.jdbc.support.SQLExceptionSubclassTranslator;

import dev.sluice.flow.ConnectionLostException;
import dev.sluice.flow.SluiceException;
import dev.sluice.flow.spi.RunContext;
import dev.sluice.internal.Interrupts;

/**
 * Decides which of an outbox's relays works. The holder raises a counter in a row, and
 * another takes over when it has seen that counter stand still for the holder's timeout,
 * so no two clocks are compared. The lease only keeps relays from fencing each other in
 * turn: what keeps a record from being published twice is Kafka's fencing.
 */
final class RelayLease implements AutoCloseable {

	private static final Logger logger = LoggerFactory.getLogger(RelayLease.class);

	private static final int RENEWALS_PER_TIMEOUT = 4;

	/** After so many timeouts in one call, a relay counts as hanging. */
	private static final int TIMEOUTS_UNTIL_HANGING = 10;

	private static final String COLUMNS = "outbox_id, owner_id, renewals, timeout_millis";

	private static final String DDL = """
			create table %s (
			    id             integer     primary key,
			    outbox_id      varchar(36) not null,
			    owner_id       varchar(36),
			    renewals       bigint      not null,
			    timeout_millis bigint      not null
			)""";

	private final OutboxTable outbox;

	private final String table;

	private final String owner;

	private final Duration timeout;

	private final ScheduledExecutorService renewer;

	private final String outboxId;

	private @Nullable State seen;

	private long seenSince;

	private boolean acquired;

	private volatile boolean lost;

	private volatile long lastCheck = System.nanoTime();

	RelayLease(OutboxTable outbox, Duration timeout, RunContext context) {
		this.outbox = outbox;
		this.table = outbox.quotedLeaseTable;
		// A later session of the run need not wait for a lease that could not be
		// released.
		this.owner = context.runState(RelayLease.class, () -> UUID.randomUUID().toString());
		this.timeout = timeout;
		this.outboxId = call(this::readOrInsert).outboxId();
		this.renewer = Executors.newSingleThreadScheduledExecutor(context.threads("lease"));
	}

	static ManagedTable table(OutboxTable outbox) {
		return new ManagedTable(outbox.dataSource, outbox.quotedLeaseTable, DDL, "id, " + COLUMNS);
	}

	/** Tells this outbox from those of other databases on the same Kafka cluster. */
	String outboxId() {
		return this.outboxId;
	}

	/** Takes the lease if it is free or has expired, and renews it from then on. */
	boolean tryAcquire() {
		State state = call(this::readOrInsert);
		if (!state.outboxId().equals(this.outboxId)) {
			throw new ConnectionLostException("The row in table " + this.table + " was replaced.", null);
		}
		if (!state.equals(this.seen)) {
			this.seen = state;
			this.seenSince = System.nanoTime();
		}
		boolean available = state.owner() == null || state.owner().equals(this.owner)
				|| TimeUnit.NANOSECONDS.toMillis(System.nanoTime() - this.seenSince) >= state.timeoutMillis();
		this.acquired = available && call((connection) -> connection.update(
				"update " + this.table + " set owner_id = ?, renewals = renewals + 1, timeout_millis = ?"
						+ " where id = 1 and outbox_id = ? and renewals = ?",
				this.owner, this.timeout.toMillis(), this.outboxId, state.renewals())) == 1;
		if (this.acquired) {
			long interval = Math.max(1, this.timeout.toMillis() / RENEWALS_PER_TIMEOUT);
			@SuppressWarnings("unused") // A renewal reports its own failure.
			Future<?> renewing = this.renewer.scheduleWithFixedDelay(this::renew, interval, interval,
					TimeUnit.MILLISECONDS);
		}
		return this.acquired;
	}

	/** Notes that the relay is alive, and ends its session if another has taken over. */
	void check() {
		this.lastCheck = System.nanoTime();
		if (this.lost) {
			throw new ConnectionLostException(
					"Another instance has taken over outbox " + this.outbox.name + ", so this one stands by.", null);
		}
	}

	private void renew() {
		if (System.nanoTime() - this.lastCheck > TIMEOUTS_UNTIL_HANGING * this.timeout.toNanos()) {
			return;
		}
		try {
			this.lost = !handTo(this.owner);
		}
		catch (SluiceException ex) {
			logger.debug("The relay's lease was not renewed, and may expire. {}", ex.getMessage());
		}
	}

	private boolean handTo(@Nullable String next) {
		return call((connection) -> connection.update(
				"update " + this.table + " set owner_id = ?, renewals = renewals + 1 where id = 1 and owner_id = ?",
				new SqlParameterValue(Types.VARCHAR, next), this.owner)) == 1;
	}

	private State readOrInsert(OwnConnection connection) throws SQLException {
		List<State> rows = connection.query("select " + COLUMNS + " from " + this.table + " where id = 1",
				(row, number) -> new State(row.getString(1), row.getString(2), row.getLong(3), row.getLong(4)));
		if (!rows.isEmpty()) {
			return rows.get(0);
		}
		State first = new State(UUID.randomUUID().toString(), null, 0, 0);
		try {
			connection.update("insert into " + this.table + " (id, " + COLUMNS + ") values (1, ?, null, 0, 0)",
					first.outboxId());
			return first;
		}
		catch (SQLException ex) {
			if (new SQLExceptionSubclassTranslator().translate("", null, ex) instanceof DuplicateKeyException) {
				return readOrInsert(connection);
			}
			throw ex;
		}
	}

	private <R> R call(OwnConnection.Work<R> work) {
		return OwnConnection.call(this.outbox.dataSource, "use table " + this.table, work);
	}

	/** Releases the lease, so that another relay takes over at once. */
	@Override
	public void close() {
		this.renewer.shutdown();
		if (this.acquired) {
			try {
				Interrupts.despiteInterrupt(() -> handTo(null));
			}
			catch (SluiceException ex) {
				logger.debug("The relay's lease is left to expire. {}", ex.getMessage());
			}
		}
	}

	private record State(String outboxId, @Nullable String owner, long renewals, long timeoutMillis) {
	}

}
