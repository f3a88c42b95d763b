package dev.sluice.batch;

import java.util.Objects;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicReference;

import dev.sluice.flow.OutageException;
import dev.sluice.flow.SluiceException;
import dev.sluice.flow.internal.Faults;
import dev.sluice.flow.spi.Ack;
import dev.sluice.flow.spi.Output;
import org.jspecify.annotations.Nullable;

import org.springframework.batch.infrastructure.item.WriteFailedException;

/**
 * The outcomes of one chunk's rows.
 */
final class ChunkAcks implements Ack {

	private final CountDownLatch open;

	private final AtomicReference<@Nullable RuntimeException> firstFailure = new AtomicReference<>();

	private volatile boolean incomplete;

	ChunkAcks(int rows) {
		this.open = new CountDownLatch(rows);
	}

	/** Gives the exception by whose type a step tells a bad row from an outage. */
	static RuntimeException explain(Throwable cause) {
		String message = "Cannot write a row: " + Faults.describe(cause);
		return switch (Faults.blame(cause)) {
			case RECORD -> new WriteFailedException(message, cause);
			case OUTAGE -> new OutageException(message, cause);
			case RUN -> Faults.asFailure(cause);
		};
	}

	void write(Output output) {
		if (this.incomplete) {
			abandoned();
			return;
		}
		try {
			output.write(this);
		}
		catch (RuntimeException ex) {
			end(explain(ex));
		}
	}

	void await() throws InterruptedException {
		this.open.await();
		if (this.incomplete) {
			throw Objects.requireNonNullElseGet(this.firstFailure.get(),
					() -> new SluiceException("The destination gave up on a chunk"));
		}
	}

	@Override
	public void written() {
		this.open.countDown();
	}

	@Override
	public boolean rejected(Throwable cause) {
		end(new WriteFailedException("The destination refused a row: " + Faults.describe(cause), cause));
		return false;
	}

	@Override
	public void failed(SluiceException cause) {
		end(cause);
	}

	@Override
	public void abandoned() {
		this.incomplete = true;
		this.open.countDown();
	}

	private void end(RuntimeException failure) {
		this.firstFailure.compareAndSet(null, failure);
		abandoned();
	}

}
