package dev.sluice.guarantee;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;

import javax.sql.DataSource;

import org.springframework.jdbc.datasource.DriverManagerDataSource;

import dev.sluice.flow.ConnectionLostException;
import dev.sluice.flow.Destination;
import dev.sluice.flow.Message;
import dev.sluice.flow.Network;
import dev.sluice.flow.Run;
import dev.sluice.flow.SluiceException;
import dev.sluice.flow.spi.Ack;
import dev.sluice.flow.spi.Connectors;
import dev.sluice.flow.spi.DestinationConnector;
import dev.sluice.flow.spi.Failures;
import dev.sluice.flow.spi.Output;
import dev.sluice.flow.spi.Writer;
import dev.sluice.jdbc.JdbcDestination;
import dev.sluice.kafka.KafkaDestination;
import dev.sluice.kafka.KafkaSource;
import dev.sluice.testing.Row;
import dev.sluice.testing.Waits;

/**
 * The program that the faults are done to. It runs every scenario at once until its input
 * is closed, and prints a line for each breach that it sees itself.
 */
final class Application {

	static final String INPUT = "input";

	static final int KEYS = 40;

	private static final CountDownLatch stopping = new CountDownLatch(1);

	private final Map<String, Object> config;

	private final DataSource dataSource;

	private final FileChannel keyLocks;

	private Application(String servers, String databaseUrl, Path locks) throws IOException {
		this.config = Map.of("bootstrap.servers", servers);
		this.dataSource = new DriverManagerDataSource(databaseUrl);
		this.keyLocks = FileChannel.open(locks, StandardOpenOption.CREATE, StandardOpenOption.WRITE);
	}

	public static void main(String[] args) throws Exception {
		Application application = new Application(args[0], args[1], Path.of(args[2]));
		List<Thread> threads = Scenario.all()
			.stream()
			.map((scenario) -> new Thread(() -> application.run(scenario)))
			.toList();
		threads.forEach(Thread::start);
		System.in.readAllBytes();
		stopping.countDown();
		for (Thread thread : threads) {
			thread.join();
		}
		System.exit(0);
	}

	private void run(Scenario scenario) {
		KafkaSource.Builder<Row> source = KafkaSource.builder(Row.class)
			.config(this.config)
			.topic(INPUT)
			.groupId(scenario.name())
			.name(scenario.name());
		int firstLock = Scenario.all().indexOf(scenario) * KEYS;
		Network network = (scenario.stream() ? source : source.limit(1000)).build()
			.map((row) -> step(scenario, firstLock, row))
			.linkTo(destination(scenario))
			.workers(4)
			.commitInterval(Duration.ofMillis(300));
		while (stopping.getCount() > 0) {
			try (Run run = scenario.stream() ? network.start() : network.submit()) {
				do {
					Waits.work(300);
				}
				while (stopping.getCount() > 0 && !run.status().state().hasEnded());
			}
			catch (ConnectionLostException ex) {
				System.out.println(scenario.name() + " runs again after " + Failures.causes(ex));
			}
			catch (RuntimeException ex) {
				System.out.println(Guarantees.GAVE_UP + scenario.name() + " " + Failures.causes(ex));
			}
		}
	}

	// The lock is the operating system's, so it also shows another instance at the key.
	private Row step(Scenario scenario, int firstLock, Row row) {
		try (FileLock lock = this.keyLocks.tryLock(firstLock + (long) (row.n() % KEYS), 1, false)) {
			if (lock == null) {
				System.out.println(Guarantees.OVERLAP_ACROSS + scenario.name() + " " + System.currentTimeMillis());
			}
			Waits.work(row.n() % 7);
		}
		catch (OverlappingFileLockException ex) {
			System.out.println(Guarantees.OVERLAP + scenario.name() + " " + row);
		}
		catch (IOException ex) {
			throw new UncheckedIOException(ex);
		}
		return row;
	}

	private Destination<Row> destination(Scenario scenario) {
		KafkaDestination.Builder<Row> topic = KafkaDestination.builder(Row.class)
			.config(this.config)
			.topic(scenario.name());
		return switch (scenario.kind()) {
			case PLAIN -> topic.build();
			case TRANSACTIONAL -> topic.transactional(true).build();
			case JDBC -> JdbcDestination.<Row>builder(this.dataSource)
				.sql("insert into " + scenario.name() + " (n) values (:n)")
				.build();
			case COMMITS_FIRST -> committingFirst(topic.config(Map.of("linger.ms", 2000)).build());
		};
	}

	private static DestinationConnector<Row> committingFirst(Destination<Row> honest) {
		return (context) -> {
			Writer<Row> writer = Connectors.of(honest).open(context);
			return new Writer<>() {

				@Override
				public Output encode(Message<Row> message) {
					Output output = writer.encode(message);
					return (ack) -> {
						ack.written();
						output.write(new Unheard());
					};
				}

				@Override
				public void close() {
					writer.close();
				}

			};
		};
	}

	private static final class Unheard implements Ack {

		@Override
		public void written() {
		}

		@Override
		public boolean rejected(Throwable cause) {
			return true;
		}

		@Override
		public void failed(SluiceException cause) {
		}

	}

}
