package dev.sluice.schema;

import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ConcurrentMap;
import java.util.function.Function;
import java.util.function.Predicate;

/**
 * Keeps the newest answers. A hit takes no lock, concurrent misses of one key share one
 * load, and a failure is not kept.
 *
 * @param <K> the question
 * @param <V> the answer
 */
final class BoundedCache<K, V> {

	static final int CAPACITY = 1000;

	private final ConcurrentMap<K, CompletableFuture<V>> entries = new ConcurrentHashMap<>();

	private final Queue<K> oldestFirst = new ConcurrentLinkedQueue<>();

	V get(K key, Function<K, V> loader) {
		CompletableFuture<V> entry = this.entries.get(key);
		if (entry == null) {
			CompletableFuture<V> mine = new CompletableFuture<>();
			entry = this.entries.putIfAbsent(key, mine);
			if (entry == null) {
				return load(key, loader, mine);
			}
		}
		try {
			return entry.join();
		}
		catch (CompletionException ex) {
			throw (ex.getCause() instanceof RuntimeException failure) ? failure : ex;
		}
	}

	/** Forgets a key's answer, unless another thread has already replaced it. */
	void removeIf(K key, Predicate<V> stale) {
		CompletableFuture<V> entry = this.entries.get(key);
		if (entry != null && entry.isDone() && !entry.isCompletedExceptionally() && stale.test(entry.join())
				&& this.entries.remove(key, entry)) {
			this.oldestFirst.remove(key);
		}
	}

	private V load(K key, Function<K, V> loader, CompletableFuture<V> entry) {
		try {
			V value = loader.apply(key);
			this.oldestFirst.add(key);
			entry.complete(value);
			if (this.entries.size() > CAPACITY) {
				K oldest = this.oldestFirst.poll();
				if (oldest != null) {
					this.entries.remove(oldest);
				}
			}
			return value;
		}
		catch (RuntimeException | Error ex) {
			this.entries.remove(key, entry);
			entry.completeExceptionally(ex);
			throw ex;
		}
	}

}
