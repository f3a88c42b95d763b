package dev.sluice.guarantee;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.channels.FileChannel;
import java.nio.channels.FileLock;
import java.nio.channels.OverlappingFileLockException;
import java.nio.file.Path;
import java.nio.file.StandardOpenOption;
import java.time.Duration;
import java.util.Map;

import javax.sql.DataSource;

import com.zaxxer.hikari.HikariDataSource;

import dev.sluice.file.FileDestination;
import dev.sluice.file.FileFormat;
import dev.sluice.file.FileSource;
import dev.sluice.flow.Destination;
import dev.sluice.flow.ErrorPolicy;
import dev.sluice.flow.Flow;
import dev.sluice.flow.Message;
import dev.sluice.flow.Network;
import dev.sluice.flow.SluiceException;
import dev.sluice.flow.Source;
import dev.sluice.flow.spi.Ack;
import dev.sluice.flow.spi.Connectors;
import dev.sluice.flow.spi.DestinationConnector;
import dev.sluice.flow.spi.Output;
import dev.sluice.flow.spi.Writer;
import dev.sluice.jdbc.InitializeSchema;
import dev.sluice.jdbc.JdbcDestination;
import dev.sluice.jdbc.JdbcSource;
import dev.sluice.jdbc.Outbox;
import dev.sluice.kafka.KafkaDestination;
import dev.sluice.kafka.KafkaSource;
import dev.sluice.testing.Row;
import dev.sluice.testing.Waits;

/**
 * Builds the network of each scenario, with steps that notice when two threads or two
 * instances work on one key.
 */
final class Networks {

	static final String INPUT = "input";

	static final String INPUT_TABLE = "input_rows";

	static final int KEYS = 40;

	private final Map<String, Object> config;

	private final DataSource dataSource;

	private final Dependency dependency;

	private final Path folder;

	private final FileChannel keyLocks;

	Networks(String servers, String databaseUrl, Path folder) throws IOException {
		this.config = Map.of("bootstrap.servers", servers);
		this.dataSource = pool(databaseUrl);
		this.dependency = new Dependency(folder);
		this.folder = folder;
		this.keyLocks = FileChannel.open(folder.resolve("keys.lock"), StandardOpenOption.CREATE,
				StandardOpenOption.WRITE);
	}

	/** A pool also hands out connections that were cut while they lay in it. */
	private static DataSource pool(String url) {
		HikariDataSource pool = new HikariDataSource();
		pool.setJdbcUrl(url);
		pool.setMinimumIdle(0);
		pool.setMaximumPoolSize(25);
		return pool;
	}

	static String keyOf(Row row) {
		return "k" + Math.floorMod(row.n(), KEYS);
	}

	Network of(Scenario scenario) {
		return withoutPolicy(scenario).onError(policy(scenario));
	}

	private ErrorPolicy policy(Scenario scenario) {
		String topic = scenario.deadLetterTopic();
		if (topic == null) {
			return ErrorPolicy.skip();
		}
		return (scenario.input() == Scenario.Input.TOPIC || scenario.input() == Scenario.Input.OUTBOX)
				? ErrorPolicy.deadLetter(topic)
				: ErrorPolicy.deadLetter(((KafkaDestination<Row>) destination(scenario)).deadLetterDestination(topic));
	}

	private Network withoutPolicy(Scenario scenario) {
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

	// The work makes faults strike in the middle of a page or a file. It comes in few
	// pieces, because on a busy machine each sleep lasts far longer than it should.
	private Network keyed(Source<Row> source, Scenario scenario) {
		return link(source.<Row>mapMessage((message) -> {
			check(message.value());
			if (message.value().n() % 16 == 0) {
				Waits.work(8);
			}
			return message.withKey(keyOf(message.value()));
		}), scenario);
	}

	/** A poison record fails with an exception that does not say whose fault it is. */
	private void check(Row row) {
		this.dependency.call();
		if (row.n() < 0) {
			throw new IllegalStateException("poison");
		}
	}

	private Network link(Flow<Row> rows, Scenario scenario) {
		// Every fifth record of a key deletes its row.
		return ((scenario.kind() != Scenario.Kind.TABLE_SYNC) ? rows
				: rows.<Row>mapMessage(
						(message) -> (message.value().n() / KEYS % 5 == 4) ? message.asTombstone() : message))
			.linkTo(destination(scenario));
	}

	private Network fromTopic(Scenario scenario) {
		KafkaSource.Builder<Row> source = KafkaSource.builder(Row.class)
			.config(this.config)
			.topic(INPUT)
			.groupId(scenario.name())
			.name(scenario.name());
		int firstLock = Scenario.all().indexOf(scenario) * KEYS;
		Flow<Row> rows = ((scenario.mode() == Scenario.Mode.STREAM) ? source : source.limit(1000)).build()
			.map((row) -> step(scenario, firstLock, row));
		return link(rows, scenario).workers(4);
	}

	// The lock is the operating system's, so it also shows another instance at the key.
	private Row step(Scenario scenario, int firstLock, Row row) {
		check(row);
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
