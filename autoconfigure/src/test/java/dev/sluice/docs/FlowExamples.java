package dev.sluice.docs;

import java.math.BigDecimal;
import java.nio.file.Path;
import java.time.Duration;
import java.time.format.DateTimeParseException;
import java.util.Map;
import java.util.concurrent.CountDownLatch;

import javax.sql.DataSource;

import org.springframework.jdbc.core.simple.JdbcClient;

import dev.sluice.flow.BatchSink;
import dev.sluice.flow.Blame;
import dev.sluice.flow.Destination;
import dev.sluice.flow.ErrorPolicy;
import dev.sluice.flow.Flow;
import dev.sluice.flow.JsonLinesSource;
import dev.sluice.flow.Network;
import dev.sluice.flow.Run;
import dev.sluice.flow.RunResult;
import dev.sluice.flow.RunSeries;
import dev.sluice.jdbc.JdbcDestination;
import dev.sluice.kafka.KafkaDestination;
import dev.sluice.kafka.KafkaSource;

/**
 * The code of the pages on sources, errors and databases.
 */
class FlowExamples {

	Network plain(Map<String, Object> config) {
		KafkaSource<Order> orders = KafkaSource.builder(Order.class)
			.config(config)
			.topic("orders")
			.groupId("billing")
			.limit(10_000)
			.build();
		KafkaDestination<Invoice> invoices = KafkaDestination.builder(Invoice.class)
			.config(config)
			.topic("invoices")
			.transactional(true)
			.build();
		Network network = orders.filter(Order::paid).map(Invoice::of).linkTo(invoices);
		return network;
	}

	void running(Network network, CountDownLatch shutdown) throws InterruptedException {
		RunResult result = network.execute();
		System.out.println(result.read() + " read, " + result.remaining() + " to go");

		try (Run run = network.workers(8).onError(ErrorPolicy.deadLetter()).start()) {
			shutdown.await();
		}
	}

	void series(Network network) {
		try (RunSeries runs = network.open()) {
			RunResult result;
			do {
				result = runs.execute();
			}
			while (result.read() > 0 && result.remaining() > 0);
		}
	}

	Flow<Order> steps(KafkaSource<Order> orders) {
		return orders.mapMessage((message) -> message.withKey(message.value().customer()).withHeader("stage", "paid"));
	}

	void links(KafkaSource<Order> orders, Destination<Order> paid, Destination<Order> open, Destination<Order> archive,
			Destination<Invoice> invoices) {
		orders.linkTo(paid).linkTo(archive).execute();
		orders.linkTo(paid, Order::paid).otherwise(open).execute();
		orders.when(Order::paid).map(Invoice::of).linkTo(invoices).and(orders.otherwise().linkTo(open)).execute();
	}

	void files(KafkaDestination<Order> topic, KafkaSource<Order> orders, BatchSink<Order> warehouse) {
		JsonLinesSource.of(Path.of("orders.jsonl"), Order.class).linkTo(topic).execute();
		orders.linkTo(Destination.ofBatches(500, Duration.ofSeconds(2), warehouse)).execute();
	}

	void errors(Network network) {
		Network tolerant = network
			.onError(ErrorPolicy.deadLetter().retry(3, Duration.ofMillis(200)).maxBadRecords(1000));
		tolerant.execute();
	}

	void tableSync(KafkaSource<Order> orders, DataSource dataSource) {
		JdbcDestination<Order> table = JdbcDestination.<Order>builder(dataSource).table("orders").build();
		orders.linkTo(table).execute();
	}

	void database(KafkaSource<Order> orders, DataSource dataSource) {
		JdbcDestination<Order> table = JdbcDestination.<Order>builder(dataSource)
			.sql("insert into orders (id, total) values (:id, :total)")
			.build();
		orders.linkTo(table).execute();
	}

	JdbcDestination<Order> ownCode(JdbcDestination.Builder<Order> builder, JdbcClient jdbc) {
		return builder.writer((rows) -> {
			for (Order order : rows) {
				jdbc.sql("update customers set spent = spent + :total where id = :customer")
					.paramSource(order)
					.update();
			}
		}).build();
	}

	record Order(long id, String customer, BigDecimal total, boolean paid) {

	}

	record Invoice(long order, BigDecimal amount) {

		static Invoice of(Order order) {
			return new Invoice(order.id(), order.total());
		}

	}

	ErrorPolicy ownVerdict() {
		ErrorPolicy policy = ErrorPolicy.deadLetter()
			.blame((thrown) -> (thrown instanceof DateTimeParseException) ? Blame.RECORD : null);
		return policy;
	}

}
