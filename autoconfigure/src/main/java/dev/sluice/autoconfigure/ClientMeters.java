package dev.sluice.autoconfigure;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.BiFunction;
import java.util.function.Supplier;

import dev.sluice.client.ClientBuilder;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tag;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.binder.MeterBinder;
import org.jspecify.annotations.Nullable;

import org.springframework.beans.factory.ObjectProvider;

/**
 * Binds one client's metrics to Micrometer, from a second after it is built until it
 * closes. The delay saves a short run a thread and a hundred meters, and most metrics
 * appear only after the client has reached a broker.
 */
final class ClientMeters implements AutoCloseable {

	private static final Executor SOON = CompletableFuture.delayedExecutor(1, TimeUnit.SECONDS);

	private static final AtomicInteger CLIENTS = new AtomicInteger();

	private @Nullable Supplier<AutoCloseable> binding;

	private @Nullable AutoCloseable bound;

	private ClientMeters(Supplier<AutoCloseable> binding) {
		this.binding = binding;
	}

	static <C extends AutoCloseable, M extends MeterBinder & AutoCloseable> void add(ClientBuilder<?, C> builder,
			ObjectProvider<MeterRegistry> registries, BiFunction<C, Iterable<Tag>, M> binder) {
		registries.ifUnique((registry) -> builder.withCompanion((client) -> {
			ClientMeters meters = new ClientMeters(() -> {
				// Boot's clients have this tag, and Prometheus needs equal tag keys.
				M metrics = binder.apply(client, Tags.of("spring.id", "sluice." + CLIENTS.incrementAndGet()));
				metrics.bindTo(registry);
				return metrics;
			});
			SOON.execute(meters::bind);
			return meters;
		}));
	}

	private synchronized void bind() {
		if (this.binding != null) {
			this.bound = this.binding.get();
		}
	}

	@Override
	public synchronized void close() throws Exception {
		this.binding = null;
		if (this.bound != null) {
			this.bound.close();
		}
	}

}
