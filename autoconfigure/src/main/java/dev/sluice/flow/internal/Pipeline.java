package dev.sluice.flow.internal;

import java.util.Map;
import java.util.concurrent.locks.ReadWriteLock;
import java.util.concurrent.locks.ReentrantReadWriteLock;

import org.jspecify.annotations.Nullable;

import dev.sluice.flow.Delivery;
import dev.sluice.flow.Plan;
import dev.sluice.flow.spi.Reader;
import dev.sluice.flow.spi.Writer;

/**
 * The parts of one session, opened and wired together.
 */
final class Pipeline {

	/** A poll with fewer records means that a stream has caught up. */
	private static final int TRICKLE = 200;

	final StopSignal stop;

	final Participants participants;

	final Reader<Object, Object> reader;

	final SourcePoller poller;

	final InFlightRecords inFlight;

	final MemoryBudget memory;

	final Checkpointer checkpointer;

	final Delivery delivery;

	final Evidence evidence;

	final Lanes lanes;

	final OutageHandler outages;

	final Drain drain;

	final Throttles throttles;

	final long opened = System.nanoTime();

	private final RunScope run;

	private final boolean holdingSteps;

	private final @Nullable ThrottleWindow window;

	private final @Nullable ThrottledCommits throttledCommits;

	private volatile boolean caughtUp;

	/** Opens everything. If this throws, the caller closes the participants so far. */
	Pipeline(RunScope run, StopSignal stop, OpenConnectors connectors) {
		Plan plan = run.plan;
		SessionContext context = connectors.context;
		Participants participants = connectors.participants;
		SessionThreads threads = connectors.threads;
		this.run = run;
		this.stop = stop;
		this.participants = participants;
		OpenConnectors.Opened open = connectors.open(run.source);
		OpenDestinations destinations = open.destinations();
		Writer<Object> letters = open.letters();
		this.reader = open.reader();
		this.poller = new SourcePoller(this.reader, (plan.limit() == Long.MAX_VALUE) ? () -> Long.MAX_VALUE
				: () -> Math.max(0, plan.limit() - context.taken()));
		this.inFlight = new InFlightRecords(this.poller, plan.bufferRecords(), plan.bufferBytes(), stop::wake);
		this.memory = new MemoryBudget(plan.bufferBytes(), stop);
		this.checkpointer = new Checkpointer(run, this.reader, connectors, this.inFlight, stop);
		DeliveryCheck check = DeliveryCheck.of(plan, this.reader, destinations.writersByName(),
				this.checkpointer.holder(), this.checkpointer.isTransactional());
		check.enforce(plan);
		this.delivery = check.delivery();

		boolean pure = this.reader.concurrent() && destinations.areConcurrent()
				&& Topology.stepsOf(plan).allMatch(Topology::isConcurrent);
		boolean byKey = Topology.stepsOf(plan).anyMatch(Topology::isAsync) || (plan.workers() > 1 && !pure);
		BadRecordHandler badRecords = new BadRecordHandler(plan, this.reader, stop, (letters != null)
				? participants.addMachinery(new DeadLetterSender(this.reader, letters, context, stop, run.redo)) : null,
				run.progress.earlierSessions().bad());
		this.evidence = new Evidence(plan, run.clock, stop, badRecords, byKey,
				(this.reader.groupId() != null) ? run.history.streaks(plan.name()) : Map.of());
		boolean batches = Topology.stepsOf(plan).anyMatch(Topology::isBatch);
		this.throttles = new Throttles(plan, byKey || batches);
		ReadWriteLock writes = (!this.throttles.isEmpty() && this.checkpointer.isTransactional())
				? new ReentrantReadWriteLock() : null;
		this.throttledCommits = (writes != null) ? new ThrottledCommits(this, writes.writeLock()) : null;
		this.window = (!this.throttles.isEmpty() && byKey)
				? new ThrottleWindow(this.throttles, this.inFlight, this.checkpointer.isTransactional()) : null;
		Topology topology = new Topology(context, this.evidence,
				destinations.nodes(this.evidence, badRecords, this.memory, stop), participants::addStep,
				this.throttles);
		Node steps = topology.wire(plan.links(), 0);
		this.holdingSteps = participants.hasHoldingSteps();
		RecordProcessor processor = new RecordProcessor(run, this.reader, steps, this.evidence, this.memory, stop,
				badRecords.needsRecords(), byKey, this.throttles, (writes != null) ? writes.readLock() : null);

		Attempt.Stage ahead = pure ? Attempt.Stage.STEPPED
				: this.reader.concurrent() ? Attempt.Stage.DECODED : Attempt.Stage.READ;
		int count = (byKey || batches) ? plan.workers() : (ahead == Attempt.Stage.READ) ? 1
				: Math.min(Runtime.getRuntime().availableProcessors(), Math.max(plan.workers(), 4));
		this.lanes = participants.addMachinery(batches
				? new BatchingLanes(plan, processor, this.memory, this::lanesHungry, topology.batchNodes(), byKey)
				: byKey ? new KeyedLanes(plan, processor, this.memory, this::lanesHungry, this.holdingSteps)
						: new InOrderLanes(plan, processor, this.memory, this::lanesHungry, ahead, count));
		this.outages = new OutageHandler(run, this);
		this.drain = new Drain(run, this);
		context.opened(this);
		this.lanes.start(count, (byKey && plan.threadFactory() != null) ? threads.watching(plan.threadFactory())
				: threads.factory("lane"), stop, this.poller::lastRead);
	}

	void poll() {
		this.poller.poll();
		this.caughtUp = !this.run.plan.bounded() && this.poller.lastPollSize() < TRICKLE;
	}

	boolean isCaughtUp() {
		return this.caughtUp;
	}

	void commitIfDue() {
		this.checkpointer.commitIfDue(this.caughtUp);
		if (this.throttledCommits != null) {
			this.throttledCommits.commitIfDue();
		}
	}

	/** Gives how many more records the open transaction and the throttles allow. */
	long room() {
		long room = this.checkpointer.schedule.room();
		return (this.window != null) ? Math.min(room, this.window.room()) : room;
	}

	/** Says whether the buffer and the open transaction can take another record. */
	boolean hasRoom() {
		return this.inFlight.hasRoom() && this.checkpointer.schedule.room() > 0;
	}

	/**
	 * Has steps and writers pass on what they hold, if nothing else can happen until they
	 * do.
	 */
	void flushIfStalled() {
		if (this.holdingSteps && this.lanes.isStalled()) {
			this.participants.flushSteps();
		}
		if (this.memory.isFull() || (this.lanes.isIdle() && !this.inFlight.isSettled())) {
			this.participants.flushWriters();
		}
	}

	private void lanesHungry() {
		if (this.caughtUp && this.lanes.isIdle()) {
			this.participants.caughtUp();
		}
		this.stop.wake();
	}

}
