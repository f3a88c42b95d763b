package dev.sluice.benchmarks.peers;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;

import org.apache.kafka.clients.consumer.ConsumerRecord;

import dev.sluice.benchmarks.harness.Contender.Task;
import dev.sluice.benchmarks.orders.Customers;
import dev.sluice.benchmarks.orders.Customers.Shipment;
import dev.sluice.benchmarks.orders.Invoice;
import dev.sluice.benchmarks.orders.Order;

/**
 * The {@link Listener#pipelined(Mapping) pipelined listener} with a batch call or a rate
 * limit written by hand.
 */
public final class EnrichingListeners {

	/** How far the limiter may make up for a late start or a pause. */
	private static final long BURST = TimeUnit.MILLISECONDS.toNanos(10);

	private EnrichingListeners() {
	}

	/** Makes one query for each poll, which has up to 500 records. */
	public static Task batches() {
		return Listener.pipelined(Order.class, Shipment.class, (records, template) -> {
			List<Shipment> shipments = Customers.query(records.stream().map(ConsumerRecord::value).toList());
			return CompletableFuture.allOf(IntStream.range(0, records.size())
				.mapToObj((i) -> template.sendDefault(records.get(i).key(), shipments.get(i)))
				.toArray(CompletableFuture<?>[]::new));
		});
	}

	/** Shares a token bucket between its consumers. */
	public static Task throttled(long perSecond) {
		long spacing = TimeUnit.SECONDS.toNanos(1) / perSecond;
		AtomicLong due = new AtomicLong(System.nanoTime());
		return Listener.pipelined(new Mapping<>(Order.class, Invoice.class, (order) -> {
			long now = System.nanoTime();
			LockSupport.parkNanos(due.updateAndGet((last) -> Math.max(last, now - BURST) + spacing) - now);
			return Invoice.of(order);
		}, Invoice::customer));
	}

}
