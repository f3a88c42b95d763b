package dev.sluice.flow;

import java.time.Duration;
import java.util.ArrayList;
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

	int readAhead = 5000;

	int bufferRecords = 50_000;

	long bufferBytes = 32 << 20;

	Duration commitInterval = Duration.ofSeconds(1);

	Duration shutdownTimeout = Duration.ofSeconds(20);

	Duration outageTimeout = Duration.ofSeconds(30);

	/** Fills what the network leaves open from its source and its runtime. */
	Plan toPlan(Source<?> source, List<Plan.Link> links, Plan.Mode mode) {
		SluiceRuntime owner = firstOf(Stream.concat(Stream.of(this.runtime, source.runtime()),
				links.stream().map((link) -> link.destination().runtime())))
			.orElseGet(SluiceRuntime::current);
		String runName = Objects.requireNonNullElseGet(this.name, source::name);
		boolean replay = mode == Plan.Mode.REPLAY;
		if (replay && this.policy.deadLetterDestination() != null) {
			throw new SluiceException("Only dead letters in a topic can be replayed, but network " + runName
					+ " sends them to a destination of its own.");
		}
		// A listener bean that was also given to the source or the network is told once.
		List<RunListener> everyListener = Stream.of(owner.listeners(), source.listeners(), this.listeners)
			.flatMap(List::stream)
			.distinct()
			.toList();
		return new Plan(replay ? source.deadLetters(this.policy.deadLetterTopic()) : source, () -> deadLetters(source),
				links, mode, replay ? runName + "-replay" : runName, this.workers, this.ordering, this.policy,
				everyListener,
				firstOf(Stream.of(this.threadFactory, source.threadFactory(), owner.workers())).orElse(null),
				this.readAhead, this.bufferRecords, this.bufferBytes, this.commitInterval, this.shutdownTimeout,
				this.outageTimeout, this.required, owner);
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
