package dev.sluice.kafka;

import java.util.Optional;

import org.jspecify.annotations.Nullable;

import dev.sluice.flow.FatalException;
import dev.sluice.flow.InvalidRowException;
import dev.sluice.flow.OutageException;
import dev.sluice.flow.SluiceException;
import dev.sluice.internal.Require;
import dev.sluice.kafka.internal.SourceSettings;
import dev.sluice.kafka.internal.TableView;

/**
 * The latest row of each key of a compacted topic, held in memory and kept up to date. It
 * reads every partition, and joins no group. Thread-safe.
 *
 * @param <T> the type of the rows
 */
public final class LookupTable<T> implements AutoCloseable {

	private final TableView<T> view;

	private LookupTable(TableView<T> view) {
		this.view = view;
	}

	/**
	 * Starts to load a table in the background. It may take a quarter of the heap.
	 * @param <T> the type of the rows
	 * @param source the topic, its cluster and its format; a group is ignored
	 * @return the table, which the caller must close
	 */
	public static <T> LookupTable<T> of(KafkaSource<T> source) {
		return builder(source).build().start();
	}

	/**
	 * Starts to describe a table with settings of its own.
	 * @param <T> the type of the rows
	 * @param source the topic, its cluster and its format; a group is ignored
	 * @return the builder
	 */
	public static <T> Builder<T> builder(KafkaSource<T> source) {
		return new Builder<>(source.settings(), source.name());
	}

	/**
	 * Starts to load the table in the background, so that the first {@link #get} does not
	 * wait as long. Further calls do nothing.
	 * @return this table
	 */
	public LookupTable<T> start() {
		this.view.start();
		return this;
	}

	/**
	 * Looks up a key. The first call waits until the table is loaded. Before a miss is
	 * reported, the table catches up with the end of its topic. Many misses in quick
	 * succession share one such round trip.
	 * @param key text, a number, a UUID or an enum as its text, a {@code byte[]} as the
	 * record's key bytes, and anything else as JSON; {@code null} has no row
	 * @return a new copy of the row, or nothing if the key has none or was deleted
	 * @throws OutageException if the key has no row so far, and the brokers do not answer
	 * @throws InvalidRowException if the key's latest record cannot be decoded
	 * @throws FatalException if the table is closed, too large or wrongly set up
	 */
	public Optional<T> get(@Nullable Object key) {
		return Optional.ofNullable((key != null) ? this.view.get(key) : null);
	}

	/**
	 * Waits until the table holds all that was written to its topic before this call. It
	 * fails as {@link #get} does.
	 */
	public void catchUp() {
		this.view.catchUp();
	}

	public String name() {
		return this.view.name();
	}

	/**
	 * Tells how the table is doing, without waiting or asking a broker.
	 * @return its status
	 */
	public Status status() {
		return this.view.status();
	}

	/**
	 * Frees the rows and closes the connections. Calls that wait then fail.
	 */
	@Override
	public void close() {
		this.view.close();
	}

	@Override
	public String toString() {
		return "LookupTable[" + name() + "]";
	}

	/** The states of a table. */
	public enum State {

		/** It has not been started or asked for a key. */
		NEW,

		/** It is reading its topic from the beginning. */
		LOADING,

		/** It follows its topic. */
		LIVE,

		/** Its brokers or its topic are away. It answers with the rows that it has. */
		OUTAGE,

		/** It is too large, or wrongly set up. */
		FAILED,

		CLOSED

	}

	/**
	 * How a table is doing.
	 *
	 * @param state its state
	 * @param rows the number of keys that have a row
	 * @param bytes the heap that they take, by estimate
	 * @param maxBytes its memory bound
	 * @param failure what is wrong, in the states {@code OUTAGE} and {@code FAILED}
	 */
	public record Status(State state, long rows, long bytes, long maxBytes, @Nullable SluiceException failure) {
	}

	/**
	 * Collects a table's settings.
	 *
	 * @param <T> the type of the rows
	 */
	public static final class Builder<T> {

		private final SourceSettings<T> source;

		private final String name;

		private long maxMemory = Runtime.getRuntime().maxMemory() / 4;

		private Builder(SourceSettings<T> source, String name) {
			this.source = source;
			this.name = name;
		}

		/**
		 * Bounds the heap that the rows take. A table that outgrows it fails, and never
		 * answers from a part of its topic.
		 * @param bytes by default a quarter of the heap
		 * @return this builder
		 */
		public Builder<T> maxMemory(long bytes) {
			this.maxMemory = Require.positive(bytes, "maxMemory");
			return this;
		}

		/**
		 * Builds the table, and opens no connection until it is started or asked.
		 * @return the table, which the caller must close
		 */
		public LookupTable<T> build() {
			return new LookupTable<>(new TableView<>(this.source, this.name, this.maxMemory));
		}

	}

}
