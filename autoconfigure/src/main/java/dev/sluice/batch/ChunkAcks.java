package dev.sluice.batch;

import java.util.Objects;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;

import org.jspecify.annotations.Nullable;
import org.springframework.batch.infrastructure.item.WriteFailedException;

import dev.sluice.flow.OutageException;
import dev.sluice.flow.SluiceException;
import dev.sluice.flow.spi.Ack;
import dev.sluice.flow.spi.BlameHints;
import dev.sluice.flow.spi.Failures;
import dev.sluice.flow.spi.Output;
import dev.sluice.flow.spi.RowRefusedException;

/**
 * The outcomes of one chunk's rows.
 */
final class ChunkAcks {

	private final CountDownLatch open;

	private final AtomicReference<@Nullable RuntimeException> firstFailure = new AtomicReference<>();

	private volatile boolean incomplete;

	ChunkAcks(int rows) {
		this.open = new CountDownLatch(rows);
	}

	/** Gives the exception by whose type a step tells a bad row from an outage. */
	static RuntimeException explain(Throwable cause) {
		String message = "Cannot write a row: " + Failures.describe(cause);
		return switch (BlameHints.of(cause)) {
			case RECORD -> new WriteFailedException(message, cause);
			case OUTAGE -> new OutageException(message, cause);
			case RUN -> Failures.wrap(cause);
		};
	}

	void write(Output output) {
		Ack ack = new RowAck();
		if (this.incomplete) {
			ack.abandoned();
			return;
		}
		try {
			output.write(ack);
		}
		catch (RuntimeException ex) {
			ack.rejected(ex);
		}
	}

	void await() throws InterruptedException {
		this.open.await();
		if (this.incomplete) {
			throw Objects.requireNonNullElseGet(this.firstFailure.get(),
					() -> new SluiceException("The destination gave up on a chunk"));
		}
	}

	private final class RowAck implements Ack {

		private final AtomicBoolean answered = new AtomicBoolean();

		@Override
		public void written() {
			answer(true, null);
		}

		@Override
		public boolean rejected(Throwable cause) {
			answer(false, (cause instanceof RowRefusedException)
					? new WriteFailedException("The destination refused a row: " + Failures.describe(cause), cause)
					: explain(cause));
			return false;
		}

		@Override
		public void failed(SluiceException cause) {
			answer(false, cause);
		}

		@Override
		public void abandoned() {
			answer(false, null);
		}

		@Override
		public boolean isCancelled() {
			return ChunkAcks.this.incomplete;
		}

		private void answer(boolean written, @Nullable RuntimeException failure) {
			if (this.answered.compareAndSet(false, true)) {
				ChunkAcks.this.firstFailure.compareAndSet(null, failure);
				if (!written) {
					ChunkAcks.this.incomplete = true;
				}
				ChunkAcks.this.open.countDown();
			}
		}

	}

}
