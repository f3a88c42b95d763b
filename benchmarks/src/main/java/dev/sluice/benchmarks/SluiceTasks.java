package dev.sluice.benchmarks;

import com.zaxxer.hikari.HikariDataSource;
import dev.sluice.benchmarks.harness.Contender.Task;
import dev.sluice.benchmarks.harness.Job;
import dev.sluice.benchmarks.harness.Trial;
import dev.sluice.benchmarks.orders.Invoice;
import dev.sluice.benchmarks.orders.Order;
import dev.sluice.benchmarks.orders.OrderTable;
import dev.sluice.benchmarks.orders.SlowService;
import dev.sluice.flow.Destination;
import dev.sluice.jdbc.JdbcDestination;
import dev.sluice.kafka.KafkaDestination;
import dev.sluice.kafka.KafkaSource;

/**
 * Sluice as its users call it, on its defaults. Its times include making and closing its
 * clients.
 */
final class SluiceTasks {

	private SluiceTasks() {
	}

	static <T> KafkaSource.Builder<T> source(Job job, Class<T> type) {
		return KafkaSource.builder(type).config(job.connection()).topic(job.input()).groupId(job.group());
	}

	static <T> KafkaDestination.Builder<T> destination(Job job, Class<T> type) {
		return KafkaDestination.builder(type).config(job.connection()).topic(job.output());
	}

	static Task typed(boolean transactional) {
		return (trial) -> source(trial.job(), Order.class).build()
			.map(Invoice::of)
			.linkTo(destination(trial.job(), Invoice.class).transactional(transactional).build())
			.execute();
	}

	static Task slowStep(int workers) {
		return (trial) -> {
			try (SlowService service = new SlowService(trial)) {
				source(trial.job(), Order.class).build()
					.map(service::call)
					.linkTo(Destination.discard())
					.workers(workers)
					.execute();
			}
		};
	}

	static void asyncStep(Trial trial) {
		try (SlowService service = new SlowService(trial)) {
			source(trial.job(), Order.class).build()
				.mapAsync(service::callAsync)
				.linkTo(Destination.discard())
				.execute();
		}
	}

	static Task toTable(boolean reWriteBatchedInserts) {
		return (trial) -> {
			try (HikariDataSource pool = OrderTable.pool(trial.job(), reWriteBatchedInserts)) {
				JdbcDestination.createOffsetsTable(pool, "sluice_offsets");
				trial.startClock();
				source(trial.job(), Order.class).build()
					.linkTo(JdbcDestination.<Order>builder(pool).sql(OrderTable.insert(trial.job())).build())
					.execute();
				trial.stopClock();
			}
		};
	}

}
