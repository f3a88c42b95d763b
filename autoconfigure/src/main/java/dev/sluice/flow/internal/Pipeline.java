package dev.sluice.flow.internal;

import java.util.concurrent.atomic.AtomicLong;

import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

import dev.sluice.flow.spi.ReadContext;
import dev.sluice.flow.spi.Reader;
import dev.sluice.flow.spi.Writer;

/**
 * The parts of one session, opened and wired together.
 */
final class Pipeline implements AutoCloseable {

	private static final Logger logger = LoggerFactory.getLogger(Pipeline.class);

	final Reader<Object, Object> reader;

	final Writers writers;

	final Ledger ledger;

	final Committer committer;

	final Lanes lanes;

	final long opened;

	private final BadRecords badRecords;

	private final Halt halt;

	@SuppressWarnings("unchecked") // The engine passes values on without looking at them.
	Pipeline(Plan plan, ReadContext context, Halt halt, AtomicLong badCount, Runnable wake, Runnable onHungry) {
		RunSettings settings = plan.settings();
		this.halt = halt;
		this.reader = (Reader<Object, Object>) plan.source().open(context);
		this.opened = System.nanoTime();
		this.writers = new Writers(plan, this.reader.group(), halt);
		try {
			Node steps = Router.wire(plan, plan.links(), this.writers::forRows);
			this.badRecords = new BadRecords(settings, this.reader, this.writers.forDeadLetters(), badCount);
			this.ledger = new Ledger(settings, this.reader, halt, this.badRecords, wake);
			this.committer = this.writers.transactions().isEmpty()
					? new OffsetCommitter(this.ledger, this.reader.group(), settings.commitInterval)
					: new TransactionCommitter(this.ledger, this.writers, halt, settings.commitInterval);
			boolean concurrentCodecs = this.reader.concurrent()
					&& this.writers.ofRows().stream().allMatch(Writer::concurrent);
			this.lanes = Lanes.start(plan, new Processor(settings, this.reader, steps, halt, plan.refused()), concurrentCodecs,
					this.reader.concurrent(), halt, onHungry);
		}
		catch (RuntimeException | Error ex) {
			closeEnds(this.writers, this.reader);
			throw ex;
		}
	}

	@Override
	public void close() {
		this.halt.cutAt(-1);
		this.halt.seal();
		this.lanes.close();
		this.badRecords.close();
		closeEnds(this.writers, this.reader);
	}

	// The reader goes last: while it is in the group, nobody takes its transaction for a
	// dead one's.
	private static void closeEnds(Writers writers, Reader<Object, Object> reader) {
		writers.close();
		try {
			reader.close();
		}
		catch (RuntimeException ex) {
			logger.warn("{}: the source could not be closed: {}", writers.runName(), Faults.describe(ex));
		}
	}

}
