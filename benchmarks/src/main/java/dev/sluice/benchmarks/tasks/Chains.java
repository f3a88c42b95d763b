package dev.sluice.benchmarks.tasks;

import java.nio.charset.StandardCharsets;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;

import dev.sluice.benchmarks.harness.Contender.Task;
import dev.sluice.benchmarks.harness.Input;
import dev.sluice.benchmarks.harness.Job;
import dev.sluice.benchmarks.orders.Orders;
import dev.sluice.benchmarks.orders.Reshaped;
import dev.sluice.flow.MemorySource;
import dev.sluice.flow.Message;
import dev.sluice.json.JsonChain;
import dev.sluice.json.JsonChainBuilder;
import dev.sluice.kafka.KafkaSource;
import dev.sluice.kafka.LookupTable;

/**
 * Chains of processors that are built in Java.
 */
public final class Chains {

	private Chains() {
	}

	public static Task of(UnaryOperator<JsonChainBuilder> processors) {
		return (trial) -> run(trial.job(), processors.apply(JsonChain.builder()).build());
	}

	/** The table is loaded before the clock starts. */
	public static Task enriching() {
		return (trial) -> {
			Job job = trial.job();
			writeCustomers(job);
			try (LookupTable<byte[]> customers = LookupTable
				.of(KafkaSource.builder(byte[].class).config(job.connection()).topic(customers(job)).build())) {
				customers.catchUp();
				trial.startClock();
				run(job, JsonChain.builder()
					.copyInput()
					.lookup("customers", "$.customer", "$.buyer")
					.build()
					.withLookup("customers", customers::get));
				trial.stopClock();
			}
		};
	}

	static void writeCustomers(Job job) throws InterruptedException, ExecutionException {
		try (Admin admin = Admin.create(job.connection())) {
			admin.createTopics(List.of(new NewTopic(customers(job), 1, (short) 1))).all().get();
		}
		MemorySource
			.ofMessages(IntStream.range(0, Input.KEYS)
				.mapToObj(Orders::customer)
				.map((key) -> Message.of(Reshaped.buyerJson(key).getBytes(StandardCharsets.UTF_8)).withKey(key))
				.toList())
			.linkTo(Networks.destination(job, byte[].class).topic(customers(job)).build())
			.execute();
	}

	private static String customers(Job job) {
		return job.output() + "-customers";
	}

	private static void run(Job job, JsonChain chain) {
		Networks.source(job, byte[].class)
			.build()
			.through(chain.step())
			.linkTo(Networks.destination(job, byte[].class).build())
			.execute();
	}

}
