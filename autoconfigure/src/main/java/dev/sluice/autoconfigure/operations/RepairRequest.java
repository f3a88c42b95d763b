package dev.sluice.autoconfigure.operations;

import java.time.Instant;
import java.time.LocalDate;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeParseException;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.function.BiPredicate;
import java.util.function.Function;
import java.util.function.LongPredicate;
import java.util.function.Predicate;
import java.util.stream.Stream;

import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.bind.Bindable;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.context.properties.bind.DataObjectPropertyName;
import org.springframework.boot.context.properties.source.ConfigurationPropertyName;
import org.springframework.boot.context.properties.source.ConfigurationPropertySource;
import org.springframework.boot.context.properties.source.ConfigurationPropertySources;
import org.springframework.boot.context.properties.source.ConfigurationPropertyState;
import org.springframework.core.env.CommandLinePropertySource;
import org.springframework.core.env.ConfigurableEnvironment;
import org.springframework.core.env.PropertySource;

import dev.sluice.autoconfigure.SluiceConfigurationException;
import dev.sluice.autoconfigure.internal.RelaxedNames;
import dev.sluice.flow.DeadLetter;

/**
 * The {@link RepairProperties}, checked. An option that was ignored would make a command
 * do more than was meant, so each one that is unknown, empty or out of place is refused.
 */
final class RepairRequest {

	static final String PREFIX = "sluice.repair";

	private static final List<String> NAMES = Stream.of(RepairProperties.class.getRecordComponents())
		.map((component) -> DataObjectPropertyName.toDashedForm(component.getName()))
		.toList();

	private final Map<String, String> options = new HashMap<>();

	private final Command command;

	private final String name;

	RepairRequest(ConfigurableEnvironment environment) {
		Binder.get(environment)
			.bind(PREFIX, Bindable.mapOf(String.class, String.class))
			.orElseGet(Map::of)
			.forEach(this::add);
		List<Command> commands = Stream.of(Command.values()).filter((each) -> has(each.key())).toList();
		if (commands.size() != 1) {
			throw new SluiceConfigurationException("A repair takes one command, but has " + commands.size() + ".",
					"Set one of " + Stream.of(Command.values()).map(Command::key).toList() + " under " + PREFIX
							+ " to the name of a stream or network.");
		}
		this.command = commands.get(0);
		this.name = Objects.requireNonNull(this.options.remove(this.command.key()));
		for (String option : this.options.keySet()) {
			if (!this.command.options.contains(option)) {
				throw mistake(option, "does not apply to " + this.command.key(), "It takes " + this.command.options);
			}
		}
		checkPrefixes(
				environment.getPropertySources().get(CommandLinePropertySource.COMMAND_LINE_PROPERTY_SOURCE_NAME));
	}

	static boolean isPresentIn(ConfigurableEnvironment environment) {
		ConfigurationPropertyName prefix = ConfigurationPropertyName.of(PREFIX);
		for (ConfigurationPropertySource source : ConfigurationPropertySources.get(environment)) {
			if (source.containsDescendantOf(prefix) == ConfigurationPropertyState.PRESENT
					|| source.getConfigurationProperty(prefix) != null) {
				return true;
			}
		}
		return false;
	}

	private void add(String key, String value) {
		String bare = RelaxedNames.bare(key);
		String option = RelaxedNames.closest(bare, NAMES, 0)
			.orElseThrow(() -> mistake(key, "is unknown", "The nearest is " + PREFIX + "."
					+ RelaxedNames.closest(bare, NAMES, Integer.MAX_VALUE).orElseThrow()));
		if (value.isEmpty() && !option.equals("details")) {
			throw mistake(option, "is empty", "Give it a value after an equals sign");
		}
		this.options.putIfAbsent(option, value);
	}

	private void checkPrefixes(@Nullable PropertySource<?> commandLine) {
		for (String option : this.command.options) {
			if (commandLine != null && commandLine.containsProperty(option)) {
				throw new SluiceConfigurationException("The argument --" + option + " would be ignored.",
						"Write --" + PREFIX + "." + option + ".");
			}
		}
	}

	Command command() {
		return this.command;
	}

	/** Returns the name of the stream or network. */
	String name() {
		return this.name;
	}

	Optional<Integer> limit() {
		return parse("limit", "a positive number", (text) -> Optional.of(Integer.valueOf(text)).filter((n) -> n > 0));
	}

