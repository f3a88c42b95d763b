package dev.sluice.flow.internal;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;

import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

import dev.sluice.flow.Plan;
import dev.sluice.flow.spi.Checkpoint;
import dev.sluice.flow.spi.Failures;
import dev.sluice.flow.spi.HoldingStep;
import dev.sluice.flow.spi.Participant;
import dev.sluice.flow.spi.Transaction;
import dev.sluice.flow.spi.Writer;

/**
 * The reader, steps, writers and transactions of one session, and the order in which they
 * go through their life cycle.
 */
final class Participants {

	private static final Logger logger = LoggerFactory.getLogger(Participants.class);

	private final String runName;

	private final boolean dryRun;

	private final List<Participant> readers = new ArrayList<>(1);

	private final List<Participant> steps = new ArrayList<>();

	private final List<Writer<Object>> writers = new CopyOnWriteArrayList<>();

	private final List<Transaction> transactions = new ArrayList<>();

	/** The engine's own parts, which only need closing. */
	private final List<Participant> machinery = new ArrayList<>();

	Participants(Plan plan) {
		this.runName = plan.name();
		this.dryRun = plan.isDryRun();
	}

	<R extends Participant> R addReader(R reader) {
		this.readers.add(reader);
		return reader;
	}

	void addStep(Participant step) {
		// Steps are wired from the last to the first, and flushed the other way round.
		if (!this.steps.contains(step)) {
			this.steps.add(0, step);
		}
	}

	// Flow.linkTo has checked the type of the rows. In a dry run all links end at one
	// writer.
	@SuppressWarnings({ "unchecked", "ReferenceEquality" })
	Writer<Object> addWriter(Writer<?> writer) {
		if (this.writers.stream().noneMatch((known) -> known == writer)) {
			this.writers.add((Writer<Object>) writer);
		}
		Transaction transaction = writer.transaction();
		if (transaction != null && !this.transactions.contains(transaction)) {
			this.transactions.add(transaction);
		}
		return (Writer<Object>) writer;
	}

	<P extends Participant> P addMachinery(P part) {
		this.machinery.add(part);
		return part;
	}

	List<Transaction> transactions() {
		return List.copyOf(this.transactions);
	}

	boolean hasHoldingSteps() {
		return this.steps.stream().anyMatch(HoldingStep.class::isInstance);
	}

	void flushSteps() {
		this.steps.forEach(Participant::flush);
	}

	void flushWriters() {
		this.writers.forEach(Writer::flush);
	}

	boolean areBacklogged() {
		return this.writers.stream().anyMatch(Writer::isBacklogged);
	}

	void caughtUp() {
		this.writers.forEach(Writer::caughtUp);
	}

	void prepare(Checkpoint checkpoint) {
		all().filter(this::commits).forEach((participant) -> participant.prepare(checkpoint));
	}

	/** In a dry run only the destination that shows the rows commits. */
	private boolean commits(Participant participant) {
		return !this.dryRun || !(this.steps.contains(participant) || this.readers.contains(participant));
	}

	/** Tells all but the reader that the transactions have committed. */
	void committed(Checkpoint checkpoint) {
		Stream.concat(this.writers.stream(), this.steps.stream())
			.filter((participant) -> commits(participant) && !this.transactions.contains(participant))
			.forEach((participant) -> participant.commit(checkpoint));
	}

	void revoke() {
		all().forEach(Participant::revoke);
	}

	void abort() {
		all().forEach((participant) -> quietly("abort", participant::abort));
	}

	private Stream<Participant> all() {
		return Stream.of(this.steps, this.writers, this.transactions, this.readers)
			.<Participant>flatMap(List::stream)
			.distinct();
	}

	/**
	 * Closes everything. A writer may use the client of an earlier one, so they go in
	 * reverse. The reader goes last: while it is in its group, no other instance takes
	 * its transaction for that of a dead member.
	 */
	void close() {
		List<Participant> reversed = new ArrayList<>(this.writers);
		Collections.reverse(reversed);
		closeSteps();
		close(reversed);
		close(this.readers);
	}

	/** Closes all that belongs to one run of a series alone. */
	void closeSteps() {
		close(this.machinery);
		close(this.steps);
		this.machinery.clear();
		this.steps.clear();
	}

	private void close(List<? extends Participant> some) {
		some.forEach((participant) -> quietly("close", participant::close));
	}

	private void quietly(String action, Runnable call) {
		try {
			call.run();
		}
		catch (RuntimeException | Error ex) {
			logger.warn("{}: a source, step or destination failed to {}: {}", this.runName, action,
					Failures.describe(ex));
		}
	}

}
