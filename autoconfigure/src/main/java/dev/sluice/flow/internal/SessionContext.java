package dev.sluice.flow.internal;

import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.OptionalLong;
import java.util.Set;
import java.util.concurrent.ThreadFactory;
import java.util.function.Supplier;

import org.jspecify.annotations.Nullable;

import dev.sluice.flow.Blame;
import dev.sluice.flow.SluiceException;
import dev.sluice.flow.spi.DestinationConnector;
import dev.sluice.flow.spi.Partition;
import dev.sluice.flow.spi.Position;
import dev.sluice.flow.spi.PositionStore;
import dev.sluice.flow.spi.ReadContext;
import dev.sluice.flow.spi.Reader;
import dev.sluice.flow.spi.SessionClosingException;
import dev.sluice.flow.spi.Transaction;
import dev.sluice.flow.spi.WriteContext;
import dev.sluice.serde.JsonMapping;

/**
 * One session, as its reader, steps and writers see it.
 */
final class SessionContext implements ReadContext, WriteContext {

	private volatile RunScope run;

	private volatile StopSignal stop;

	private final Participants participants;

	private final SessionThreads threads;

	private final FailureClassifier classifier;

	private final Map<Object, List<DestinationConnector<?>>> byResource = new LinkedHashMap<>();

	private @Nullable Reader<?, ?> reader;

	private @Nullable Pipeline pipeline;

	SessionContext(RunScope run, StopSignal stop, Participants participants, SessionThreads threads) {
		this.run = run;
		this.stop = stop;
		this.participants = participants;
		this.threads = threads;
		this.classifier = new FailureClassifier(run.plan);
	}

	/** Hands a series' connectors to another run, or to none that is at work. */
	void serve(RunScope next, StopSignal nextStop) {
		this.run = next;
		this.stop = nextStop;
		this.pipeline = null;
	}

	StopSignal stopSignal() {
		return this.stop;
	}

	void opened(Reader<?, ?> opened) {
		this.reader = opened;
	}

	void opened(Pipeline opened) {
		this.pipeline = opened;
	}

	void group(DestinationConnector<?> destination) {
		this.byResource.computeIfAbsent(destination.resource(), (resource) -> new ArrayList<>()).add(destination);
	}

	SessionThreads sessionThreads() {
		return this.threads;
	}

	private Pipeline pipeline() {
		if (this.pipeline == null) {
			throw new SluiceException("Source " + sourceName()
					+ " has called its ReadContext while it was being opened. Call restore(..) from the reader's first poll().");
		}
		return this.pipeline;
	}

	@Override
	public String runName() {
		return this.run.plan.name();
	}

	@Override
	public String sourceName() {
		return this.run.plan.source().name();
	}

	@Override
	public boolean bounded() {
		return this.run.plan.bounded();
	}

	@Override
	public JsonMapping mapping() {
		return this.run.plan.runtime().mapping();
	}

	@Override
	public <S> S runState(Object key, Supplier<S> initial) {
		return this.run.state(key, initial);
	}

	@Override
	public ThreadFactory threads(String job) {
		return this.threads.factory(job);
	}

	@Override
	public boolean stopping() {
		return this.run.isStopping();
	}

	@Override
	public long taken() {
		return this.run.progress.earlierSessions().read()
				+ ((this.pipeline != null) ? this.pipeline.inFlight.taken() : 0);
	}

	@Override
	public Map<Partition, Position> restore(Set<Partition> partitions) {
		return pipeline().checkpointer.restore(partitions);
	}

	@Override
	public boolean storesPositions() {
		return pipeline().checkpointer.storesPositions();
	}

	@Override
	public void revise(PositionStore.Revision revision) {
		Transaction holder = pipeline().checkpointer.holder();
		if (holder != null) {
			holder.recover();
			Objects.requireNonNull(holder.positions()).revise(revision);
		}
	}

	@Override
	public void release(Set<Partition> partitions) {
		pipeline().checkpointer.release(partitions);
	}

	@Override
	public OptionalLong firstUnfinished(Partition partition) {
		Long offset = pipeline().inFlight.committable().get(partition);
		return (offset != null) ? OptionalLong.of(offset) : OptionalLong.empty();
	}

	@Override
	public void revoke(Duration patience) {
		if (this.pipeline != null) {
			this.pipeline.drain.forRevocation(patience);
		}
		else {
			this.participants.revoke();
		}
	}

	@Override
	public void lost(SluiceException cause) {
		if (this.pipeline == null || !this.pipeline.drain.isFinal()) {
			this.stop.failWithoutCommit(cause);
		}
	}

	@Override
	public void missed(long records) {
		pipeline().inFlight.passed(RecordCounts.ofMissed(records));
	}

	@Override
	public void superseded(long letters) {
		pipeline().inFlight.passed(RecordCounts.ofSuperseded(letters));
	}

	@Override
	public long limit() {
		return this.run.plan.limit();
	}

	@Override
	public Set<Object> destinationResources() {
		return PlanDestinations.byResource(this.run.plan).keySet();
	}

	@Override
	public boolean isDryRun() {
		return this.run.plan.isDryRun();
	}

	@Override
	public @Nullable String groupId() {
		return isDryRun() ? null : WriteContext.super.groupId();
	}

	@Override
	public @Nullable Reader<?, ?> reader() {
		return this.reader;
	}

	@Override
	public List<DestinationConnector<?>> destinationsOn(Object resource) {
		return List.copyOf(this.byResource.getOrDefault(resource, List.of()));
	}

	@Override
	public List<Transaction> transactions() {
		return this.participants.transactions();
	}

	@Override
	public boolean toleratesBadRecords() {
		return this.run.plan.toleratesBadRecords();
	}

	@Override
	public @Nullable Blame declaredBlame(Throwable thrown) {
		return this.classifier.declared(thrown);
	}

	@Override
	public OutageRetry outageRetry() {
		RetryState retry = new RetryState(this.run.clock.nanoTime(), 0, false);
		return (what, failure) -> {
			Duration wait = retry.nextOutageWait(this.run.plan, this.run.clock);
			if (wait != null) {
				this.run.outageWarning.retrying(what, failure);
				this.stop.delay(wait).join();
				if (this.stop.isEnding()) {
					throw new SessionClosingException();
				}
			}
			return wait != null;
		};
	}

	@Override
	public boolean isEnding() {
		return this.stop.isEnding();
	}

}
