package dev.sluice.flow.internal;

import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ThreadFactory;
import java.util.function.Supplier;

import org.jspecify.annotations.Nullable;

import dev.sluice.flow.Blame;
import dev.sluice.flow.SluiceRuntime;
import dev.sluice.flow.spi.DestinationConnector;
import dev.sluice.flow.spi.Reader;
import dev.sluice.flow.spi.Transaction;
import dev.sluice.flow.spi.WriteContext;
import dev.sluice.serde.JsonMapping;

/**
 * The context of a reader or writer outside a run, as when Spring Batch drives it.
 * Retrying and skipping are then the caller's to decide, so this does neither.
 */
public class StandaloneContext implements WriteContext {

	private final Map<Object, Object> state = new ConcurrentHashMap<>();

	private final @Nullable SluiceRuntime runtime;

	private final List<DestinationConnector<?>> destinations;

	public StandaloneContext(@Nullable SluiceRuntime runtime, List<DestinationConnector<?>> destinations) {
		this.runtime = runtime;
		this.destinations = destinations;
	}

	@Override
	public String runName() {
		return "batch";
	}

	@Override
	public boolean bounded() {
		return true;
	}

	@Override
	public JsonMapping mapping() {
		return Objects.requireNonNullElseGet(this.runtime, SluiceRuntime::current).mapping();
	}

	@Override
	@SuppressWarnings("unchecked") // Whoever owns a key knows the type of its value.
	public <S> S runState(Object key, Supplier<S> initial) {
		return (S) this.state.computeIfAbsent(key, (unused) -> initial.get());
	}

	@Override
	public ThreadFactory threads(String job) {
		return SessionThreads.daemons(runName(), job);
	}

	@Override
	public @Nullable Reader<?, ?> reader() {
		return null;
	}

	@Override
	public List<DestinationConnector<?>> destinationsOn(Object resource) {
		return this.destinations;
	}

	@Override
	public List<Transaction> transactions() {
		return List.of();
	}

	@Override
	public boolean toleratesBadRecords() {
		return false;
	}

	@Override
	public @Nullable Blame declaredBlame(Throwable thrown) {
		return null;
	}

	@Override
	public OutageRetry outageRetry() {
		return (what, failure) -> false;
	}

	@Override
	public boolean isEnding() {
		return Thread.currentThread().isInterrupted();
	}

}
