package dev.sluice.benchmarks;

import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

import dev.sluice.benchmarks.harness.Contender.Task;
import dev.sluice.benchmarks.harness.Input;
import dev.sluice.benchmarks.harness.Work;
import dev.sluice.benchmarks.harness.Workload;
import dev.sluice.benchmarks.orders.Order;
import dev.sluice.benchmarks.orders.Orders;
import dev.sluice.benchmarks.orders.Reshaped;
import dev.sluice.benchmarks.peers.BareClients;
import dev.sluice.benchmarks.peers.Listener;
import dev.sluice.benchmarks.peers.Mapping;
import dev.sluice.benchmarks.tasks.Application;
import dev.sluice.benchmarks.tasks.Chains;

import static dev.sluice.benchmarks.harness.Contender.reference;
import static dev.sluice.benchmarks.harness.Contender.sluice;
import static dev.sluice.benchmarks.harness.Contender.tuned;
import static dev.sluice.benchmarks.harness.Target.atLeast;
import static dev.sluice.benchmarks.harness.Target.bestTunedTime;
import static dev.sluice.benchmarks.harness.Target.time;

/**
 * Wildcards, expressions, splits and lookups, beside a listener with classes and code
 * that are written for each job.
 */
final class ChainWorkloads {

	private static final Input ORDERS = Input.of(300_000, Orders::order);

	private ChainWorkloads() {
	}

	static Workload wildcards() {
		return workload("wildcards", "Mask a field of each order line", Work.toTopic(ORDERS, Reshaped::maskedJson),
				Application.stream("wildcards"), Chains.of((chain) -> chain.copyInput().maskField("$.lines[*].sku")),
				Listener.pipelined(new Mapping<>(Order.class, Order.class, Reshaped::masked, Order::customer)));
	}

	static Workload compute() {
		return workload("compute", "Filter by an expression, and compute a product and a sum over the lines",
				Work.toTopic(ORDERS, Reshaped::totalledJson), Application.stream("compute"),
				Chains.of((chain) -> chain.filter("status == 'PAID' and total > 0")
					.copyInput()
					.computeField("$.gross", "total * 1.19")
					.computeField("$.goods", "sum(lines.![price * quantity])")),
				Listener.splitting(Order.class, Reshaped.Totalled.class, Reshaped::totalled));
	}

	static Workload split() {
		return workload("split", "Split each order into its three lines",
				new Work(ORDERS, Work.Output.TOPIC, Reshaped::lineJson, 3), Application.stream("split"),
				Chains.of((chain) -> chain.copyField("$.id", "$.order")
					.copyField("$.lines", "$.lines")
					.split("$.lines", "$.line")),
				Listener.splitting(Reshaped.Lines.class, Reshaped.OrderLine.class, Reshaped::lines));
	}

	/** The listener has its rows as objects in a map, and follows no topic. */
	static Workload lookup() {
		Map<String, Reshaped.Buyer> buyers = IntStream.range(0, Input.KEYS)
			.mapToObj(Orders::customer)
			.collect(Collectors.toMap((key) -> key, Reshaped::buyer));
		return workload("enrich", "Add a row of a loaded table of 10,000 customers",
				Work.toTopic(ORDERS, Reshaped::enrichedJson), Application.enrichingStream("enrich"), Chains.enriching(),
				Listener.pipelined(new Mapping<>(Order.class, Reshaped.Enriched.class,
						(order) -> Reshaped.enriched(order, Objects.requireNonNull(buyers.get(order.customer()))),
						Reshaped.Enriched::customer)));
	}

	private static Workload workload(String name, String title, Work work, Task yaml, Task java, Task listener) {
		return new Workload(name, title, 3, 5,
				List.of(sluice("yaml", "Sluice, from YAML", work, yaml),
						sluice("java", "Sluice, from Java", work, java),
						tuned("listener-threads", "Batch listener, tuned, a consumer a core", work, listener),
						reference("copy", "Bare clients, copying bytes", Work.toTopic(ORDERS, Orders::order),
								BareClients.copyBytes())),
				List.of(atLeast(2, "speed from YAML against the listener", bestTunedTime().over(time("yaml"))),
						atLeast(2, "speed from Java against the listener", bestTunedTime().over(time("java")))));
	}

}
