package dev.sluice.benchmarks.harness;

import java.io.IOException;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.LongSummaryStatistics;
import java.util.Map;

import org.jspecify.annotations.Nullable;

import dev.sluice.testing.TestCluster;

/**
 * Sets up each run, and accepts its time only if the output is exactly right and every
 * offset is committed.
 */
final class Referee implements AutoCloseable {

	private static final String FIRST_OUTPUT = "first output (s)";

	private final Broker broker = new Broker();

	private final Map<Input, String> inputs = new HashMap<>();

	private final Map<Work, String> digests = new HashMap<>();

	private final Options options;

	private @Nullable Database database;

	Referee(Options options) {
		this.options = options;
	}

	Map<String, Double> run(ContenderJvm jvm, Work work) throws IOException {
		String expected = this.digests.computeIfAbsent(work, Work::digest);
		Job job = prepare(work);
		Outcome outcome = jvm.run(job);
		Map<String, Double> figures = new LinkedHashMap<>(outcome.figures());
		String actual = switch (work.output()) {
			case TOPIC, TOPIC_FROM_DATABASE -> takeTopic(job.output(), outcome, figures);
			case TABLE, SYNCED_TABLE -> takeTable(job.output());
			case CALLS -> {
				this.broker.delete(job.output());
				yield outcome.digest();
			}
		};
		if (!actual.equals(expected)) {
			throw new IOException("its output is " + actual + ", not " + expected);
		}
		long lag = (job.records() > 0 && !job.input().isEmpty()) ? this.broker.lag(job) : 0;
		if (lag != 0) {
			throw new IOException("it left " + lag + " offsets uncommitted");
		}
		return figures;
	}

	private Job prepare(Work work) throws IOException {
		if (work.output() == Work.Output.TOPIC_FROM_DATABASE) {
			return new Job(this.broker.servers(), "", List.of((long) work.input().records()),
					this.broker.outputTopic(work.input().partitions()), TestCluster.uniqueName(), database().url());
		}
		String input = this.inputs.computeIfAbsent(work.input(), this.broker::fill);
		boolean synced = work.output() == Work.Output.SYNCED_TABLE;
		boolean table = synced || work.output() == Work.Output.TABLE;
		return new Job(this.broker.servers(), input, this.broker.ends(input),
				table ? database().outputTable(synced ? "customer" : "id")
						: this.broker.outputTopic(work.input().partitions()),
				TestCluster.uniqueName(), table ? database().url() : "");
	}

	private String takeTopic(String topic, Outcome outcome, Map<String, Double> figures) {
		Digest digest = new Digest();
		LongSummaryStatistics arrivals = new LongSummaryStatistics();
		this.broker.read(topic, (record) -> {
			digest.add(String.valueOf(record.key()), record.value());
			arrivals.accept(record.timestamp());
		});
		this.broker.delete(topic);
		double first = (arrivals.getMin() - outcome.startedAt()) / 1e3;
		if (first <= figures.getOrDefault(Outcome.SECONDS, 0.0)) {
			figures.put(FIRST_OUTPUT, first);
		}
		return digest.toString();
	}

	private String takeTable(String table) throws IOException {
		Digest digest = new Digest();
		database().read(table, digest);
		database().drop(table);
		return digest.toString();
	}

	private Database database() throws IOException {
		if (this.database == null) {
			String url = this.options.jdbcUrl().orElse(null);
			this.database = new Database((url != null) ? url : Postgres.start());
		}
		return this.database;
	}

	/** Frees the memory that a finished workload's inputs hold. */
	void deleteInputs() {
		this.inputs.values().forEach(this.broker::delete);
		this.inputs.clear();
	}

	@Override
	public void close() {
		this.broker.close();
	}

}
