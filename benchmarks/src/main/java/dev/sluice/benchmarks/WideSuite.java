package dev.sluice.benchmarks;

import java.util.List;
import java.util.function.IntFunction;
import java.util.function.UnaryOperator;

import com.fasterxml.jackson.databind.JsonNode;
import org.jspecify.annotations.Nullable;

import dev.sluice.benchmarks.harness.Contender;
import dev.sluice.benchmarks.harness.Input;
import dev.sluice.benchmarks.harness.Work;
import dev.sluice.benchmarks.harness.Workload;
import dev.sluice.benchmarks.orders.Orders;
import dev.sluice.benchmarks.orders.Shapes;
import dev.sluice.benchmarks.peers.BareClients;
import dev.sluice.benchmarks.peers.Listener;
import dev.sluice.benchmarks.peers.Mapping;
import dev.sluice.benchmarks.tasks.Application;
import dev.sluice.benchmarks.tasks.Footprint;
import dev.sluice.benchmarks.tasks.Latency;
import dev.sluice.benchmarks.tasks.Networks;
import dev.sluice.benchmarks.tasks.RoundTrips;
import dev.sluice.benchmarks.tasks.StartUp;

import static dev.sluice.benchmarks.harness.Contender.onDefaults;
import static dev.sluice.benchmarks.harness.Contender.reference;
import static dev.sluice.benchmarks.harness.Contender.sluice;
import static dev.sluice.benchmarks.harness.Target.atLeast;
import static dev.sluice.benchmarks.harness.Target.atMost;
import static dev.sluice.benchmarks.harness.Target.figure;
import static dev.sluice.benchmarks.harness.Target.peak;
import static dev.sluice.benchmarks.harness.Target.time;

/**
 * Sluice's other paths, records of other shapes, and what it takes besides time.
 */
final class WideSuite {

	private static final int RECORDS = 200_000;

	private static final Input ORDERS = Input.of(RECORDS, Orders::order);

	private static final Input MILLION = Input.of(1_000_000, Orders::order);

	private static final Input ENTRIES = Input.of(RECORDS, Shapes::entry);

	private WideSuite() {
	}

	static List<Workload> workloads() {
		return List.of(paths(), processors(), ChainWorkloads.wildcards(), ChainWorkloads.compute(),
				ChainWorkloads.split(), ChainWorkloads.lookup(),
				shape("tiny", "50-byte records", Input.of(2 * RECORDS, Shapes::tiny)),
				shape("huge", "500 KB records", Input.of(200, Shapes::huge)),
				shape("fields", "200 fields", Input.of(20_000, Shapes::wide)),
				shape("deep", "100 levels of nesting", Input.of(RECORDS / 2, Shapes::deep)),
				shape("non-ascii", "Non-ASCII text", Input.of(RECORDS, Shapes::nonAscii)),
				shape("one-partition", "1 partition", ORDERS.withPartitions(1)),
				shape("partitions", "200 partitions", ORDERS.withPartitions(200)),
				shape("hot-key", "One key", ORDERS.withKeys(1)),
				shape("compressed", "Input compressed with zstd", ORDERS.compressed("zstd")), schema(), plugIns(),
				operations(), growth(), idle(), latency(), simulations(), startUp());
	}

	private static Workload paths() {
		Work copies = Work.toTopic(ORDERS, Orders::order);
		return new Workload("paths", "Other sources, destinations and policies", 0, 3,
				List.of(reference("typed", "Typed, topic to topic", Work.toTopic(ORDERS, Orders::invoice),
						Networks.typed(false)),
						sluice("rows", "Dynamic rows, topic to topic", copies, Networks.copy(JsonNode.class)),
						sluice("to-file", "Topic to file", copies, Networks.throughFile(false)),
						sluice("from-file", "File to topic", copies, Networks.throughFile(true)), sluice("sink",
								"Topic to a batch sink", Work.toCalls(ORDERS, String::valueOf), Networks::batchSink),
						deadLetters(1), deadLetters(50)),
				List.of());
	}

	/** The bad orders are cut off near their end. */
	private static Contender deadLetters(int percent) {
		Input input = Input.of(RECORDS,
				(n) -> (n % 100 < percent) ? Orders.order(n).substring(0, 300) : Orders.order(n));
		return sluice("bad-" + percent, "Typed, " + percent + "% dead-lettered",
				Work.toTopic(input, (n) -> (n % 100 < percent) ? null : Orders.invoice(n)), Networks::deadLettering);
	}

	private static Workload processors() {
		UnaryOperator<String> mask = (entry) -> entry.replace("411122223333", "****");
		UnaryOperator<String> rename = (entry) -> entry.replace("\"xml\"", "\"markup\"");
		return new Workload("processors", "Processors, from YAML, on log entries", 0, 3, List.of(
				stream("copy-input", Shapes::entry), stream("static-field", (n) -> "{\"out\":\"shop\"}"),
				stream("copy-field", (n) -> "{\"out\":" + n + "}"),
				stream("copy-regex", (n) -> "{\"out\":\"" + n + "\"}"),
				stream("pretty-json", (
						n) -> "{\"out\":\"got {\\n  \\\"id\\\": 7,\\n  \\\"t\\\": [\\n    \\\"a\\\"\\n  ]\\n} in 3 ms\"}"),
				stream("pretty-xml", (n) -> "{\"out\":\"sent <o>\\n  <id>7</id>\\n  <q>2</q>\\n</o> ok\"}"),
				stream("filter", (n) -> (n % 2 == 0) ? Shapes.entry(n) : null), stream("key-and-header", Shapes::entry),
				stream("route", Shapes::entry),
				stream("remove-field", (n) -> Shapes.entry(n).replace("\"card\":\"4111222233334444\",", "")),
				stream("rename-field", (n) -> rename.apply(Shapes.entry(n))),
				stream("mask-field", (n) -> mask.apply(Shapes.entry(n))),
				stream("edits",
						(n) -> Shapes
							.withOrigin(rename.apply(mask.apply(Shapes.entry(n))).replace("{\"id\":" + n + ",", "{")))),
				List.of());
	}

