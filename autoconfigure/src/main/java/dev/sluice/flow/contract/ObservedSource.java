package dev.sluice.flow.contract;

import java.util.List;
import java.util.Objects;

import org.jspecify.annotations.Nullable;

import dev.sluice.flow.Message;
import dev.sluice.flow.SluiceRuntime;
import dev.sluice.flow.Source;
import dev.sluice.flow.spi.Batch;
import dev.sluice.flow.spi.Connectors;
import dev.sluice.flow.spi.Partition;
import dev.sluice.flow.spi.ReadContext;
import dev.sluice.flow.spi.Reader;
import dev.sluice.flow.spi.SourceConnector;

/**
 * Wraps a source, and reports its reader's calls to an {@link ObservedRun}.
 *
 * @param <T> the type of the rows
 */
final class ObservedSource<T> extends SourceConnector<T> {

	private final Source<T> source;

	private final SourceConnector<T> connector;

	private final ObservedRun<T> run;

	private volatile @Nullable Reader<?, T> reader;

	ObservedSource(Source<T> source, ObservedRun<T> run) {
		this.source = source;
		this.connector = Connectors.of(source);
		this.run = run;
	}

	@Override
	public String name() {
		return this.source.name();
	}

	@Override
	public @Nullable SluiceRuntime runtime() {
		return this.source.runtime();
	}

	@Override
	public boolean isResumable() {
		return this.connector.isResumable();
	}

	@Override
	public Reader<?, T> open(ReadContext context) {
		this.run.checkAlive();
		Reader<?, T> opened = this.connector.open(context);
		this.reader = opened;
		return Interception.<Reader<?, T>>wrap(Reader.class, opened, this::onReader);
	}

	/** Gives the latest session's reader without its wrapper. */
	@Nullable Reader<?, T> reader() {
		return this.reader;
	}

	private @Nullable Object onReader(Interception.Call call) {
		return switch (call.name()) {
			case "poll" -> poll(call);
			case "decode" -> decode(call);
			case "positionAt" -> {
				this.run.positionAsked((Partition) call.argument(0), (Long) call.argument(1));
				yield call.proceed();
			}
			case "prepare" -> {
				// The reader is the last to prepare.
				this.run.passOn(call);
				this.run.reach(Phase.PREPARED);
				yield null;
			}
			case "commit" -> {
				this.run.reach(Phase.TELLING_SOURCE);
				call.proceed();
				this.run.reach(Phase.TOLD_SOURCE);
				yield null;
			}
			default -> this.run.passOn(call);
		};
	}

	private List<?> poll(Interception.Call call) {
		this.run.checkAlive();
		List<?> batches = (List<?>) Objects.requireNonNull(call.proceed(), "poll() has returned null");
		batches.forEach((batch) -> this.run.polled((Batch<?>) batch));
		if (batches.stream().anyMatch((batch) -> !((Batch<?>) batch).records().isEmpty())) {
			this.run.reach(Phase.POLLED);
		}
		return batches;
	}

	@SuppressWarnings("unchecked") // The reader decodes to the source's rows.
	private @Nullable Message<T> decode(Interception.Call call) {
		Message<T> row = (Message<T>) call.proceed();
		if (row != null && !row.isTombstone()) {
			this.run.decoded(row.value(), ((Message<?>) call.argument(0)).origin());
		}
		return row;
	}

}
