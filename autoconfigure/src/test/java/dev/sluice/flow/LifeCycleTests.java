package dev.sluice.flow;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.stream.Stream;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

import dev.sluice.flow.spi.Ack;
import dev.sluice.flow.spi.Checkpoint;
import dev.sluice.flow.spi.DestinationConnector;
import dev.sluice.flow.spi.HoldingStep;
import dev.sluice.flow.spi.ManagedStep;
import dev.sluice.flow.spi.Output;
import dev.sluice.flow.spi.Participant;
import dev.sluice.flow.spi.Transaction;
import dev.sluice.flow.spi.WriteContext;
import dev.sluice.flow.spi.Writer;

import static dev.sluice.testing.Waits.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

/**
 * The calls that readers, steps, writers and transactions get, and what they add up to.
 */
class LifeCycleTests {

	private final VirtualClock clock = new VirtualClock();

	private final List<String> calls = new CopyOnWriteArrayList<>();

	private final MemoryDestination<Integer> out = new MemoryDestination<>();

	private Network recorded(ScriptedSource source, boolean prepareFails) {
		source.onCommit = (offsets) -> this.calls.add("source commit");
		Transaction transaction = new Recorder("transaction", false).new AsTransaction();
		return source.through(new Recorder("step", false).new AsStep())
			.linkTo((DestinationConnector<Integer>) (context) -> new Recorder("writer", prepareFails).new AsWriter(
					transaction));
	}

	@Test
	void everyoneIsPreparedBeforeTheTransactionCommitsAndTheSourceHearsLast() {
		this.clock.execute(recorded(new ScriptedSource(this.clock, 3, 1, 0), false));
		assertThat(this.calls).containsExactly("step prepare", "writer prepare", "transaction prepare",
				"transaction commit", "writer commit", "step commit", "source commit", "step close", "writer close");
	}

	@Test
	void aFailedPrepareCommitsNothingAndAbortsEveryone() {
		Network network = recorded(new ScriptedSource(this.clock, 3, 1, 0), true);
		assertThatExceptionOfType(SluiceException.class).isThrownBy(() -> this.clock.execute(network));
		assertThat(this.calls).containsExactly("step prepare", "writer prepare", "step abort", "writer abort",
				"transaction abort", "step close", "writer close");
	}

	@Test
	void aRebalanceCommitsBeforeItRevokes() {
		ScriptedSource source = new ScriptedSource(this.clock, 200, 1, 0);
		AtomicInteger polls = new AtomicInteger();
		source.script = () -> (polls.incrementAndGet() == 3) ? ScriptedSource.Event.REBALANCE
				: ScriptedSource.Event.NONE;
		assertThat(this.clock.execute(recorded(source, false)).read()).isEqualTo(200);
		assertThat(this.calls).containsSequence("source commit", "step revoke", "writer revoke", "transaction revoke");
	}

	@ParameterizedTest
	@EnumSource(names = { "RUN", "STREAM" })
	void aStepHoldsRecordsUntilItIsFlushedAndNoCommitPassesThem(Plan.Mode mode) {
		ScriptedSource source = new ScriptedSource(this.clock, 300, 1, 100);
		ScriptedDestination table = new ScriptedDestination(true);
		Queue<Runnable> held = new ConcurrentLinkedQueue<>();
		AtomicInteger largest = new AtomicInteger();
		HoldingStep<Integer, Integer> step = new HoldingStep<>() {

			@Override
			public CompletionStage<List<Message<Integer>>> hold(Message<Integer> message) {
				CompletableFuture<List<Message<Integer>>> result = new CompletableFuture<>();
				held.add(() -> result.complete(List.of(message)));
				return result;
			}

			@Override
			public void flush() {
				largest.accumulateAndGet(held.size(), Math::max);
				Stream.generate(held::poll).limit(held.size()).forEach(Runnable::run);
			}

		};
		source.onCommit = (offsets) -> assertThat((long) table.rows().size())
			.isEqualTo(offsets.values().stream().mapToLong(Long::longValue).sum());
		try (Run run = this.clock.start(source.through(step).linkTo(table), mode)) {
			eventually().until(() -> source.committedRecords() == 300 || run.status().state().hasEnded());
		}
		assertThat(table.rows()).containsExactlyInAnyOrderElementsOf(NetworkTests.numbers(300));
		assertThat(largest).hasValueGreaterThanOrEqualTo(50);
	}

