package dev.sluice.kafka.internal;

import java.time.Duration;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;

import org.apache.kafka.clients.producer.ProducerConfig;

/**
 * Limits the unacknowledged bytes to what the brokers have lately accepted in a fraction
 * of the producer's timeouts. Under a quota or on a slow network, a full producer buffer
 * would take longer to send than its batches may wait, and they would expire.
 */
final class SendWindow {

	private static final long SMALLEST = 256 << 10;

	private static final long LARGEST = 8 << 20;

	private static final long LONGEST_PAUSE = Duration.ofMillis(10).toNanos();

	private final AtomicLong completed = new AtomicLong();

	private final long period;

	// The sender's lock guards the other fields.
	private long sent;

	private long allowed = SMALLEST;

	private long periodStart = System.nanoTime();

	private long completedBeforePeriod;

	private long completedInLastPeriod;

	SendWindow(Map<String, Object> producer) {
		long timeout = Math.min(ClientSettings.number(producer, ProducerConfig.REQUEST_TIMEOUT_MS_CONFIG, 30_000),
				ClientSettings.number(producer, ProducerConfig.DELIVERY_TIMEOUT_MS_CONFIG, 120_000));
		this.period = Math.max(1, Duration.ofMillis(timeout).toNanos() / 6);
	}

	/**
	 * Counts a record as sent, and waits until it fits. The producer answers every record
	 * within its delivery timeout, so the wait ends.
	 * @param flush ends the lingering of the records that fill the window
	 */
	void acquire(long size, Runnable flush) {
		long before = this.sent;
		this.sent += size;
		long pause = LONGEST_PAUSE / 100;
		while (this.sent > this.allowed) {
			long done = this.completed.get();
			this.allowed = done + width(done);
			if (this.sent <= this.allowed || done == before || Thread.currentThread().isInterrupted()) {
				return;
			}
			flush.run();
			LockSupport.parkNanos(pause);
			pause = Math.min(LONGEST_PAUSE, 2 * pause);
		}
	}

	private long width(long done) {
		long now = System.nanoTime();
		if (now - this.periodStart >= this.period) {
			this.completedInLastPeriod = (long) ((done - this.completedBeforePeriod)
					* ((double) this.period / (now - this.periodStart)));
			this.completedBeforePeriod = done;
			this.periodStart = now;
		}
		return Math.min(LARGEST, SMALLEST + Math.max(this.completedInLastPeriod, done - this.completedBeforePeriod));
	}

	/** Counts a record as answered. Any thread may call this. */
	void release(long size) {
		this.completed.addAndGet(size);
	}

	boolean isEmpty() {
		return this.completed.get() == this.sent;
	}

}
