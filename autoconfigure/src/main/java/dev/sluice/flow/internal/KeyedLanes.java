package dev.sluice.flow.internal;

import java.nio.charset.StandardCharsets;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.locks.Condition;
import java.util.concurrent.locks.Lock;
import java.util.concurrent.locks.ReentrantLock;

import dev.sluice.flow.Ordering;
import org.jspecify.annotations.Nullable;

/**
 * Lets any worker take any record whose predecessor of the same key is done. No key is
 * tied to a worker, so a slow key holds up no other.
 */
final class KeyedLanes extends Lanes {

	private final Ordering ordering;

	private final Lock lock = new ReentrantLock();

	private final Condition available = this.lock.newCondition();

	private final Deque<Item> ready = new ArrayDeque<>();

	/** Records whose asynchronous calls have completed. They go first. */
	private final Deque<Item> resumed = new ArrayDeque<>();

	/** The last record of each key that has one in the lanes. */
	private final Map<Object, Item> newest = new HashMap<>();

	private volatile int unprocessed;

	private volatile boolean hungry = true;

	KeyedLanes(Processor processor, Halt halt, Runnable onHungry, RunSettings settings) {
		super(processor, halt, onHungry, settings);
		this.ordering = settings.ordering;
	}

	@Override
	void submit(List<Slice> slices) {
		for (Slice slice : slices) {
			for (Item item : slice.items) {
				item.orderKey = orderKey(item);
			}
			this.lock.lock();
			try {
				enqueue(slice.items);
			}
			finally {
				this.lock.unlock();
			}
		}
	}

	private @Nullable Object orderKey(Item item) {
		byte[] key = item.record().keyBytes();
		return switch (this.ordering) {
			// Latin-1 maps bytes to characters one to one, and a String keeps its hash.
			case KEY -> (key != null) ? new String(key, StandardCharsets.ISO_8859_1) : item.slice.partition();
			case PARTITION -> item.slice.partition();
			case NONE -> null;
		};
	}

	private void enqueue(Item[] items) {
		for (Item item : items) {
			Item predecessor = (item.orderKey != null) ? this.newest.put(item.orderKey, item) : null;
			if (predecessor != null) {
				predecessor.successor = item;
			}
			else {
				this.ready.add(item);
				this.available.signal();
			}
		}
		count(items.length);
		this.hungry = this.ready.size() < this.enough;
	}

	@SuppressWarnings("NonAtomicVolatileUpdate") // Written under the lock, and read
													// without.
	private void count(int change) {
		this.unprocessed += change;
	}

	@Override
	boolean isHungry() {
		return this.hungry;
	}

	@Override
	boolean isIdle() {
		return this.unprocessed == 0;
	}

	@Override
	@SuppressWarnings("FutureReturnValueIgnored") // The worker that resumes the record
													// sees a failure.
	void work() throws InterruptedException {
		Item done = null;
		while (!isClosed()) {
			Item item = exchange(done);
			boolean begun = item.continuations != null || this.processor.begin(item);
			CompletableFuture<?> calls = begun ? this.processor.advance(item) : null;
			done = (calls == null) ? item : null;
			if (calls != null) {
				calls.whenComplete((result, failure) -> resume(item));
			}
		}
	}

	private void resume(Item item) {
		this.lock.lock();
		try {
			this.resumed.add(item);
			this.available.signal();
		}
		finally {
			this.lock.unlock();
		}
	}

	/** Hands in one record and takes the next, under one lock. */
	private Item exchange(@Nullable Item done) throws InterruptedException {
		this.lock.lock();
		try {
			if (done != null) {
				leave(done);
			}
			while (this.resumed.isEmpty() && this.ready.isEmpty()) {
				this.available.await();
			}
			Item next = this.resumed.isEmpty() ? this.ready.remove() : this.resumed.remove();
			if (!this.hungry && this.ready.size() < this.enough) {
				this.hungry = true;
				this.onHungry.run();
			}
			return next;
		}
		finally {
			this.lock.unlock();
		}
	}

	private void leave(Item done) {
		Item successor = done.successor;
		if (successor != null) {
			done.successor = null;
			// The caller takes a record next, so only a second one needs a worker woken.
			if (!this.resumed.isEmpty()) {
				this.available.signal();
			}
			this.ready.add(successor);
		}
		else if (done.orderKey != null) {
			this.newest.remove(done.orderKey);
		}
		count(-1);
		if (this.unprocessed == 0) {
			this.onHungry.run();
		}
	}

}
