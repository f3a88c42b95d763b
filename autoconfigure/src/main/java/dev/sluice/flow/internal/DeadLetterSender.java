package dev.sluice.flow.internal;

import java.util.Map;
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
		LetterAck ack = new LetterAck(record, cause, this.redo.needsBriefLetters);
		if (mayBlock) {
			write(ack);
		}
		else {
			writeInBackground(ack);
		}
	}

	private void writeInBackground(LetterAck ack) {
		try {
			this.background.execute(() -> {
				write(ack);
				this.writer.flush();
			});
		}
		catch (RejectedExecutionException ex) {
			ack.abandoned();
		}
	}

	private void write(LetterAck ack) {
		Message<Object> record = ack.record.message();
		Throwable cause = ack.thrown;
		try {
			String reason = Failures.describe(cause);
			String message = ack.brief ? null : Failures.messageWithData(cause);
			String trace = ack.brief ? null : Failures.stackTraceWithData(cause);
			this.writing.lock();
			try {
				Message<Object> original = this.reader.original(record);
				DeadLetter letter = new DeadLetter(original.origin(), original.timestamp(), original.keyBytes(),
						original.isTombstone() ? null : this.reader.bytesOf(original.value()), original.headers(),
						cause.getClass().getName(), reason, message, trace);
				Objects.requireNonNull(this.writer.encode(original.withValue(letter), record)).write(ack);
			}
			finally {
				this.writing.unlock();
			}
		}
		catch (SluiceException ex) {
			ack.failed(ex);
		}
		catch (RuntimeException | Error ex) {
			ack.rejected(ex);
		}
	}

	@Override
	public void close() {
		this.background.shutdownNow();
	}

	private final class LetterAck implements Ack {

		private final InFlightRecord record;

		private final Throwable thrown;

		/** Whether the letter goes without the exception's message and stack trace. */
		private final boolean brief;

		private final AtomicBoolean answered = new AtomicBoolean();

		LetterAck(InFlightRecord record, Throwable thrown, boolean brief) {
			this.record = record;
			this.thrown = thrown;
			this.brief = brief;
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
			if (this.brief || BlameHints.of(cause) == Blame.OUTAGE) {
				giveUp(cause);
				return false;
			}
			// The destination may have a limit that only the message and the trace break.
			if (DeadLetterSender.this.writer.transaction() != null) {
				redoBriefly();
				return false;
			}
			if (this.answered.compareAndSet(false, true)) {
				writeInBackground(new LetterAck(this.record, this.thrown, true));
			}
			return true;
		}

		private void redoBriefly() {
			DeadLetterSender.this.redo.needsBriefLetters = true;
			end(new RetryTransactionException(
					"The dead letter for " + this.record.origin + " was refused with its stack trace.", Map.of()));
		}

		private void giveUp(Throwable cause) {
			String message = "The dead letter for " + this.record.origin
					+ " could not be written, so the record stays uncommitted: " + Failures.describe(cause);
			end((BlameHints.of(cause) == Blame.OUTAGE) ? new OutageException(message, cause)
					: new SluiceException(message, cause));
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
				giveUp(cause);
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
