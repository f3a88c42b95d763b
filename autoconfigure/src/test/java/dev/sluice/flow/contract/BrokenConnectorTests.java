package dev.sluice.flow.contract;

import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.function.BiFunction;
import java.util.function.Function;

import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

import dev.sluice.docs.Journal;
import dev.sluice.docs.JournalWriter;
import dev.sluice.flow.Delivery;
import dev.sluice.flow.Message;
import dev.sluice.flow.spi.Batch;
import dev.sluice.flow.spi.Checkpoint;
import dev.sluice.flow.spi.DestinationConnector;
import dev.sluice.flow.spi.Output;
import dev.sluice.flow.spi.Partition;
import dev.sluice.flow.spi.Position;
import dev.sluice.flow.spi.ReadContext;
import dev.sluice.flow.spi.Reader;
import dev.sluice.flow.spi.SourceConnector;
import dev.sluice.flow.spi.Writer;
import dev.sluice.testing.Waits;

import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

/**
 * Each connector here has one mistake, which the contract must find.
 */
@Execution(ExecutionMode.CONCURRENT)
class BrokenConnectorTests {

	private final ConnectorContract<String> contract = ConnectorContract.withRows((n) -> "row " + n);

	@TempDir
	Path temp;

	@Test
	void aDestinationThatAcknowledgesBeforeItWritesIsFound() {
		assertFinds(plain((stored) -> new Writer<>() {

			private final List<String> buffer = new CopyOnWriteArrayList<>();

			@Override
			public Output encode(Message<String> message) {
				return addingTo(this.buffer).encode(message);
			}

			@Override
			public void close() {
				stored.addAll(this.buffer);
			}

		}), "each row is acknowledged", "before the destination had stored them");
	}

	@Test
	void aDestinationThatNeverAcknowledgesIsFound() {
		assertFinds(plain((stored) -> (message) -> (ack) -> stored.add(message.value())).timeout(Duration.ofSeconds(3)),
				"each row is acknowledged", "has not acknowledged");
	}

	@Test
	void aDestinationThatChangesTheOrderIsFound() {
		assertFinds(plain((stored) -> (message) -> (ack) -> {
			stored.add(0, message.value());
			ack.written();
		}), "each row is acknowledged", "after later ones");
	}

	@Test
	void aDestinationThatLeavesAThreadIsFound() {
		CountDownLatch testEnded = new CountDownLatch(1);
		try {
			assertFinds(plain((stored) -> {
				new Thread(() -> Waits.blockOn(testEnded), "forgotten").start();
				return addingTo(stored);
			}).timeout(Duration.ofSeconds(10)), "threads end", "[forgotten]");
		}
		finally {
			testEnded.countDown();
		}
	}

	@Test
	void aStoreThatCommitsPositionsAheadOfTheRowsIsFound() {
		assertFinds(journal((journal, group) -> new JournalWriter(journal, group) {

			private final List<Runnable> held = new CopyOnWriteArrayList<>();

			@Override
			public Output encode(Message<String> message) {
				return (ack) -> {
					this.held.add(() -> super.encode(message).write(ack));
					ack.written();
				};
			}

			@Override
			public void store(Map<Partition, Position> moved) {
				super.store(moved);
				super.commit(null);
			}

			@Override
			public void commit(Checkpoint checkpoint) {
				this.held.forEach(Runnable::run);
				this.held.clear();
				super.commit(checkpoint);
			}

		}), "a crash before the destination commits", "Rows are lost");
	}

	@Test
	void aTransactionThatShowsItsRowsAheadOfThePositionsIsFound() {
		assertFinds(journal((journal, group) -> new JournalWriter(journal, group) {

			@Override
			public void prepare(Checkpoint checkpoint) {
				commit(checkpoint);
			}

		}), "a crash after all have prepared", "doubled despite EXACTLY_ONCE");
	}

	@Test
	void aTransactionThatCommitsWhenItIsClosedIsFound() {
		assertFinds(journal((journal, group) -> new JournalWriter(journal, group) {

			@Override
			public void close() {
				commit(null);
			}

		}), "a crash after a write", "doubled despite EXACTLY_ONCE");
	}

	@Test
	void aStoreThatForgetsPositionsIsFound() {
		assertFinds(journal((journal, group) -> new JournalWriter(journal, group) {

			@Override
			public Map<Partition, Position> load(Set<Partition> partitions) {
				return Map.of();
			}

		}), "a crash after the destination has committed", "doubled despite EXACTLY_ONCE");
	}

