package dev.sluice.batch;

import java.util.UUID;
import java.util.concurrent.atomic.AtomicReference;

import org.jspecify.annotations.Nullable;
import org.springframework.batch.core.BatchStatus;
import org.springframework.batch.core.scope.context.StepContext;
import org.springframework.batch.core.scope.context.StepSynchronizationManager;
import org.springframework.batch.core.step.StepExecution;
import org.springframework.batch.infrastructure.item.ExecutionContext;
import org.springframework.batch.infrastructure.item.ItemStreamException;
import org.springframework.batch.infrastructure.item.ItemStreamReader;
import org.springframework.batch.infrastructure.item.ParseException;
import org.springframework.batch.infrastructure.item.ReaderNotOpenException;

import dev.sluice.flow.Blame;
import dev.sluice.flow.Message;
import dev.sluice.flow.Origin;
import dev.sluice.flow.OutageException;
import dev.sluice.flow.SluiceException;
import dev.sluice.flow.Source;
import dev.sluice.flow.internal.PullSession;
import dev.sluice.flow.spi.BlameHints;
import dev.sluice.flow.spi.Failures;

/**
 * Reads a source in a step: up to its limit or the end that it had when the step began,
 * and then ends at once. Tombstones and null rows are passed over.
 * <p>
 * The source's group keeps the place. Offsets are committed only after their chunk, so a
 * restart or a later job skips nothing, and a crash may repeat one chunk. A bad record is
 * a {@link ParseException}, which a step may skip.
 * <p>
 * A reader serves one step execution at a time, on that step's own thread.
 *
 * @param <T> the type of the rows
 */
public class SourceItemReader<T> implements ItemStreamReader<T> {

	/**
	 * After a failure in a scan, a step restarts by dropping this many items. Partitions
	 * do not interleave the same way twice, so it would drop the wrong ones.
	 */
	private static final String ITEMS_TO_DROP = "batch.chunkScanOffset";

	private final Source<T> source;

	private final AtomicReference<@Nullable Execution<T>> execution = new AtomicReference<>();

	public SourceItemReader(Source<T> source) {
		this.source = source;
	}

	@Override
	public synchronized void open(ExecutionContext context) {
		Execution<T> other = this.execution.get();
		if (other != null) {
			other.requireOwnThread();
			return;
		}
		context.remove(ITEMS_TO_DROP);
		this.execution.set(new Execution<>(new PullSession<>(this.source)));
	}

	@Override
	public @Nullable T read() {
		Execution<T> current = this.execution.get();
		if (current == null) {
			throw new ReaderNotOpenException("The reader of " + this.source.name()
					+ " is not open. If it is wrapped, register it with the step as a stream.");
		}
		return current.read();
	}

	/**
	 * Notes the place in the context. Outside a step, it also commits.
	 */
	@Override
	public void update(ExecutionContext context) {
		Execution<T> current = this.execution.get();
		if (current != null) {
			current.update(context);
		}
	}

	@Override
	public void close() {
		Execution<T> current = this.execution.get();
		// A step that was refused the reader closes it too, and must leave it to its
		// owner.
		if (current != null && current.isOwnThread() && this.execution.compareAndSet(current, null)) {
			current.close();
		}
	}

	private static final class Execution<T> {

		private final PullSession<T> source;

		private final @Nullable StepExecution step;

		private final Thread thread = Thread.currentThread();

		// A position means nothing to another execution, or to another reader.
		private final String key = "sluice.position." + UUID.randomUUID();

		private long commitsSeen;

		Execution(PullSession<T> source) {
			StepContext context = StepSynchronizationManager.getContext();
			this.source = source;
			this.step = (context != null) ? context.getStepExecution() : null;
		}

		// A step calls update() before its transaction commits, and while it scans a
		// chunk.
		// Only when it reads on after a commit is the chunk known to be finished.
		@Nullable T read() {
			requireOwnThread();
			if (this.step != null && this.step.getCommitCount() != this.commitsSeen) {
				this.commitsSeen = this.step.getCommitCount();
				commit(this.step.getExecutionContext());
			}
			for (Origin next = this.source.peek(); next != null; next = this.source.peek()) {
				Message<T> row = take(next);
				if (row != null && !row.isTombstone()) {
					return row.value();
				}
			}
			return null;
		}

		private @Nullable Message<T> take(Origin origin) {
			try {
				Message<T> row = this.source.decode();
				this.source.advance();
				return row;
			}
			catch (RuntimeException ex) {
				String message = "Cannot read the record at " + origin + ": " + Failures.describe(ex);
				Blame blame = BlameHints.of(ex);
				if (blame == Blame.RECORD) {
					this.source.advance();
					throw new ParseException(message, ex);
				}
				// The record stays the next one, whether the step retries or skips.
				throw (blame == Blame.OUTAGE) ? new OutageException(message, ex) : new SluiceException(message, ex);
			}
		}

		void update(ExecutionContext context) {
			context.putLong(this.key, this.source.mark());
			if (this.step == null) {
				commit(context);
			}
		}

		void close() {
			try (this.source) {
				if (this.step != null && (this.step.getStatus() == BatchStatus.COMPLETED
						|| (this.step.getStatus() == BatchStatus.STOPPED && this.step.getRollbackCount() == 0))) {
					commit(this.step.getExecutionContext());
				}
			}
		}

		private void commit(ExecutionContext context) {
			this.source.commitUpTo(context.getLong(this.key, 0));
		}

		boolean isOwnThread() {
			return this.thread.equals(Thread.currentThread());
		}

		void requireOwnThread() {
			if (!isOwnThread()) {
				throw new ItemStreamException("The reader is in use on another thread, and chunks that overlap could "
						+ "commit past each other. Give each step execution its own reader, with @StepScope.");
			}
		}

	}

}
