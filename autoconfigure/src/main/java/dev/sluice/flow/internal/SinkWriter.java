package dev.sluice.flow.internal;

import java.util.ArrayList;
import java.util.List;

import org.jspecify.annotations.Nullable;

import dev.sluice.flow.BatchSink;
import dev.sluice.flow.Blame;
import dev.sluice.flow.Plan;
import dev.sluice.flow.spi.BatchingWriter;
import dev.sluice.flow.spi.Pending;
import dev.sluice.flow.spi.WriteContext;

/**
 * Hands batches to a user's {@link BatchSink}.
 *
 * @param <T> the type of the rows
 */
final class SinkWriter<T> extends BatchingWriter<T, T> {

	private final BatchSink<T> sink;

	private final WriteContext context;

	/**
	 * Whether a call has failed for the whole outage timeout. Later ones then get one
	 * try.
	 */
	private boolean waitedOut;

	private boolean lastCallPassed;

	SinkWriter(Plan.Sink<T> destination, WriteContext context) {
		super(context, destination.size(), destination.maxWait());
		this.sink = destination.sink();
		this.context = context;
	}

	@Override
	protected T encodeRow(T row) {
		return row;
	}

	@Override
	protected void write(List<Pending<T>> batch) {
		this.waitedOut &= !this.lastCallPassed;
		// The sink may have done part of its work, so halves are tried only if asked for.
		write(batch, this.context.toleratesBadRecords(), this::attempt);
	}

	private @Nullable Throwable attempt(List<T> rows) {
		WriteContext.OutageRetry retry = null;
		while (true) {
			Throwable failure = call(rows);
			this.lastCallPassed = failure == null;
			if (failure == null || this.waitedOut || this.context.blame(failure) != Blame.OUTAGE) {
				return failure;
			}
			retry = (retry != null) ? retry : this.context.outageRetry();
			if (!retry.awaitNextTry("a batch in the sink", failure)) {
				this.waitedOut = true;
				return failure;
			}
		}
	}

	private @Nullable Throwable call(List<T> rows) {
		try {
			this.sink.write(new ArrayList<>(rows));
			return null;
		}
		catch (Throwable ex) {
			return ex;
		}
		finally {
			// A flag that the sink has left set would fail its next call.
			Thread.interrupted();
		}
	}

}