	boolean details() {
		return parse("details", "true or false",
				(text) -> Optional.of(!text.equals("false")).filter((value) -> text.matches("true|false|")))
			.orElse(false);
	}

	/** A time without a zone is refused, because a guess could be hours off. */
	Optional<Instant> time(String option) {
		return parse(option, "a time with a zone, such as 2026-03-04T10:00:00Z, or a day in UTC, such as 2026-03-04",
				(text) -> Optional.of(text.contains("T") ? OffsetDateTime.parse(text).toInstant()
						: LocalDate.parse(text).atStartOfDay(ZoneOffset.UTC).toInstant()));
	}

	Instant requiredTime(String option) {
		return time(option)
			.orElseThrow(() -> mistake(option, "is missing", "Set it to a time, such as 2026-03-04T10:00:00Z"));
	}

	/** Returns the end of the period, which must be after its start. */
	Instant until(Instant from, Instant otherwise) {
		Instant until = time("until").orElse(otherwise);
		if (!from.isBefore(until)) {
			throw mistake("from", "is not before " + until, "Give an earlier time");
		}
		return until;
	}

	/** Returns what a letter must satisfy, if any option chooses among them. */
	Optional<Predicate<DeadLetter>> choice() {
		Instant from = time("from").orElse(Instant.MIN);
		Instant until = until(from, Instant.MAX);
		return Stream.of(where(text("topic"), (topic, letter) -> topic.equals(letter.origin().topic())),
				where(numbers("partition"), (partitions, letter) -> partitions.test(letter.origin().partition())),
				where(numbers("offset"), (offsets, letter) -> offsets.test(letter.origin().offset())),
				where(text("key"), (key, letter) -> key.equals(letter.keyText())),
				where(text("reason"), RepairRequest::mentions),
				where(text("from").or(() -> text("until")), (given, letter) -> {
					Instant time = Instant.ofEpochMilli(letter.timestamp());
					return !time.isBefore(from) && time.isBefore(until);
				}))
			.flatMap(Optional::stream)
			.reduce(Predicate::and);
	}

	private static <V> Optional<Predicate<DeadLetter>> where(Optional<V> option, BiPredicate<V, DeadLetter> test) {
		return option.map((value) -> (letter) -> test.test(value, letter));
	}

	private static boolean mentions(String text, DeadLetter letter) {
		return Stream.of(letter.reason(), ReasonCounts.groupOf(letter), letter.exception(), letter.message())
			.anyMatch((said) -> said != null && said.contains(text));
	}

	private Optional<LongPredicate> numbers(String option) {
		return parse(option, "numbers and ranges, such as 7,20-29", (text) -> {
			LongPredicate any = (number) -> false;
			for (String range : text.split(",", -1)) {
				String[] ends = range.strip().split("-", 2);
				long first = Long.parseLong(ends[0]);
				long last = Long.parseLong(ends[ends.length - 1]);
				if (last < first) {
					return Optional.empty();
				}
				any = any.or((number) -> number >= first && number <= last);
			}
			return Optional.of(any);
		});
	}

	private boolean has(String option) {
		return this.options.containsKey(option);
	}

	private Optional<String> text(String option) {
		return Optional.ofNullable(this.options.get(option));
	}

	private <V> Optional<V> parse(String option, String expected, Function<String, Optional<V>> parser) {
		return text(option).map((text) -> {
			SluiceConfigurationException mistake = mistake(option, "cannot be '" + text + "'", "It takes " + expected);
			try {
				return parser.apply(text).orElseThrow(() -> mistake);
			}
			catch (NumberFormatException | DateTimeParseException ex) {
				throw mistake;
			}
		});
	}

	private static SluiceConfigurationException mistake(String option, String problem, String action) {
		return new SluiceConfigurationException(PREFIX + "." + option + " " + problem + ".", action + ".");
	}

	/** The commands, with the options that each takes. */
	enum Command {

		DEAD_LETTERS("topic", "partition", "offset", "key", "reason", "from", "until", "limit", "details"),

		REPLAY("topic", "partition", "offset", "key", "reason", "from", "until", "limit"),

		DRY_RUN("limit"),

		BACKFILL("from", "until", "limit"),

		REWIND("to");

		@SuppressWarnings("ImmutableEnumChecker") // The list is unmodifiable.
		private final List<String> options;

		Command(String... options) {
			this.options = List.of(options);
		}

		String key() {
			return name().toLowerCase(Locale.ROOT).replace('_', '-');
		}

	}

}
