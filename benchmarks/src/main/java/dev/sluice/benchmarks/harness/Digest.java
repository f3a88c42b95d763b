package dev.sluice.benchmarks.harness;

import java.nio.charset.StandardCharsets;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.LongAdder;
import java.util.zip.CRC32C;

/**
 * Sums up records so that their count, their keys, their bytes and their order within a
 * key all matter, and the order between keys does not. Thread-safe.
 */
final class Digest {

	private final Map<String, Long> byKey = new ConcurrentHashMap<>();

	private final LongAdder count = new LongAdder();

	void add(String key, String value) {
		add(key, value.getBytes(StandardCharsets.UTF_8));
	}

	void add(String key, byte[] value) {
		CRC32C checksum = new CRC32C();
		checksum.update(value);
		this.byKey.merge(key, checksum.getValue(), (earlier, next) -> earlier * 31 + next);
		this.count.increment();
	}

	@Override
	public String toString() {
		long sum = this.byKey.entrySet()
			.stream()
			.mapToLong((key) -> (2L * key.getKey().hashCode() + 1) * key.getValue())
			.sum();
		return "%d records with checksum %016x".formatted(this.count.sum(), sum);
	}

}
