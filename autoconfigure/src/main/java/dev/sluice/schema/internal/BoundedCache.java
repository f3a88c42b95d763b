package dev.sluice.schema.internal;

import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.ConcurrentMap;
import java.util.function.Function;
import java.util.function.Predicate;

/**
 * A cache that evicts its oldest entries. A hit takes no lock, concurrent misses of one
 * key share one load, and a failure is not cached.
 *
 * @param <K> the keys
 * @param <V> the values
 */
public final class BoundedCache<K, V> {

	public static final int CAPACITY = 1000;

	private final ConcurrentMap<K, CompletableFuture<V>> entries = new ConcurrentHashMap<>();

	private final Queue<K> oldestFirst = new ConcurrentLinkedQueue<>();

	public V get(K key, Function<K, V> loader) {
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

	/** Removes a key's stale value, unless another thread has already replaced it. */
	public void removeIf(K key, Predicate<V> stale) {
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
