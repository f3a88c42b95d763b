package dev.sluice.flow.contract;

import java.time.Duration;
import java.util.Arrays;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.LongStream;

import org.jspecify.annotations.Nullable;

import dev.sluice.flow.Delivery;
import dev.sluice.flow.Destination;
import dev.sluice.flow.Network;
import dev.sluice.flow.Origin;
import dev.sluice.flow.Run;
import dev.sluice.flow.SluiceException;
import dev.sluice.flow.Source;
import dev.sluice.flow.spi.Batch;
import dev.sluice.flow.spi.Partition;

/**
 * One run between a source and a destination that are both wrapped. It records what they
 * do, and tells a test of each {@link Phase}. After a crash they hear nothing but
 * {@code close}, without which their threads and locks would stay in this JVM.
 *
 * @param <T> the type of the rows
 */
final class ObservedRun<T> {

	/** The records in one transaction, and the most that are in flight. */
	static final int BATCH = 10;

	private final Source<T> source;

	private final Destination<T> destination;

	private final Map<Origin, Partition> partitions = new ConcurrentHashMap<>();

	private final Map<T, Origin> origins = new ConcurrentHashMap<>();

	/** The offsets of the latest checkpoint. */
	private final Map<Partition, Long> offsets = new ConcurrentHashMap<>();

	private final Set<T> committed = ConcurrentHashMap.newKeySet();

	private final AtomicInteger writes = new AtomicInteger();

	private final AtomicInteger unanswered = new AtomicInteger();

	private final CompletableFuture<Run> run = new CompletableFuture<>();

	private volatile Consumer<Phase> listener = (phase) -> {
	};

	private volatile boolean holdsAcks;

	private volatile boolean crashed;

	ObservedRun(Source<T> source, Destination<T> destination) {
		this.source = source;
		this.destination = destination;
	}

	/** Acts once, when a phase is first reached after a number of rows were written. */
	ObservedRun<T> once(Phase phase, int afterWrites, Runnable action) {
		AtomicBoolean done = new AtomicBoolean();
		// The engine flushes only when it waits for acknowledgements.
		this.holdsAcks = phase == Phase.FLUSHED;
		return each(phase, () -> {
			if (this.writes.get() >= afterWrites && !done.getAndSet(true)) {
				action.run();
			}
		});
	}

	ObservedRun<T> each(Phase phase, Runnable action) {
		this.listener = this.listener.andThen((reached) -> {
			if (reached == phase) {
				action.run();
			}
		});
		return this;
	}

	void crash() {
		this.crashed = true;
	}

	boolean hasCrashed() {
		return this.crashed;
	}

	void start(Delivery required, Function<Network, Run> how) {
		ObservedSource<T> observed = new ObservedSource<>(this.source, this);
		this.run.complete(how.apply(observed.linkTo(new ObservedDestination<>(this.destination, observed, this))
			.buffer(BATCH)
			.commitInterval(Duration.ofNanos(1))
			.require(required)));
	}

	Run run() {
		return this.run.join();
	}

	int unanswered() {
		return this.unanswered.get();
	}

	/** Gives the rows before the last checkpoint that the destination has committed. */
	Set<T> committed() {
		return Set.copyOf(this.committed);
	}

	@Nullable Partition partitionOf(T row) {
		Origin origin = this.origins.get(row);
		return (origin != null) ? this.partitions.get(origin) : null;
	}

	void reach(Phase phase) {
		checkAlive();
		this.listener.accept(phase);
		checkAlive();
	}

	void checkAlive() {
		if (this.crashed) {
			throw new SimulatedCrash();
		}
	}

	void closing() {
		this.listener.accept(Phase.CLOSING);
	}

	void polled(Batch<?> batch) {
		long[] numbers = LongStream
			.concat(batch.records().stream().mapToLong((record) -> record.origin().offset()),
					LongStream.of(batch.nextOffset()))
			.toArray();
		if (IntStream.range(1, numbers.length).anyMatch((i) -> numbers[i] <= numbers[i - 1])) {
			throw new SluiceException(
					"The offsets in a batch's origins must rise, and its next offset must be above them all, but they are "
							+ Arrays.toString(numbers));
		}
		batch.records().forEach((record) -> this.partitions.put(record.origin(), batch.partition()));
	}

	void decoded(T row, Origin origin) {
		this.origins.put(row, origin);
	}

	void positionAsked(Partition partition, long offset) {
		this.offsets.put(partition, offset);
	}

	void rowsCommitted() {
		this.origins.forEach((row, origin) -> {
			if (origin.offset() < this.offsets.getOrDefault(this.partitions.get(origin), Long.MIN_VALUE)) {
				this.committed.add(row);
			}
		});
	}

	void writeStarted() {
		this.writes.incrementAndGet();
		this.unanswered.incrementAndGet();
	}

	void writeAnswered() {
		this.unanswered.decrementAndGet();
	}

	boolean holdsAcks() {
		return this.holdsAcks;
	}

	/** Passes on a call of the life cycle, unless the process has crashed. */
	@Nullable Object passOn(Interception.Call call) {
		if (call.name().equals("abort") && this.crashed) {
			return null;
		}
		if (Set.of("flush", "prepare", "commit", "revoke", "keepAlive").contains(call.name())) {
			checkAlive();
		}
		return call.proceed();
	}

	/** Thrown in place of each call that a process would no longer have made. */
	static final class SimulatedCrash extends SluiceException {

		SimulatedCrash() {
			super("The test has simulated a crash");
		}

	}

}
