package dev.sluice.flow.internal;

import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ThreadFactory;
import java.util.function.Supplier;

import org.jspecify.annotations.Nullable;

import dev.sluice.flow.Delivery;
import dev.sluice.flow.ErrorPolicy;
import dev.sluice.flow.Network;
import dev.sluice.flow.Ordering;
import dev.sluice.flow.RunListener;
import dev.sluice.flow.SluiceRuntime;
import dev.sluice.flow.Source;
import dev.sluice.serde.JsonMapping;

/**
 * The settings of one run, with their defaults. {@link Network} fills them in and says
 * what each means; the engine only reads them.
 */
public final class RunSettings {

	public String name;

	public int workers = 1;

	public Ordering ordering = Ordering.KEY;

	public ErrorPolicy policy = ErrorPolicy.fail();

	public final List<RunListener> listeners;

	public @Nullable ThreadFactory threadFactory;

	public @Nullable SluiceRuntime runtime;

	public Supplier<JsonMapping> mapping = JsonMapping::standard;

	public Delivery required = Delivery.AT_LEAST_ONCE;

	public int readAhead = 5000;

	public int bufferRecords = 50_000;

	public long bufferBytes = 32 << 20;

	public Duration commitInterval = Duration.ofSeconds(1);

	public Duration shutdownTimeout = Duration.ofSeconds(20);

	public Duration outageTimeout = Duration.ofSeconds(30);

	public RunSettings(Source<?> source) {
		this.name = source.name();
		this.listeners = new ArrayList<>(source.listeners());
		this.threadFactory = source.threadFactory();
	}

}