	@Test
	void aStoreThatFencesNoEarlierRunIsFound() {
		assertFinds(this.contract.destination(ReferenceDestination::transactional).require(Delivery.EXACTLY_ONCE),
				"two runs at once", "doubled despite EXACTLY_ONCE");
	}

	@Test
	void aSourceThatCommitsAheadIsFound() {
		assertFinds(source((source, context) -> {
			Reader<?, String> reader = source.open(context);
			return Interception.<Reader<?, String>>wrap(Reader.class, reader, (call) -> {
				Object result = call.proceed();
				if (call.name().equals("poll")) {
					((List<?>) result).stream()
						.map((batch) -> (Batch<?>) batch)
						.forEach((batch) -> reader.commit(new Checkpoint(
								Map.of(batch.partition(), reader.positionAt(batch.partition(), batch.nextOffset())),
								true)));
				}
				return result;
			});
		}), "without transactions, a crash after the first poll", "Rows are lost");
	}

	@Test
	void aSourceThatIgnoresTheRestoredPositionIsFound() {
		assertFinds(source((source, context) -> source.open(Interception.wrap(ReadContext.class, context, (call) -> {
			Object result = call.proceed();
			return call.name().equals("restore") ? Map.of() : result;
		}))), "with transactions, a crash before the source hears", "doubled despite EXACTLY_ONCE");
	}

	@Test
	void aSourceThatNeverAsksForItsPositionIsStoppedByTheEngine() {
		assertFinds(
				source((source,
						context) -> source.open(Interception.wrap(ReadContext.class, context,
								(call) -> call.name().equals("restore") ? Map.of() : call.proceed()))),
				"with transactions, each row is acknowledged", "Call ReadContext.restore");
	}

	@Test
	void aSourceThatAsksForItsPositionTooEarlyIsToldWhereToAsk() {
		assertFinds(source((source, context) -> {
			context.restore(Set.of());
			return source.open(context);
		}), "with transactions, each row is acknowledged", "from the reader's first poll()");
	}

	@Test
	void aSourceWhoseRecordsHaveNoOffsetsIsFound() {
		assertFinds(
				source((source, context) -> Interception.<Reader<?, String>>wrap(Reader.class, source.open(context),
						(call) -> call.name().equals("poll") ? List.of(new Batch<>(new Partition("broken", 0),
								List.of(Message.of("row 0"), Message.of("row 1")), 2)) : call.proceed())),
				"with transactions, each row is acknowledged", "must rise");
	}

	@Test
	void aWeakerDeliveryThanTheRequiredOneIsFound() {
		assertFinds(plain(BrokenConnectorTests::addingTo).require(Delivery.EXACTLY_ONCE), "a crash after a write",
				"can only give AT_LEAST_ONCE");
	}

	@Test
	void rowsThatCannotBeComparedAreRefused() {
		assertThatIllegalArgumentException().isThrownBy(() -> ConnectorContract.withRows((n) -> new byte[n]));
		assertThatIllegalArgumentException().isThrownBy(() -> ConnectorContract.withRows((n) -> n % 2));
	}

	private static void assertFinds(ConnectorContract<String> contract, String test, String problem) {
		DynamicTest found = contract.tests()
			.filter((each) -> each.getDisplayName().startsWith(test))
			.findFirst()
			.orElseThrow();
		assertThatExceptionOfType(AssertionError.class).isThrownBy(found.getExecutable()::execute)
			.withMessageContaining(problem);
	}

	private static Writer<String> addingTo(List<String> rows) {
		return (message) -> (ack) -> {
			rows.add(message.value());
			ack.written();
		};
	}

	private ConnectorContract<String> plain(Function<List<String>, Writer<String>> writer) {
		return this.contract.destination(() -> {
			List<String> stored = new CopyOnWriteArrayList<>();
			return new DestinationFixture<>((DestinationConnector<String>) (context) -> writer.apply(stored),
					() -> stored);
		});
	}

	private ConnectorContract<String> journal(BiFunction<Journal, String, Writer<String>> writer) {
		Journal journal = new Journal(this.temp);
		return this.contract.destination(() -> new DestinationFixture<>(
				(DestinationConnector<String>) (context) -> writer.apply(journal, context.groupId()), journal::rows));
	}

	private ConnectorContract<String> source(
			BiFunction<SourceConnector<String>, ReadContext, Reader<?, String>> reader) {
		return this.contract.source((rows) -> new SourceConnector<>() {

			private final SourceConnector<String> sound = new ReferenceSource<>(rows);

			@Override
			public String name() {
				return "broken";
			}

			@Override
			public Reader<?, String> open(ReadContext context) {
				return reader.apply(this.sound, context);
			}

		});
	}

}
