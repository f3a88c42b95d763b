package dev.sluice.flow.internal;

import java.util.Objects;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;

import dev.sluice.flow.Blame;
import dev.sluice.flow.ConnectionLostException;
import dev.sluice.flow.DeadLetter;
import dev.sluice.flow.Message;
import dev.sluice.flow.OutageException;
import dev.sluice.flow.SluiceException;
import dev.sluice.flow.spi.Ack;
import dev.sluice.flow.spi.BlameHints;
import dev.sluice.flow.spi.Failures;
import dev.sluice.flow.spi.Participant;
import dev.sluice.flow.spi.Reader;
import dev.sluice.flow.spi.RetryTransactionException;
import dev.sluice.flow.spi.SessionClosingException;
import dev.sluice.flow.spi.Writer;

/**
 * Hands dead letters to their writer, one at a time. A record is finished only when its
 * letter is acknowledged.
 */
final class DeadLetterSender implements Participant {

	private final Reader<Object, Object> reader;

	private final Writer<Object> writer;

	private final StopSignal stop;

	private final RedoLog redo;

	/** Whether letters stay written when the rows' transaction is aborted. */
	private final boolean outliveAborts;

	/** Writes for the clients' threads, which must not block. */
	private final ExecutorService background;

	private final Lock writing = new ReentrantLock();

	DeadLetterSender(Reader<Object, Object> reader, Writer<Object> writer, SessionContext context, StopSignal stop,
			RedoLog redo) {
		this.reader = reader;
		this.writer = writer;
		this.stop = stop;
		this.redo = redo;
		this.outliveAborts = writer.transaction() == null && !context.transactions().isEmpty();
		this.background = Executors.newSingleThreadExecutor(context.threads("dead-letters"));
	}

	void send(InFlightRecord record, Throwable cause, boolean mayBlock) {
		if (this.outliveAborts && this.redo.hasLetter(record.origin)) {
			return;
		}
		record.hasWrites = true;
		record.hold();
		Ack ack = new LetterAck(record);
		if (mayBlock) {
			write(record, cause, ack);
			return;
		}
		try {
			this.background.execute(() -> {
				write(record, cause, ack);
				this.writer.flush();
			});
		}
		catch (RejectedExecutionException ex) {
			ack.abandoned();
		}
	}

	private void write(InFlightRecord record, Throwable cause, Ack ack) {
		this.writing.lock();
		try {
			Message<Object> original = this.reader.original(record.message());
			DeadLetter letter = new DeadLetter(original.origin(), original.timestamp(), original.keyBytes(),
					original.isTombstone() ? null : this.reader.bytesOf(original.value()), original.headers(),
					cause.getClass().getName(), Failures.describe(cause));
			Objects.requireNonNull(this.writer.encode(original.withValue(letter), record.message())).write(ack);
		}
		catch (SluiceException ex) {
			ack.failed(ex);
		}
		catch (RuntimeException | Error ex) {
			ack.rejected(ex);
		}
		finally {
			this.writing.unlock();
		}
	}

	@Override
	public void close() {
		this.background.shutdownNow();
	}

	private final class LetterAck implements Ack {

		private final InFlightRecord record;

		private final AtomicBoolean answered = new AtomicBoolean();

		LetterAck(InFlightRecord record) {
			this.record = record;
		}

		@Override
		public void written() {
			if (this.answered.compareAndSet(false, true)) {
				if (DeadLetterSender.this.outliveAborts) {
					DeadLetterSender.this.redo.letterWritten(this.record.origin);
				}
				this.record.release();
			}
		}

		@Override
		public boolean rejected(Throwable cause) {
			String message = "The dead letter for " + this.record.origin
					+ " could not be written, so the record stays uncommitted: " + Failures.describe(cause);
			end((BlameHints.of(cause) == Blame.OUTAGE) ? new OutageException(message, cause)
					: new SluiceException(message, cause));
			return false;
		}

		@Override
		public void failed(SluiceException cause) {
			if (cause instanceof RetryTransactionException retry
					&& retry.badRecords().containsKey(this.record.origin)) {
				rejected(Objects.requireNonNull(retry.badRecords().get(this.record.origin)));
			}
			else if (cause instanceof ConnectionLostException || cause instanceof SessionClosingException
					|| cause instanceof RetryTransactionException) {
				end(cause);
			}
			else {
				rejected(cause);
			}
		}

		private void end(SluiceException failure) {
			if (this.answered.compareAndSet(false, true)) {
				this.record.markAbandoned();
				DeadLetterSender.this.stop.fail(failure, this.record.sequence);
				this.record.release();
			}
		}

	}

}
