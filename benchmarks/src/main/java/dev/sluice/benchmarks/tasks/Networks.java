package dev.sluice.benchmarks.tasks;

import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.SQLException;
import java.util.function.UnaryOperator;

import com.zaxxer.hikari.HikariDataSource;
import dev.sluice.benchmarks.harness.Contender.Task;
import dev.sluice.benchmarks.harness.Job;
import dev.sluice.benchmarks.harness.Trial;
import dev.sluice.benchmarks.orders.Invoice;
import dev.sluice.benchmarks.orders.LastOrder;
import dev.sluice.benchmarks.orders.Order;
import dev.sluice.benchmarks.orders.OrderTable;
import dev.sluice.benchmarks.orders.SlowService;
import dev.sluice.flow.Destination;
import dev.sluice.flow.ErrorPolicy;
import dev.sluice.flow.JsonLinesDestination;
import dev.sluice.flow.JsonLinesSource;
import dev.sluice.flow.Network;
import dev.sluice.flow.RunResult;
import dev.sluice.jdbc.JdbcDestination;
import dev.sluice.json.JsonChain;
import dev.sluice.kafka.KafkaDestination;
import dev.sluice.kafka.KafkaSource;

import org.springframework.util.Assert;

/**
 * Networks put together in Java. Their times include making and closing the clients.
 */
public final class Networks {

	private Networks() {
	}

	static <T> KafkaSource.Builder<T> source(Job job, Class<T> type) {
		return KafkaSource.builder(type).config(job.connection()).topic(job.input()).groupId(job.group());
	}

	static <T> KafkaDestination.Builder<T> destination(Job job, Class<T> type) {
		return KafkaDestination.builder(type).config(job.connection()).topic(job.output());
	}

	public static Task typed(boolean transactional) {
		return (trial) -> invoices(trial.job(), transactional).execute();
	}

	static Network invoices(Job job, boolean transactional) {
		return source(job, Order.class).build()
			.map(Invoice::of)
			.linkTo(destination(job, Invoice.class).transactional(transactional).build());
	}

	/** Reads each record as a row of a type, and writes that row. */
	public static <T> Task copy(Class<T> type) {
		return (trial) -> source(trial.job(), type).build().linkTo(destination(trial.job(), type).build()).execute();
	}

	/** Copies each record, and adds a field at its end. */
	public static void chain(Trial trial) {
		source(trial.job(), byte[].class).build()
			.through(JsonChain.builder().copyInput().staticField("$.origin", "shop").build().step())
			.linkTo(destination(trial.job(), byte[].class).build())
			.execute();
	}

	public static void batchSink(Trial trial) {
		source(trial.job(), Order.class).build()
			.linkTo(Destination.<Order>ofBatches((orders) -> orders
				.forEach((order) -> trial.received(order.customer(), String.valueOf(order.id())))))
			.execute();
	}

	/** Goes from a topic to a file and back, and times one of the two ways. */
	public static Task throughFile(boolean timeTheWayBack) {
		return (trial) -> {
			Path file = Files.createTempFile("orders", ".jsonl");
			try {
				source(trial.job(), Order.class).build().linkTo(JsonLinesDestination.of(file)).execute();
				if (timeTheWayBack) {
					trial.startClock();
				}
				else {
					trial.stopClock();
				}
				JsonLinesSource.of(file, Order.class)
					.linkTo(destination(trial.job(), Order.class).key(Order::customer).build())
					.execute();
				trial.stopClock();
			}
			finally {
				Files.delete(file);
			}
		};
	}

	public static void deadLettering(Trial trial) {
		RunResult result = invoices(trial.job(), false).onError(ErrorPolicy.deadLetter()).execute();
		Assert.state(result.deadLettered() == trial.job().records() - result.written(), "Dead letters are missing");
	}

	public static Task slowStep(int workers) {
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

	public static Task asyncStep(boolean failing) {
		return (trial) -> {
			try (SlowService service = new SlowService(trial, failing ? IllegalStateException::new : null)) {
				source(trial.job(), Order.class).build()
					.mapAsync(service::callAsync)
					.linkTo(Destination.discard())
					.onError(ErrorPolicy.fail().retry(failing ? 3 : 0, SlowService.RETRY_DELAY))
					.execute();
			}
		};
	}

	public static void toTable(Trial trial) throws SQLException {
		toDatabase(trial, Order.class, (builder) -> builder.sql(OrderTable.insert(trial.job())));
	}

	public static void syncTable(Trial trial) throws SQLException {
		toDatabase(trial, LastOrder.class, (builder) -> builder.table(trial.job().output()));
	}

	private static <T> void toDatabase(Trial trial, Class<T> type, UnaryOperator<JdbcDestination.Builder<T>> settings)
			throws SQLException {
		try (HikariDataSource pool = OrderTable.pool(trial.job(), false)) {
			JdbcDestination.createOffsetsTable(pool, "sluice_offsets");
			trial.startClock();
			source(trial.job(), type).build().linkTo(settings.apply(JdbcDestination.builder(pool)).build()).execute();
			trial.stopClock();
		}
	}

}
