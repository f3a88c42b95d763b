package dev.sluice.autoconfigure.streams;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;

import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

import dev.sluice.json.simulation.Simulator;
import dev.sluice.kafka.LookupTable;
import dev.sluice.testing.TestCluster;

import static dev.sluice.testing.TestCluster.bytes;
import static dev.sluice.testing.Waits.eventually;
import static org.assertj.core.api.Assertions.assertThat;

@Execution(ExecutionMode.CONCURRENT)
class EnrichingStreamTests {

	private static final String YAML = """
			sluice:
			  lookups.rates: { topic: %s }
			  streams.lines:
			    input-topic: %s
			    output-topic: %s
			    group-id: %3$s
			    transactional: true
			    on-error: dead-letter
			    throttle: { records: 1000 }
			    processors:
			      - { generator: copy_input }
			      - { generator: mask_field, field: "$.items[*].card" }
			      - { generator: lookup, table: rates, source_field: $.currency, target_field: $.rate, on_miss: fail }
			      - { generator: split, field: $.items, target_field: $.item }
			      - { generator: compute_field, field: $, expression: "{card: item.card, euros: item.price * rate}" }
			""";

	@TempDir
	Path folder;

	@Test
	void aStreamMasksLooksUpSplitsAndComputesAndWritesNothingOfARecordWithABadElement() {
		TestCluster cluster = TestCluster.shared();
		String rates = cluster.topic(1);
		String in = cluster.topic(1);
		String out = cluster.topic(1);
		cluster.send(List.of(new ProducerRecord<>(rates, bytes("USD"), bytes("0.9"))));
		List<String> bad = List.of("{\"currency\":\"USD\",\"items\":[{\"price\":1},{\"price\":\"much\"}]}",
				"{\"currency\":\"XXX\",\"items\":[{\"price\":1}]}");
		cluster.write(in, bad);
		cluster.write(in, List.of("{\"currency\":\"USD\",\"items\":[{\"price\":0.10,\"card\":4111},{\"price\":2}]}"));
		StreamApps.onBroker(this.folder, YAML.formatted(rates, in, out))
			.withPropertyValues("sluice.stream-defaults.auto-start=false")
			.run((context) -> context.getBean(Streams.class).network("lines").execute());
		assertThat(cluster.values(out)).containsExactly("{\"card\":\"****\",\"euros\":0.090}",
				"{\"card\":null,\"euros\":1.8}");
		assertThat(cluster.values(in + "-dlt")).isEqualTo(bad);
	}

	@Test
	void itsSimulationNeedsNeitherTheBrokerNorTheTable() throws IOException {
		Files.writeString(Files.createDirectories(this.folder.resolve("cases/lines")).resolve("case"), """
				[Input]
				{"currency": "USD", "items": [{"price": 1}, {"price": 2}]}
				[Lookup rates]
				{"USD": 0.5}
				[Expected]
				{"card": null, "euros": 0.5}
				[Expected]
				{"card": null, "euros": 1}
				""");
		StreamApps.idle(this.folder, YAML.formatted("rates", "in", "out")).run((context) -> {
			assertThat(context.getBean(Simulator.class).run(this.folder.resolve("cases")).text())
				.endsWith("1 passed, 0 failed");
			assertThat(context.getBean(LookupTable.class).status().state()).isEqualTo(LookupTable.State.NEW);
		});
	}

	@Test
	void aThrottleHoldsBackTheRecordsPastItsNumber() {
		TestCluster cluster = TestCluster.shared();
		String in = cluster.topic(1);
		String out = cluster.topic(1);
		cluster.write(in, List.of("1", "2", "3"));
		StreamApps.onBroker(this.folder,
				"sluice.streams.slow: { input-topic: %s, output-topic: %s, group-id: %2$s, throttle: { records: 1, period: 1d } }"
					.formatted(in, out))
			.run((context) -> eventually().until(() -> !cluster.values(out).isEmpty()));
		assertThat(cluster.values(out)).containsExactly("1");
	}

	@ParameterizedTest
	@CsvSource(delimiter = '|', textBlock = """
			table: rates         | table: rate            | lookup table 'rate', which is unknown
			records: 1000        | records: 0             | sluice.streams.lines.throttle
			records: 1000        | period: 1s             | throttle without a number of records
			records: 1000        | records: 9, per: 1m    | throttle.per
			{ records: 1000 }    | 1000                   | throttle
			item.price * rate    | item.price * * rate    | processor 5 (compute_field)
			""")
	void aMistakeStopsStartUp(String right, String wrong, String problem) {
		StreamApps.idle(this.folder, YAML.formatted("rates", "in", "out").replace(right, wrong))
			.run((context) -> assertThat(context).getFailure().hasStackTraceContaining(problem));
	}

}
