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
import java.util.concurrent.ThreadLocalRandom;

import javax.sql.DataSource;

import org.springframework.jdbc.datasource.DriverManagerDataSource;

import dev.sluice.file.FileDestination;
import dev.sluice.file.FileFormat;
import dev.sluice.file.FileSource;
import dev.sluice.flow.ConnectionLostException;
import dev.sluice.flow.Destination;
import dev.sluice.flow.Flow;
import dev.sluice.flow.Message;
import dev.sluice.flow.Network;
import dev.sluice.flow.Run;
import dev.sluice.flow.SluiceException;
import dev.sluice.flow.Source;
import dev.sluice.flow.spi.Ack;
import dev.sluice.flow.spi.Connectors;
import dev.sluice.flow.spi.DestinationConnector;
import dev.sluice.flow.spi.Failures;
import dev.sluice.flow.spi.Output;
import dev.sluice.flow.spi.Writer;
import dev.sluice.jdbc.InitializeSchema;
import dev.sluice.jdbc.JdbcDestination;
import dev.sluice.jdbc.JdbcSource;
import dev.sluice.jdbc.Outbox;
import dev.sluice.jdbc.StoredOffsetsException;
import dev.sluice.kafka.KafkaDestination;
import dev.sluice.kafka.KafkaSource;
import dev.sluice.kafka.TransactionFencedException;
import dev.sluice.testing.Row;
import dev.sluice.testing.Waits;

/**
 * The program that the faults are done to. It runs every scenario at once until its input
 * is closed, and prints a line for each breach that it sees itself.
 */
final class Application {

	static final String INPUT = "input";

	static final String INPUT_TABLE = "input_rows";

	static final int KEYS = 40;

	/** How long a run that was replaced leaves its source to the other instance. */
	private static final int TAKE_OVER_MILLIS = 3000;

	private static final CountDownLatch stopping = new CountDownLatch(1);

	private final Map<String, Object> config;

	private final DataSource dataSource;

	private final Path folder;

	private final FileChannel keyLocks;

	private Application(String servers, String databaseUrl, Path folder) throws IOException {
		this.config = Map.of("bootstrap.servers", servers);
		this.dataSource = new DriverManagerDataSource(databaseUrl);
		this.folder = folder;
		this.keyLocks = FileChannel.open(folder.resolve("keys.lock"), StandardOpenOption.CREATE,
				StandardOpenOption.WRITE);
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

	static String keyOf(Row row) {
		return "k" + row.n() % KEYS;
	}

	private void run(Scenario scenario) {
		Network network = network(scenario).commitInterval(Duration.ofMillis(300));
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
				boolean replaced = scenario.input() != Scenario.Input.TOPIC && scenario.input() != Scenario.Input.OUTBOX
						&& isTakeOver(ex);
				System.out.println(
						(replaced ? "REPLACED " : Guarantees.GAVE_UP) + scenario.name() + " " + Failures.causes(ex));
				Waits.work(TAKE_OVER_MILLIS);
			}
			if (scenario.input() != Scenario.Input.TOPIC) {
				Waits.work(ThreadLocalRandom.current().nextInt(1000));
			}
		}
	}

	// Both instances run each table and file source, so each keeps fencing the other.
	private static boolean isTakeOver(RuntimeException failure) {
		return failure instanceof TransactionFencedException
				|| (failure instanceof StoredOffsetsException && failure.getMessage().contains("has taken over"));
	}

	private Network network(Scenario scenario) {
		return switch (scenario.input()) {
			case TOPIC -> fromTopic(scenario);
			case OUTBOX ->
				Outbox.builder(this.dataSource).takeoverTimeout(Duration.ofSeconds(3)).build().relay(this.config);
			case TABLE -> keyed(JdbcSource.builder(this.dataSource, Row.class)
				.query("select id, n from " + INPUT_TABLE)
				.orderBy("id")
				.groupId(scenario.name())
				.build(), scenario);
			case FILES -> keyed(FileSource.builder(Row.class)
				.path(this.folder.resolve(INPUT))
				.settleTime(Duration.ZERO)
				.groupId(scenario.name())
				.build(), scenario);
		};
	}

	// The work makes faults strike in the middle of a page or a file.
	private Network keyed(Source<Row> source, Scenario scenario) {
		return source.<Row>mapMessage((message) -> {
			Waits.work(message.value().n() % 2);
			return message.withKey(keyOf(message.value()));
		}).linkTo(destination(scenario));
	}

	private Network fromTopic(Scenario scenario) {
		KafkaSource.Builder<Row> source = KafkaSource.builder(Row.class)
			.config(this.config)
			.topic(INPUT)
			.groupId(scenario.name())
			.name(scenario.name());
		int firstLock = Scenario.all().indexOf(scenario) * KEYS;
		Flow<Row> rows = (scenario.stream() ? source : source.limit(1000)).build()
			.map((row) -> step(scenario, firstLock, row));
		if (scenario.kind() == Scenario.Kind.TABLE_SYNC) {
			// Every fifth record of a key deletes its row.
			rows = rows
				.mapMessage((message) -> (message.value().n() / KEYS % 5 == 4) ? message.asTombstone() : message);
		}
		return rows.linkTo(destination(scenario)).workers(4);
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
		JdbcDestination.Builder<Row> table = JdbcDestination.<Row>builder(this.dataSource)
			.initializeSchema(InitializeSchema.ALWAYS);
		return switch (scenario.kind()) {
			case PLAIN -> topic.build();
			case TRANSACTIONAL -> topic.transactional(true).build();
			case JDBC -> table.sql("insert into " + scenario.name() + " (n) values (:n)").build();
			case TABLE_SYNC -> table.table(scenario.name()).build();
			case FILES -> FileDestination.builder(Row.class)
				.directory(this.folder.resolve(scenario.name()))
				.format(FileFormat.CSV)
				.rollInterval(Duration.ofMillis(500))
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
