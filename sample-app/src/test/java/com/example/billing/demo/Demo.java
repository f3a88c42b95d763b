package com.example.billing.demo;

import java.io.PrintStream;
import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.List;
import java.util.Locale;
import java.util.UUID;
import java.util.stream.LongStream;

import com.example.billing.Billing;
import com.example.billing.BillingApplication;
import com.example.billing.Ledger;
import com.example.billing.LocalBroker;
import com.example.billing.Order;
import com.example.billing.OrderDesk;
import com.example.billing.Rate;
import com.example.billing.RateBoard;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ApplicationContext;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.core.NestedExceptionUtils;
import org.springframework.core.env.SimpleCommandLinePropertySource;
import org.springframework.util.StringUtils;

import dev.sluice.autoconfigure.streams.Streams;
import dev.sluice.file.FileSource;
import dev.sluice.flow.MemorySource;
import dev.sluice.flow.RunResult;
import dev.sluice.flow.SluiceException;
import dev.sluice.flow.Source;
import dev.sluice.json.simulation.Simulator;

/**
 * Takes the application through a day's work, and reports on each step.
 */
public final class Demo {

	private static final List<String> CURRENCIES = List.of("EUR", "USD", "GBP");

	private final ApplicationContext beans;

	private final PrintStream out;

	private Demo(ApplicationContext beans, PrintStream out) {
		this.beans = beans;
		this.out = out;
	}

	public static void main(String[] args) {
		SimpleCommandLinePropertySource options = new SimpleCommandLinePropertySource(args);
		String file = options.getProperty("demo.orders");
		Source<Order> orders = StringUtils.hasText(file) ? from(Path.of(file)) : generated(100_000);
		System.exit(run(orders, options.getProperty("demo.broker"), Path.of(options.getProperty("demo.simulations")),
				System.out));
	}

	/** The file's name tells its format: CSV, JSON or JSON Lines. */
	static Source<Order> from(Path file) {
		return FileSource.builder(Order.class).path(file).build();
	}

	/** One order in ten is unpaid. */
	static Source<Order> generated(long count) {
		return MemorySource.of(LongStream.rangeClosed(1, count)
			.mapToObj((id) -> new Order(id, "c-" + id % 5000, CURRENCIES.get((int) (id % 3)),
					BigDecimal.valueOf(500 + id * 7919 % 90_000, 2), id % 10 != 0, "4111" + (222_233_330_000L + id)))
			.toList());
	}

	/** Gives the exit code. Without a broker's address it starts one. */
	static int run(Source<Order> orders, String broker, Path simulations, PrintStream out) {
		SpringApplicationBuilder application = new SpringApplicationBuilder(BillingApplication.class).profiles("demo");
		String[] settings = {};
		if (StringUtils.hasText(broker)) {
			// Keeps clear of the topics and groups that the broker already has.
			String prefix = "sluice-demo-" + UUID.randomUUID().toString().substring(0, 8) + "-";
			settings = new String[] { "--spring.kafka.bootstrap-servers=" + broker, "--billing.prefix=" + prefix };
			out.println("Using the broker at " + broker + ". The demo's topics, " + prefix + "*, stay there.");
		}
		else {
			out.println("Starting a Kafka broker on loopback.");
			application.sources(LocalBroker.class);
		}
		if (onTerminal()) {
			application.initializers(
					(context) -> context.getBeanFactory().registerSingleton("progressBar", new ProgressBar(out)));
		}
		try (ConfigurableApplicationContext context = application.run(settings)) {
			Demo demo = new Demo(context, out);
			demo.load(orders);
			demo.bill();
			demo.book();
			return demo.analyse(simulations) ? 0 : 1;
		}
		catch (RuntimeException ex) {
			out.println("\nThe demo stopped: "
					+ ((ex instanceof SluiceException) ? ex : NestedExceptionUtils.getMostSpecificCause(ex))
						.getMessage());
			return 1;
		}
	}

	@SuppressWarnings("SystemConsoleNull") // Only JDK 22 to 24 have a console in a pipe.
	private static boolean onTerminal() {
		return System.console() != null;
	}

	private void load(Source<Order> orders) {
		OrderDesk desk = this.beans.getBean(OrderDesk.class);
		heading("Orders come in");
		RunResult result = desk.importAll(orders);
		line("%,d orders loaded in %.1f s", result.written(), seconds(result));
		desk.place(new Order(-1, "c-1", "CHF", new BigDecimal("250.00"), true, null));
		this.beans.getBean(Streams.class).network("outboxRelay").execute();
		line("1 more placed through the outbox, in Swiss francs, which have no exchange rate yet");
	}

	private void bill() {
		Billing billing = this.beans.getBean(Billing.class);
		heading("They are billed in limited runs, each one transaction");
		line("%3s %9s %9s %9s %13s %10s %7s", "run", "read", "invoices", "unpaid", "dead letters", "remaining", "time");
		RunResult result;
		int run = 0;
		do {
			result = billing.billNext();
			line("%3d %,9d %,9d %,9d %,13d %,10d %5.1f s", ++run, result.read(), result.written(), result.filtered(),
					result.deadLettered(), result.remaining(), seconds(result));
		}
		while (result.read() > 0);
		line("The last run found nothing to read, and ended at once.");
		heading("The missing rate is added, and the dead letters are replayed");
		this.beans.getBean(RateBoard.class).set(new Rate("CHF", new BigDecimal("1.05")));
		RunResult replayed = billing.replay();
		line("%,d billed, %,d still bad", replayed.written(), replayed.deadLettered());
	}

	private void book() {
		Ledger ledger = this.beans.getBean(Ledger.class);
		heading("The invoices go into H2, exactly once");
		RunResult result = ledger.bookNewInvoices();
		line("%,d booked and %,d refused in %.1f s", result.written(), result.deadLettered(), seconds(result));
		line("The table holds %,d invoices, worth %,.2f euros", ledger.balance().invoices(), ledger.balance().euros());
	}

	private boolean analyse(Path simulations) {
		heading("A stream from application.yml prepares the orders for analysis");
		Simulator.Report report = this.beans.getBean(Simulator.class).run(simulations);
		line("Its simulations: %d passed, %d failed", report.passed(), report.failed());
		if (report.failed() > 0) {
			this.out.println(report.text());
			return false;
		}
		RunResult result = this.beans.getBean(Streams.class).network("analytics").execute();
		line("%,d read, %,d written with their cards masked, in %.1f s", result.read(), result.written(),
				seconds(result));
		return true;
	}

	private void heading(String text) {
		this.out.println("\n" + text);
	}

	private void line(String format, Object... values) {
		this.out.println("  " + String.format(Locale.ROOT, format, values));
	}

	private static double seconds(RunResult result) {
		return result.duration().toMillis() / 1000.0;
	}

}
