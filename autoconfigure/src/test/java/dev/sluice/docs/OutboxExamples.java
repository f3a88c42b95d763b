package dev.sluice.docs;

import java.math.BigDecimal;
import java.util.Map;

import javax.sql.DataSource;

import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.transaction.annotation.Transactional;

import dev.sluice.flow.Run;
import dev.sluice.jdbc.InitializeSchema;
import dev.sluice.jdbc.JdbcSource;
import dev.sluice.jdbc.Outbox;
import dev.sluice.kafka.KafkaDestination;

/**
 * The examples of the pages on the outbox and on reading a table.
 */
class OutboxExamples {

	private final JdbcTemplate jdbc;

	private final Outbox outbox;

	OutboxExamples(JdbcTemplate jdbc, Outbox outbox) {
		this.jdbc = jdbc;
		this.outbox = outbox;
	}

	@Transactional
	public void place(Order order) {
		this.jdbc.update("insert into orders (id, total) values (?, ?)", order.id(), order.total());
		this.outbox.add("orders", order.id(), order);
	}

	static Run relay(DataSource dataSource) {
		Outbox outbox = Outbox.builder(dataSource).initializeSchema(InitializeSchema.ALWAYS).build();
		Run relay = outbox.relay(Map.of("bootstrap.servers", "localhost:9092")).start();
		return relay;
	}

	static void export(DataSource dataSource, KafkaDestination<Order> topic) {
		JdbcSource<Order> orders = JdbcSource.builder(dataSource, Order.class)
			.query("select * from orders")
			.orderBy("id")
			.key("id")
			.groupId("export")
			.build();
		orders.linkTo(topic).execute();
	}

	record Order(long id, BigDecimal total) {
	}

}
