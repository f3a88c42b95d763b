package dev.sluice.flow.contract;

import java.util.List;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicBoolean;

import org.jspecify.annotations.Nullable;

import dev.sluice.flow.Destination;
import dev.sluice.flow.SluiceRuntime;
import dev.sluice.flow.spi.Ack;
import dev.sluice.flow.spi.Connectors;
import dev.sluice.flow.spi.DestinationConnector;
import dev.sluice.flow.spi.Output;
import dev.sluice.flow.spi.Transaction;
import dev.sluice.flow.spi.WriteContext;
import dev.sluice.flow.spi.Writer;

/**
 * Wraps a destination, and reports its writes, acknowledgements and commits to an
 * {@link ObservedRun}.
 *
 * @param <T> the type of the rows
 */
final class ObservedDestination<T> implements DestinationConnector<T> {

	private final Destination<T> destination;

	private final DestinationConnector<T> connector;

	private final ObservedSource<T> source;

	private final ObservedRun<T> run;

	private final Queue<Runnable> heldAcks = new ConcurrentLinkedQueue<>();

	/** What the latest session's writer gives as its transaction. */
	private volatile @Nullable Transaction transaction;

	ObservedDestination(Destination<T> destination, ObservedSource<T> source, ObservedRun<T> run) {
		this.destination = destination;
		this.connector = Connectors.of(destination);
		this.source = source;
		this.run = run;
	}

	@Override
	public @Nullable SluiceRuntime runtime() {
		return this.destination.runtime();
	}

	@Override
	public Writer<T> open(WriteContext context) {
		Writer<T> writer = this.connector.open(Interception.wrap(WriteContext.class, context, this::onContext));
		Transaction own = writer.transaction();
		boolean isOwnTransaction = own != null && own.equals(writer);
		Writer<T> proxy = Interception.<Writer<T>>wrap(Writer.class, writer,
				(call) -> onWriter(call, own == null || isOwnTransaction), Transaction.class);
		this.transaction = isOwnTransaction ? (Transaction) proxy
				: (own != null) ? Interception.wrap(Transaction.class, own, this::onTransaction) : null;
		return proxy;
	}

	// A writer may work together with connectors of its own kind, so it must see no
	// wrapper.
	private @Nullable Object onContext(Interception.Call call) {
		return switch (call.name()) {
			case "reader" -> this.source.reader();
			case "destinationsOn" ->
				call.argument(0).equals(this.connector.resource()) ? List.of(this.connector) : List.of();
			default -> call.proceed();
		};
	}

	private @Nullable Object onWriter(Interception.Call call, boolean commitsRows) {
		return switch (call.name()) {
			case "transaction" -> this.transaction;
			case "encode" -> (call.proceed() instanceof Output output) ? (Output) (ack) -> write(output, ack) : null;
			case "flush" -> {
				this.run.passOn(call);
				this.run.reach(Phase.FLUSHED);
				releaseAcks();
				yield null;
			}
			case "close" -> {
				this.run.closing();
				yield call.proceed();
			}
			default -> commitsRows ? onTransaction(call) : this.run.passOn(call);
		};
	}

	private @Nullable Object onTransaction(Interception.Call call) {
		return switch (call.name()) {
			case "commit" -> {
				this.run.reach(Phase.COMMITTING);
				call.proceed();
				this.run.rowsCommitted();
				this.run.reach(Phase.COMMITTED);
				yield null;
			}
			case "batchSize" -> Math.min(ObservedRun.BATCH, (Long) Objects.requireNonNull(call.proceed()));
			default -> this.run.passOn(call);
		};
	}

	private void write(Output output, Ack ack) {
		failIfCrashed(ack, () -> {
			this.run.checkAlive();
			this.run.writeStarted();
			AtomicBoolean answered = new AtomicBoolean();
			output.write(Interception.wrap(Ack.class, ack, (call) -> onAck(call, ack, answered)));
			this.run.reach(Phase.WRITTEN);
		});
	}

	private @Nullable Object onAck(Interception.Call call, Ack ack, AtomicBoolean answered) {
		if (call.name().equals("isCancelled")) {
			return this.run.hasCrashed() || ack.isCancelled();
		}
		if (answered.getAndSet(true)) {
			// A later outcome must not overtake one that is held. Only rejected has a
			// result.
			return !this.run.hasCrashed();
		}
		this.run.writeAnswered();
		if (!call.name().equals("written")) {
			return call.proceed();
		}
		Runnable written = () -> failIfCrashed(ack, () -> {
			this.run.reach(Phase.ACKNOWLEDGING);
			ack.written();
		});
		if (this.run.holdsAcks()) {
			this.heldAcks.add(written);
		}
		else {
			written.run();
		}
		return null;
	}

	private void releaseAcks() {
		for (Runnable ack = this.heldAcks.poll(); ack != null; ack = this.heldAcks.poll()) {
			ack.run();
		}
	}

	private static void failIfCrashed(Ack ack, Runnable work) {
		try {
			work.run();
		}
		catch (ObservedRun.SimulatedCrash crash) {
			ack.failed(crash);
		}
	}

}
