package dev.sluice.autoconfigure.operations;

import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.TreeMap;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.stream.Stream;

import org.springframework.boot.logging.LogLevel;
import org.springframework.boot.logging.LoggerConfiguration;
import org.springframework.boot.logging.LoggingSystem;
import org.springframework.context.ConfigurableApplicationContext;

import dev.sluice.autoconfigure.SluiceConfigurationException;
import dev.sluice.autoconfigure.internal.CommandMode.Outcome;
import dev.sluice.autoconfigure.internal.RelaxedNames;
import dev.sluice.autoconfigure.streams.Streams;
import dev.sluice.flow.DeadLetter;
import dev.sluice.flow.Network;
import dev.sluice.flow.RunResult;
import dev.sluice.flow.SluiceException;

/**
 * Runs the command under {@code sluice.repair}, and words its outcome.
 */
final class RepairCommand {

	private static final int DONE = 0;

	private static final int FAILED = 1;

	private static final int WRONG_COMMAND = 2;

	private static final int DEAD_LETTERED = 3;

	private static final int ROWS_SHOWN = 20;

	private static final String KAFKA_LOGGER = "org.apache.kafka";

	private final RepairRequest request;

	private final Network network;

	private RepairCommand(RepairRequest request, Network network) {
		this.request = request;
		this.network = network;
	}

	static Outcome run(ConfigurableApplicationContext context) {
		context.getBeanProvider(LoggingSystem.class).ifAvailable(RepairCommand::quietenKafka);
		try {
			RepairRequest request = new RepairRequest(context.getEnvironment());
			return new RepairCommand(request, find(request.name(), context)).run();
		}
		catch (SluiceConfigurationException ex) {
			return outcome(printable(ex) + " Nothing was done.", WRONG_COMMAND);
		}
		catch (SluiceException ex) {
			return outcome(ex.result()
				.filter((result) -> result.read() > 0)
				.map((result) -> counts(result) + "\n\n")
				.orElse("") + "The command has failed: " + printable(ex), FAILED);
		}
	}

	/** At INFO, each of Kafka's clients prints a hundred lines of settings. */
	private static void quietenKafka(LoggingSystem logging) {
		LoggerConfiguration kafka = logging.getLoggerConfiguration(KAFKA_LOGGER);
		if (kafka == null || (kafka.getConfiguredLevel() == null && kafka.getEffectiveLevel() == LogLevel.INFO)) {
			logging.setLogLevel(KAFKA_LOGGER, LogLevel.WARN);
		}
	}

	/** Finds a declared stream or network, or else any {@link Network} bean. */
	private static Network find(String name, ConfigurableApplicationContext context) {
		Map<String, Supplier<Network>> known = new TreeMap<>();
		Stream.of(context.getBeanNamesForType(Network.class))
			.forEach((bean) -> known.put(bean, () -> context.getBean(bean, Network.class)));
		context.getBeanProvider(Streams.class)
			.ifAvailable((streams) -> streams.names().forEach((each) -> known.put(each, () -> streams.network(each))));
		return RelaxedNames.find(known, name)
			.orElseThrow(() -> new SluiceConfigurationException("There is no stream or network '" + name + "'.",
					"The application has " + known.keySet() + "."))
			.get();
	}

	private Outcome run() {
		return switch (this.request.command()) {
			case DEAD_LETTERS -> list();
			case REPLAY -> replay();
			case DRY_RUN -> dryRun();
			case BACKFILL -> backfill();
			case REWIND -> rewind();
		};
	}

	private Outcome list() {
		Optional<Integer> limit = this.request.limit();
		Predicate<DeadLetter> chosen = this.request.choice().orElse((letter) -> true);
		LetterListing listing = new LetterListing(limit.orElse(ROWS_SHOWN), this.request.details());
		List<DeadLetter> pending = this.network.deadLetters();
		pending.stream().filter(chosen).limit(limit.orElse(Integer.MAX_VALUE)).forEach(listing::add);
		return outcome(listing.report(this.request.name(), pending.size()), DONE);
	}

	private Outcome replay() {
		Network limited = limited();
		RunResult result = this.request.choice().map(limited::replay).orElseGet(limited::replay);
		return ended("Replayed the dead letters of " + this.request.name() + "."
				+ ((result.read() == 0) ? " There was none to take." : ""), result);
	}

	private Outcome dryRun() {
		RowSample rows = new RowSample(this.request.limit().orElse(ROWS_SHOWN));
		RunResult result = limited().dryRun(rows);
		return ended(
				rows.report() + "This was a dry run of " + this.request.name() + ". Nothing was written or committed.",
				result);
	}

	private Outcome backfill() {
		Instant from = this.request.requiredTime("from");
		Instant until = this.request.until(from, Instant.now());
		return ended("Backfilled " + this.request.name() + " from " + from + " until " + until + ".",
				limited().backfill(from, until));
	}

	private Outcome rewind() {
		Instant to = this.request.requiredTime("to");
		TextTable table = new TextTable("REWOUND", "TO", "OFFSETS TO READ");
		table.add(this.request.name(), to, StatusFormatter.number(this.network.rewind(to).remaining()));
		return outcome(table.toString(), DONE);
	}

	private Network limited() {
		return this.request.limit().map(this.network::limit).orElse(this.network);
	}

	private static Outcome ended(String text, RunResult result) {
		return outcome(text + "\n\n" + counts(result), (result.deadLettered() > 0) ? DEAD_LETTERED : DONE);
	}

	private static String counts(RunResult result) {
		TextTable table = new TextTable("READ", "WRITTEN", "FILTERED", "SKIPPED", "DEAD-LETTERED", "SUPERSEDED");
		table.add(
				Stream
					.of(result.read(), result.written(), result.filtered(), result.skipped(), result.deadLettered(),
							result.superseded())
					.map(StatusFormatter::number)
					.toArray());
		return table.toString();
	}

	private static String printable(RuntimeException failure) {
		return TextTable.printable(String.valueOf(failure.getMessage()), Integer.MAX_VALUE);
	}

	/** Empty lines set the report off from the log. */
	private static Outcome outcome(String report, int exitCode) {
		return new Outcome("\n" + report + "\n", exitCode);
	}

}
