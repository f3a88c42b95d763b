package com.example.billing.demo;

import java.io.ByteArrayOutputStream;
import java.io.PrintStream;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;

import com.example.billing.LocalBroker;
import com.example.billing.Order;
import dev.sluice.flow.Source;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

import static org.assertj.core.api.Assertions.assertThat;

class DemoTests {

	private static final String ORDER = """
			{"id": 1, "customer": "Zoë", "currency": "USD", "total": 100, "paid": true}
			""";

	private static final String ORDERS_AS_CSV = """
			id,customer,currency,total,paid
			1,"Zoë, Ltd.",USD,100,true
			""";

	private final ByteArrayOutputStream report = new ByteArrayOutputStream();

	@TempDir
	Path folder;

	@Test
	void itBillsGeneratedOrdersOnABrokerOfItsOwn() {
		assertThat(run(Demo.generated(1000), "")).as(this::report).isZero();

		assertThat(report()).contains("1,000 orders loaded", "1 billed, 0 still bad", "The table holds 901 invoices",
				"4 passed, 0 failed", "1,001 read, 901 written");
	}

	@Test
	void itBillsYourFileOnYourBrokerAndNamesALineThatIsNoOrder() throws Exception {
		try (LocalBroker broker = new LocalBroker()) {
			String address = broker.getBootstrapServers().get(0);

			assertThat(run(file("orders.csv", ORDERS_AS_CSV), address)).as(this::report).isZero();
			assertThat(report()).contains("The table holds 2 invoices, worth 352.50 euros");

			assertThat(run(file("orders.jsonl", ORDER + "{\"id\": 2}\n"), address)).isOne();
			assertThat(report()).contains("The demo stopped", "orders.jsonl", "line 2");
		}
	}

	private Source<Order> file(String name, String text) throws Exception {
		return Demo.from(Files.writeString(this.folder.resolve(name), text));
	}

	private int run(Source<Order> orders, String broker) {
		return Demo.run(orders, broker, Path.of("simulations"),
				new PrintStream(this.report, true, StandardCharsets.UTF_8));
	}

	private String report() {
		return this.report.toString(StandardCharsets.UTF_8);
	}

}
