package dev.sluice.kafka.internal;

import java.time.Duration;
import java.util.Objects;
import java.util.OptionalLong;

import org.jspecify.annotations.Nullable;

import dev.sluice.flow.FatalException;
import dev.sluice.flow.InvalidRowException;
import dev.sluice.flow.OutageException;
import dev.sluice.flow.SluiceException;
import dev.sluice.flow.SluiceRuntime;
import dev.sluice.flow.spi.ReadTime;
import dev.sluice.kafka.LookupTable.State;
import dev.sluice.kafka.LookupTable.Status;

/**
 * A lookup table as its callers see it. It decides how fresh a miss must be.
 *
 * @param <T> the type of the rows
 */
public final class TableView<T> {

	/**
	 * No broker acknowledges a write this quickly, so a caller whose misses are this
	 * close together has written nothing between them.
	 */
	private static final long TIGHT_LOOP = Duration.ofNanos(100_000).toNanos();

	/** How long one catch-up serves a tight loop of misses. */
	private static final long LOOP_FRESHNESS = Duration.ofMillis(20).toNanos();

	private static final ThreadLocal<@Nullable MissLoop> LOOP = new ThreadLocal<>();

	private final String name;

	private final long maxBytes;

	private final TableThread<T> work;

	private final BackgroundThread thread;

	private volatile boolean started;

	private volatile boolean closed;

	public TableView(SourceSettings<T> source, String name, long maxBytes) {
		if (source.topics().names().isEmpty() || !source.range().withSkipGaps(false).equals(ReadRange.ALL)) {
			throw new IllegalArgumentException("Lookup table " + name
					+ " reads all of a topic, so its source must name one, and have no limit, from or until");
		}
		this.name = name;
		this.maxBytes = maxBytes;
		this.work = new TableThread<>(source,
				Objects.requireNonNullElseGet(source.connection().runtime(), SluiceRuntime::current), name, maxBytes);
		this.thread = new BackgroundThread((task) -> {
			Thread made = new Thread(task, "sluice-" + name + "-lookup");
			made.setDaemon(true);
			return made;
		});
	}

	public String name() {
		return this.name;
	}

	@SuppressWarnings("FutureReturnValueIgnored") // The work reports its own failures.
	public synchronized void start() {
		if (!this.started && !this.closed) {
			this.started = true;
			this.thread.submit(() -> {
				this.work.run();
				return true;
			});
		}
	}

	public @Nullable T get(Object key) {
		T row = findLoaded(key);
		if (row != null) {
			return row;
		}
		TableLoader<T> table = caughtUpForMiss();
		row = find(table, key);
		if (row == null && !(key instanceof byte[])) {
			table.requireTextKeys();
		}
		return row;
	}

	private @Nullable T findLoaded(Object key) {
		TableLoader<T> table = this.work.loaded();
		try {
			return (table != null) ? find(table, key) : null;
		}
		catch (InvalidRowException ex) {
			// Like a missing row, a bad one may just have been written anew.
			return null;
		}
	}

	private @Nullable T find(TableLoader<T> table, Object key) {
		byte[] bytes = table.codec.keyOf(key);
		byte[] row = (bytes != null) ? table.rows.find(bytes) : null;
		return (bytes != null && row != null) ? table.codec.decode(bytes, row) : null;
	}

	private TableLoader<T> caughtUpForMiss() {
		OptionalLong read = ReadTime.current();
		if (read.isPresent()) {
			return caughtUp(read.getAsLong());
		}
		long now = System.nanoTime();
		MissLoop loop = LOOP.get();
		if (loop == null || now - loop.lastMiss > TIGHT_LOOP || now - loop.answered > LOOP_FRESHNESS) {
			loop = new MissLoop(now);
			LOOP.set(loop);
		}
		TableLoader<T> table = caughtUp(loop.begun);
		loop.lastMiss = System.nanoTime();
		if (loop.begun == now) {
			loop.answered = loop.lastMiss;
		}
		return table;
	}

	public void catchUp() {
		caughtUp(System.nanoTime());
	}

	private TableLoader<T> caughtUp(long notBefore) {
		if (!this.started) {
			start();
		}
		for (long time = notBefore;; time = System.nanoTime()) {
			this.work.catchUps.await(time);
			TableLoader<T> table = this.work.loaded();
			if (table != null) {
				return table;
			}
		}
	}

	public Status status() {
		SluiceException failure = this.closed ? null : this.work.catchUps.failure();
		TableRows.Size size = this.work.size();
		return new Status(state(failure), size.rows(), size.bytes(), this.maxBytes, failure);
	}

	private State state(@Nullable SluiceException failure) {
		if (this.closed || !this.started) {
			return this.closed ? State.CLOSED : State.NEW;
		}
		if (failure != null) {
			return (failure instanceof OutageException) ? State.OUTAGE : State.FAILED;
		}
		return (this.work.loaded() != null) ? State.LIVE : State.LOADING;
	}

	public void close() {
		synchronized (this) {
			this.closed = true;
		}
		this.work.end(new FatalException("Lookup table " + this.name + " is closed"));
		this.thread.close();
	}

	/** One thread's misses that follow each other without a pause, in any tables. */
	private static final class MissLoop {

		final long begun;

		long answered;

		long lastMiss;

		MissLoop(long begun) {
			this.begun = begun;
			this.answered = begun;
			this.lastMiss = begun;
		}

	}

}