	@Test
	void allDestinationsOnAResourceAreKnownToTheFirstThatOpens() {
		List<Integer> seen = new ArrayList<>();
		record OnDatabase(String name, List<Integer> seen) implements DestinationConnector<Integer> {

			@Override
			public Object resource() {
				return "database";
			}

			@Override
			public Writer<Integer> open(WriteContext context) {
				this.seen.add(context.destinationsOn(resource()).size());
				return (message) -> Ack::written;
			}

		}
		MemorySource.of(List.of(1))
			.linkTo(new OnDatabase("a", seen))
			.linkTo(this.out)
			.linkTo(new OnDatabase("b", seen))
			.execute();
		assertThat(seen).containsExactly(2, 2);
	}

	@Test
	void aRequiredDeliveryIsCheckedBeforeAnythingIsReadAndTheObstacleIsNamed() {
		ScriptedSource source = new ScriptedSource(this.clock, 3, 1, 0);
		ScriptedDestination table = new ScriptedDestination(true);
		Map.of(source.linkTo(table).linkTo(this.out), "destination 2 (MemoryDestination) must write in transactions",
				source.linkTo(table).linkTo(new ScriptedDestination(true)), "is not in the one transaction",
				MemorySource.of(List.of(1)).linkTo(table), "source memory keeps no position")
			.forEach((network, obstacle) -> assertThatExceptionOfType(SluiceException.class)
				.isThrownBy(network.require(Delivery.EXACTLY_ONCE)::execute)
				.withMessageContainingAll("requires EXACTLY_ONCE", obstacle));
		assertThat(table.rows()).isEmpty();
		assertThat(source.linkTo(table).require(Delivery.EXACTLY_ONCE).execute().delivery())
			.isEqualTo(Delivery.EXACTLY_ONCE);
	}

	@Test
	void aTombstoneThatNoDestinationTakesIsSkippedOnce() {
		assertThat(MemorySource.ofMessages(List.of(Message.<Integer>tombstone("k")))
			.linkTo(this.out)
			.linkTo(new MemoryDestination<>())
			.execute()
			.skipped()).isEqualTo(1);
	}

	private final class Recorder {

		private final String name;

		private final boolean prepareFails;

		Recorder(String name, boolean prepareFails) {
			this.name = name;
			this.prepareFails = prepareFails;
		}

		private class AsParticipant implements Participant {

			private void note(String call) {
				LifeCycleTests.this.calls.add(Recorder.this.name + " " + call);
			}

			@Override
			public void prepare(Checkpoint checkpoint) {
				note("prepare");
				if (Recorder.this.prepareFails) {
					throw new IllegalStateException();
				}
			}

			@Override
			public void commit(Checkpoint checkpoint) {
				note("commit");
			}

			@Override
			public void abort() {
				note("abort");
			}

			@Override
			public void revoke() {
				note("revoke");
			}

			@Override
			public void close() {
				note("close");
			}

		}

		private final class AsTransaction extends AsParticipant implements Transaction {

		}

		private final class AsStep extends AsParticipant implements ManagedStep<Integer, Integer> {

			@Override
			public void apply(Message<Integer> message, Consumer<Message<Integer>> next) {
				next.accept(message);
			}

		}

		private final class AsWriter extends AsParticipant implements Writer<Integer> {

			private final Transaction transaction;

			AsWriter(Transaction transaction) {
				this.transaction = transaction;
			}

			@Override
			public Output encode(Message<Integer> message) {
				return Ack::written;
			}

			@Override
			public Transaction transaction() {
				return this.transaction;
			}

		}

	}

}
