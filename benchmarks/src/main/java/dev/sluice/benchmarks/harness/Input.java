package dev.sluice.benchmarks.harness;

import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.function.IntFunction;

import org.jspecify.annotations.Nullable;

/**
 * The records that a topic is filled with, before any clock runs.
 *
 * @param records how many
 * @param value gives the value of each, by its number; {@code null} for a tombstone
 * @param keys over how many keys they are dealt, in turn
 * @param partitions of the input topic and of each output topic
 * @param compression the codec that they are written with
 * @param charset turns the values, and those of the expected output, into bytes
 */
public record Input(int records, IntFunction<@Nullable String> value, int keys, int partitions, String compression,
		Charset charset) {

	public static final int KEYS = 10_000;

	public static Input of(int records, IntFunction<@Nullable String> value) {
		return new Input(records, value, KEYS, 6, "none", StandardCharsets.UTF_8);
	}

	public Input withKeys(int keys) {
		return new Input(this.records, this.value, keys, this.partitions, this.compression, this.charset);
	}

	public Input withPartitions(int partitions) {
		return new Input(this.records, this.value, this.keys, partitions, this.compression, this.charset);
	}

	public Input compressed(String codec) {
		return new Input(this.records, this.value, this.keys, this.partitions, codec, this.charset);
	}

	/** Takes each character of a value as one byte. */
	public Input binary() {
		return new Input(this.records, this.value, this.keys, this.partitions, this.compression,
				StandardCharsets.ISO_8859_1);
	}

	public String key(int number) {
		return "c-" + (number % this.keys);
	}

	/** An input of up to 100 records keeps its size, as its point is to be small. */
	Input scaled(double scale) {
		int scaled = (this.records <= 100) ? this.records : (int) Math.max(100, this.records * scale);
		return new Input(scaled, this.value, this.keys, this.partitions, this.compression, this.charset);
	}

}
