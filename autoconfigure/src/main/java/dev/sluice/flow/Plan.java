package dev.sluice.flow;

import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ThreadFactory;
import java.util.function.Function;
import java.util.function.Predicate;
import java.util.function.Supplier;

import org.jspecify.annotations.Nullable;

/**
 * What one run is to do: a {@link Network} with all of its settings resolved.
 * Applications do not need it.
 *
 * @param source what the run reads
 * @param deadLetters where bad records go, if the policy writes dead letters
 * @param links where rows go
 * @param mode when the run ends
 * @param name see {@link Network#named}
 * @param limit see {@link Network#limit}
 * @param preview see {@link Network#dryRun(Destination)}
 * @param workers see {@link Network#workers}
 * @param ordering see {@link Network#ordering}
 * @param policy see {@link Network#onError}
 * @param listeners all who follow the run
 * @param threadFactory see {@link Network#threadFactory}
 * @param readAhead see {@link Network#readAhead}
 * @param bufferRecords see {@link Network#buffer(int, long)}
 * @param bufferBytes see {@link Network#buffer(int, long)}
 * @param commitInterval see {@link Network#commitInterval}
 * @param shutdownTimeout see {@link Network#shutdownTimeout}
 * @param outageTimeout see {@link Network#outageTimeout}
 * @param waitsForBrokers see {@link Network#waitForBrokers}
 * @param required see {@link Network#require}
 * @param runtime who owns the run
 */
public record Plan(Source<?> source, Supplier<@Nullable Destination<? super DeadLetter>> deadLetters, List<Link> links,
		Mode mode, String name, long limit, @Nullable Destination<?> preview, int workers, Ordering ordering,
		ErrorPolicy policy, List<RunListener> listeners, @Nullable ThreadFactory threadFactory, int readAhead,
		int bufferRecords, long bufferBytes, Duration commitInterval, Duration shutdownTimeout, Duration outageTimeout,
		boolean waitsForBrokers, Delivery required, SluiceRuntime runtime) {

	public boolean bounded() {
		return this.mode != Mode.STREAM;
	}

	public boolean isDryRun() {
		return this.mode == Mode.DRY_RUN;
	}

	public boolean toleratesBadRecords() {
		return this.policy.action() != ErrorPolicy.Action.FAIL;
	}

	public List<Destination<?>> destinations() {
		return this.links.stream().<Destination<?>>map(Link::destination).distinct().toList();
	}

	/** The kinds of run. */
	public enum Mode {

		RUN, STREAM, REPLAY, DRY_RUN, BACKFILL, REWIND;

		/**
		 * Keeps repairs apart from the network's own runs in logs, metrics and health.
		 */
		String nameSuffix() {
			return (this == RUN || this == STREAM) ? "" : "-" + name().toLowerCase(Locale.ROOT).replace('_', '-');
		}

	}

	/**
	 * One way from the source to a destination.
	 *
	 * @param steps the steps on the way; links that share a step share the very instance
	 * @param destination where the way ends
	 */
	public record Link(List<Step> steps, Destination<?> destination) {
	}

	/** A step, as the method of {@link Flow} with the same name describes it. */
	public sealed interface Step {

		record Filter<T>(Predicate<? super T> predicate) implements Step {
		}

		record MapRow<T>(Function<? super T, ? extends @Nullable Object> function) implements Step {
		}

		record FlatMap<T>(Function<? super T, ? extends @Nullable Iterable<?>> function) implements Step {
		}

		record MapMessage<T, R>(Function<Message<T>, @Nullable Message<R>> function) implements Step {
		}

		record MapAsync<T>(Function<? super T, ? extends CompletionStage<?>> function, int maxInFlight,
				Duration timeout) implements Step {
		}

		record Through<T, R>(MessageStep<T, R> step) implements Step {
		}

		record When<T>(Predicate<? super T> predicate) implements Step {
		}

		record Otherwise() implements Step {
		}

	}

	/**
	 * The destination of {@link Destination#ofBatches}.
	 *
	 * @param <T> the type of the rows
	 * @param size the most rows in a batch
	 * @param maxWait how long a row waits for its batch to fill
	 * @param sink takes the rows
	 */
	public record Sink<T>(int size, Duration maxWait, BatchSink<T> sink) implements Destination<T> {
	}

	/**
	 * The destination of {@link Destination#discard()}.
	 *
	 * @param <T> the type of the rows
	 */
	public record Discard<T>() implements Destination<T> {
	}

}
