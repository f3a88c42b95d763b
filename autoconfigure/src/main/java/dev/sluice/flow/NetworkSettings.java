package dev.sluice.flow;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Objects;
import java.util.Optional;
import java.util.concurrent.ThreadFactory;
import java.util.stream.Stream;

import org.jspecify.annotations.Nullable;

/**
 * A network's settings with their defaults, while its choices are being applied.
 * {@link Network} says what each means.
 */
final class NetworkSettings {

	@Nullable String name;

	int workers = 1;

	Ordering ordering = Ordering.KEY;

	ErrorPolicy policy = ErrorPolicy.fail();

	final List<RunListener> listeners = new ArrayList<>();

	@Nullable ThreadFactory threadFactory;

	@Nullable SluiceRuntime runtime;

	Delivery required = Delivery.AT_LEAST_ONCE;

	long limit = Long.MAX_VALUE;

	@Nullable Destination<?> preview;

	boolean waitsForBrokers;

	int readAhead = 5000;

	int bufferRecords = 50_000;

	long bufferBytes = 32 << 20;

	Duration commitInterval = Duration.ofSeconds(1);

	Duration shutdownTimeout = Duration.ofSeconds(20);

	Duration outageTimeout = Duration.ofSeconds(30);

	/**
	 * Fills what the network leaves open from its source and its runtime.
	 * @param read what the run reads, which for a repair is derived from the source
	 */
	Plan toPlan(Source<?> source, Source<?> read, List<Plan.Link> links, Plan.Mode mode) {
		SluiceRuntime owner = firstOf(Stream.concat(Stream.of(this.runtime, source.runtime()),
				links.stream().map((link) -> link.destination().runtime())))
			.orElseGet(SluiceRuntime::current);
		// A listener bean that was also given to the source or the network is told once.
		List<RunListener> everyListener = Stream.of(owner.listeners(), source.listeners(), this.listeners)
			.flatMap(List::stream)
			.distinct()
			.toList();
		return new Plan(read, () -> deadLetters(source), links, mode, nameFor(source) + mode.nameSuffix(), this.limit,
				this.preview, this.workers, this.ordering, this.policy, everyListener,
				firstOf(Stream.of(this.threadFactory, source.threadFactory(), owner.workers())).orElse(null),
				this.readAhead, this.bufferRecords, this.bufferBytes, this.commitInterval, this.shutdownTimeout,
				this.outageTimeout, this.waitsForBrokers, requiredOf(mode), owner);
	}

	private String nameFor(Source<?> source) {
		return Objects.requireNonNullElseGet(this.name, source::name);
	}

	/** A backfill keeps no position, and a dry run and a rewind deliver no rows. */
	private Delivery requiredOf(Plan.Mode mode) {
		return switch (mode) {
			case RUN, STREAM, REPLAY -> this.required;
			case BACKFILL -> Collections.min(List.of(this.required, Delivery.ATOMIC_WRITES));
			case DRY_RUN, REWIND -> Delivery.AT_LEAST_ONCE;
		};
	}

	/** Gives the topic that the policy names for dead letters, if any. */
	@Nullable String deadLetterTopic(Source<?> source) {
		if (this.policy.deadLetterDestination() != null) {
			throw new SluiceException("Only dead letters in a topic can be replayed or listed, but network "
					+ nameFor(source) + " sends them to a destination of its own.");
		}
		return this.policy.deadLetterTopic();
	}

	private @Nullable Destination<? super DeadLetter> deadLetters(Source<?> source) {
		if (this.policy.action() != ErrorPolicy.Action.DEAD_LETTER || this.policy.deadLetterDestination() != null) {
			return this.policy.deadLetterDestination();
		}
		return source.deadLetterDestination(this.policy.deadLetterTopic());
	}

	private static <V> Optional<V> firstOf(Stream<@Nullable V> choices) {
		return choices.filter(Objects::nonNull).findFirst();
	}

}
