package dev.sluice.benchmarks.peers;

import java.util.concurrent.CountDownLatch;
import java.util.concurrent.atomic.AtomicLong;

import dev.sluice.benchmarks.harness.Job;

/**
 * Tells a peer that has no end of its own when it has seen the last record.
 */
final class Countdown {

	private final AtomicLong left;

	private final CountDownLatch done = new CountDownLatch(1);

	Countdown(Job job) {
		this.left = new AtomicLong(job.records());
	}

	void subtract(int records) {
		if (this.left.addAndGet(-records) <= 0) {
			this.done.countDown();
		}
	}

	void await() throws InterruptedException {
		this.done.await();
	}

}