	private static Contender stream(String name, IntFunction<@Nullable String> expected) {
		return sluice(name, name, Work.toTopic(ENTRIES, expected), Application.stream(name));
	}

	private static Workload shape(String name, String title, Input input) {
		Work copies = Work.toTopic(input, input.value());
		return new Workload(name, title, 0, 3,
				List.of(reference("copy", "Bare clients, copying bytes", copies, BareClients.copyBytes()),
						sluice("chain", "Sluice, a chain that adds a field",
								Work.toTopic(input, (n) -> Shapes.withOrigin(input.value().apply(n))), Networks::chain),
						sluice("rows", "Sluice, dynamic rows", copies, Networks.copy(JsonNode.class))),
				List.of());
	}

	private static Workload schema() {
		return new Workload("schema", "Serdes alone: 200,000 orders written and read back", 0, 5, List.of(
				reference("plain", "JSON", Work.NONE, RoundTrips::plain),
				sluice("unchecked", "JSON Schema, no validation", Work.NONE, RoundTrips.withSchema(false, false)),
				sluice("writes", "JSON Schema, writes validated (the default)", Work.NONE,
						RoundTrips.withSchema(true, false))
					.atMost(2),
				sluice("both", "JSON Schema, reads validated too", Work.NONE, RoundTrips.withSchema(true, true))
					.atMost(2)),
				List.of(atLeast(0.9, "speed without validation against plain JSON",
						time("plain").over(time("unchecked")))));
	}

	private static Workload plugIns() {
		Work copies = Work.toTopic(MILLION, Orders::order);
		return new Workload("plug-ins", "Clients from the builders, copying bytes", 3, 15,
				List.of(reference("plain", "Plain clients", copies, BareClients.copyBytes()),
						sluice("built", "With no-op interceptors and reporters", copies,
								BareClients.copyBytesWithPlugIns())),
				List.of(atLeast(0.95, "speed against plain clients", time("plain").over(time("built")))));
	}

	private static Workload operations() {
		Work work = Work.toTopic(MILLION, Orders::summary);
		return new Workload("operations", "Reshape with metrics, observations and health", 3, 15,
				List.of(reference("off", "Off", work, Application.stream("reshape")),
						sluice("on", "On", work, Application.watchedStream("reshape"))),
				List.of(atLeast(0.95, "speed with them on against off", time("off").over(time("on")))));
	}

	/** The small run is made ten times, so that both peaks are of as many samples. */
	private static Workload growth() {
		return new Workload("growth", "Growth: typed, with four full collections a second", 0, 10,
				List.of(sluice("one", "One million", Work.toTopic(MILLION, Orders::invoice), Footprint::memory),
						sluice("ten", "Ten million", Work.toTopic(Input.of(10_000_000, Orders::order), Orders::invoice),
								Footprint::memory)
							.atMost(1)),
				List.of(atMost(11, "time for ten times the records", time("ten").over(time("one"))),
						atMost(1.1, "memory for them, with a tenth for the luck of sampling",
								peak("ten", Footprint.LIVE_MEMORY).over(peak("one", Footprint.LIVE_MEMORY)))));
	}

	private static Workload idle() {
		Work work = Work.toTopic(Input.of(100, Orders::order), Orders::invoice);
		return new Workload("idle", "An idle stream", 0, 3, List.of(
				sluice("sluice", "Sluice", work, Footprint.idle(Footprint::startStream)),
				reference("cold", "Sluice, in a new JVM", work, Footprint.idle(Footprint::startStream)).atMost(0),
				onDefaults("listener", "Listener", work, Footprint.idle((job) -> Listener.start(job, Mapping.TYPED)))),
				List.of());
	}

	private static Workload latency() {
		return new Workload("latency", "Latency of a stream at 1,000 records a second", 0, 0,
				List.of(sluice("sluice", "Sluice", Work.NONE, Latency.of(Footprint::startStream)),
						onDefaults("listener", "Listener", Work.NONE,
								Latency.of((job) -> Listener.start(job, Mapping.TYPED)))),
				List.of(atMost(1, "99th percentile against the listener's",
						figure("sluice", Latency.P99).over(figure("listener", Latency.P99)))));
	}

	private static Workload simulations() {
		return new Workload("simulations", "1,000 simulation files", 0, 3,
				List.of(sluice("sluice", "Sluice", Work.NONE, Application.simulations(1000))), List.of());
	}

	private static Workload startUp() {
		return new Workload("start-up", "An application's start and end", 0, 3, List.of(
				reference("without", "Boot's Kafka starter alone", Work.NONE, StartUp.of(false)),
				sluice("with", "With Sluice's starter", Work.NONE, StartUp.of(true)), sluice("declared",
						"With a source and a destination", Work.NONE, StartUp.of(true, "--sluice.sources.in.topic=in",
								"--sluice.sources.in.group-id=group", "--sluice.destinations.out.topic=out"))),
				List.of());
	}

}
