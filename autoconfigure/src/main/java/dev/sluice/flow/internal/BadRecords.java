package dev.sluice.flow.internal;

import java.util.Objects;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;

import dev.sluice.flow.BadRecordException;
import dev.sluice.flow.ConnectionLostException;
import dev.sluice.flow.DeadLetter;
import dev.sluice.flow.ErrorPolicy;
import dev.sluice.flow.Message;
import dev.sluice.flow.Origin;
import dev.sluice.flow.SluiceException;
import dev.sluice.flow.spi.Ack;
import dev.sluice.flow.spi.Reader;
import dev.sluice.flow.spi.Writer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Applies the error policy to records that are at fault.
 */
final class BadRecords {

	private static final Logger logger = LoggerFactory.getLogger(BadRecords.class);

	private static final int LOGGED_IN_FULL = 10;

	private final RunSettings settings;

	private final Reader<Object, Object> reader;

	private final @Nullable Writer<Object> deadLetters;

	private final AtomicLong count;

	private final ExecutorService lateLetters;

	private final Lock writing = new ReentrantLock();

	BadRecords(RunSettings settings, Reader<Object, Object> reader, @Nullable Writer<Object> deadLetters,
			AtomicLong count) {
		this.settings = settings;
		this.reader = reader;
		this.deadLetters = deadLetters;
		this.count = count;
		this.lateLetters = Executors.newSingleThreadExecutor(Threads.daemons(settings.name, "dead-letters"));
	}

	boolean needsRecords() {
		return this.deadLetters != null;
	}

	/**
	 * Deals with a bad record, once however many of its rows are refused.
	 * @param mayBlock false on a thread that belongs to a client
	 * @return whether the run goes on
	 */
	boolean handle(Item item, Throwable cause, boolean mayBlock) {
		ErrorPolicy policy = this.settings.policy;
		if (policy.action() == ErrorPolicy.Action.FAIL) {
			return fail(item, cause, "Repair it, or choose an error policy that skips it or writes a dead letter.");
		}
		synchronized (item) {
			if (item.bad) {
				return true;
			}
			item.bad = true;
			item.deadLettered = this.deadLetters != null;
		}
		long number = this.count.incrementAndGet();
		if (number > policy.maxBadRecords()) {
			return fail(item, cause,
					"That is more than the " + policy.maxBadRecords() + " bad records that the run may have.");
		}
		log(item, cause, number);
		Writer<Object> writer = this.deadLetters;
		if (writer != null) {
			item.hold();
			if (mayBlock) {
				write(writer, item, cause);
			}
			else {
				writeLater(writer, item, cause);
			}
		}
		return true;
	}

	private boolean fail(Item item, Throwable cause, String advice) {
		Origin origin = item.origin;
		item.spoil(new BadRecordException(
				"Bad record at " + origin + ": " + Faults.describe(cause).replaceFirst("\\.$", "") + ". " + advice,
				origin, cause));
		return false;
	}

	// A run in which everything fails must not flood the log.
	private void log(Item item, Throwable cause, long number) {
		if (number <= LOGGED_IN_FULL || Long.bitCount(number) == 1) {
			logger.warn("{}: bad record {} is {}, at {}: {}", this.settings.name, number,
					item.deadLettered ? "dead-lettered" : "skipped", item.origin, Faults.describe(cause));
		}
		else if (logger.isDebugEnabled()) {
			logger.debug("{}: bad record at {}: {}", this.settings.name, item.origin, Faults.describe(cause));
		}
	}

	private void writeLater(Writer<Object> writer, Item item, Throwable cause) {
		try {
			this.lateLetters.execute(() -> {
				write(writer, item, cause);
				writer.flush();
			});
		}
		catch (RejectedExecutionException ex) {
			item.abandoned();
		}
	}

	private void write(Writer<Object> writer, Item item, Throwable cause) {
		Ack ack = new LetterAck(item);
		this.writing.lock();
		try {
			Message<Object> record = this.reader.original(item.record());
			DeadLetter letter = new DeadLetter(record.origin(), record.timestamp(), record.keyBytes(),
					record.isTombstone() ? null : this.reader.bytesOf(record.value()), record.headers(),
					cause.getClass().getName(), Faults.describe(cause));
			Objects.requireNonNull(writer.prepare(record.withValue(letter))).write(ack);
		}
		catch (SluiceException ex) {
			ack.failed(ex);
		}
		catch (RuntimeException ex) {
			ack.rejected(ex);
		}
		finally {
			this.writing.unlock();
		}
	}

	void close() {
		this.lateLetters.shutdownNow();
	}

	private record LetterAck(Item item) implements Ack {

		@Override
		public void written() {
			this.item.release();
		}

		@Override
		public boolean rejected(Throwable cause) {
			this.item.failed(new SluiceException(
					"The dead letter for " + this.item.origin
							+ " could not be written, so the record stays uncommitted: " + Faults.describe(cause),
					cause));
			return false;
		}

		@Override
		public void failed(SluiceException cause) {
			if (cause instanceof ConnectionLostException || cause instanceof GivenUp) {
				this.item.failed(cause);
			}
			else {
				rejected(cause);
			}
		}

	}

}
