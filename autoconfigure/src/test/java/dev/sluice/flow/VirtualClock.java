package dev.sluice.flow;

import java.time.Duration;
import java.util.Comparator;
import java.util.PriorityQueue;
import java.util.concurrent.atomic.AtomicLong;

import dev.sluice.flow.internal.DefaultEngine;
import dev.sluice.flow.internal.RunClock;

/**
 * A clock that moves only when the engine waits, and then jumps to the end of the wait. A
 * test can so sit through minutes of an outage in a few milliseconds.
 */
final class VirtualClock implements RunClock {

	private final PriorityQueue<Timer> timers = new PriorityQueue<>(Comparator.comparingLong(Timer::due));

	private final AtomicLong now = new AtomicLong();

	/** Starts a run of the real engine on this clock. */
	Run start(Network network, Plan.Mode mode) {
		return new DefaultEngine(this).start(network.plan(mode), (run) -> {
		});
	}

	RunResult execute(Network network) {
		return start(network, Plan.Mode.RUN).await();
	}

	@Override
	public long nanoTime() {
		return this.now.get();
	}

	Duration elapsed() {
		return Duration.ofNanos(nanoTime());
	}

	/** Lets time pass, as a slow call or an idle poll does. */
	void advance(Duration time) {
		this.now.addAndGet(time.toNanos());
	}

	@Override
	public void schedule(Duration delay, Runnable task) {
		synchronized (this.timers) {
			this.timers.add(new Timer(nanoTime() + delay.toNanos(), task));
		}
		// The short real wait lets other threads get on, as they would in real time.
		RunClock.SYSTEM.schedule(Duration.ofNanos(200_000), this::fireNext);
	}

	private void fireNext() {
		Timer next;
		synchronized (this.timers) {
			next = this.timers.remove();
		}
		this.now.accumulateAndGet(next.due(), Math::max);
		next.task().run();
	}

	private record Timer(long due, Runnable task) {
	}

}
