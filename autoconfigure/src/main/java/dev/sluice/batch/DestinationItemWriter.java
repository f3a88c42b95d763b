package dev.sluice.batch;

import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;

import org.jspecify.annotations.Nullable;
import org.springframework.batch.infrastructure.item.Chunk;
import org.springframework.batch.infrastructure.item.ItemStreamWriter;
import org.springframework.batch.infrastructure.item.WriteFailedException;

import dev.sluice.flow.Blame;
import dev.sluice.flow.Destination;
import dev.sluice.flow.Message;
import dev.sluice.flow.SluiceRuntime;
import dev.sluice.flow.internal.Faults;
import dev.sluice.flow.spi.Group;
import dev.sluice.flow.spi.Output;
import dev.sluice.flow.spi.Transaction;
import dev.sluice.flow.spi.WriteContext;
import dev.sluice.flow.spi.Writer;
import dev.sluice.serde.JsonMapping;

/**
 * Writes a step's chunks to a destination. A write returns when every row has been
 * acknowledged, and a transactional destination makes each chunk one transaction. A row
 * that is refused is a {@link WriteFailedException}, which a step may skip.
 * <p>
 * It connects at the first chunk, and writes one chunk at a time.
 *
 * @param <T> the type of the rows
 */
public class DestinationItemWriter<T> implements ItemStreamWriter<T> {

	private final Destination<? super T> destination;

	private @Nullable Writer<? super T> writer;

	public DestinationItemWriter(Destination<? super T> destination) {
		this.destination = destination;
	}

	@Override
	public synchronized void write(Chunk<? extends T> chunk) throws InterruptedException {
		if (chunk.isEmpty()) {
			return;
		}
		if (this.writer == null) {
			this.writer = this.destination.open(new StepWriteContext());
		}
		Writer<? super T> open = this.writer;
		// All are encoded first, so that a row that cannot be leaves nothing written.
		List<Output> outputs = chunk.getItems().stream().map((row) -> prepare(open, row)).toList();
		Transaction transaction = open.transaction();
		try {
			ChunkAcks acks = new ChunkAcks(outputs.size());
			outputs.forEach(acks::write);
			open.flush();
			acks.await();
			if (transaction != null) {
				transaction.commit(Map.of());
			}
		}
		catch (RuntimeException | InterruptedException ex) {
			if (transaction != null) {
				transaction.abort();
			}
			// A writer that has failed refuses all else. A retry or a scan gets a new
			// one.
			close();
			throw ex;
		}
	}

	private static <R> Output prepare(Writer<R> writer, R row) {
		try {
			return Objects.requireNonNull(writer.prepare(Message.of(row)));
		}
		catch (RuntimeException ex) {
			throw ChunkAcks.explain(ex);
		}
	}

	@Override
	public synchronized void close() {
		Writer<? super T> open = this.writer;
		this.writer = null;
		if (open != null) {
			open.close();
		}
	}

	/** Retrying and skipping are the step's to decide, so this does neither. */
	private static final class StepWriteContext implements WriteContext {

	private final Map<Object, Object> state = new ConcurrentHashMap<>();

	@Override
	public JsonMapping mapping() {
		return SluiceRuntime.current().mapping();
	}

	@Override
	@SuppressWarnings("unchecked")
	public <S> S runState(Object key, Supplier<S> initial) {
		return (S) this.state.computeIfAbsent(key, (unused) -> initial.get());
	}

	@Override
	public Blame blame(Throwable thrown) {
		return Faults.blame(thrown);
	}

		@Override
		public String runName() {
			return "batch";
		}

		@Override
		public boolean bounded() {
			return true;
		}

		@Override
		public boolean toleratesBadRecords() {
			return false;
		}

		@Override
		public @Nullable Group group() {
			return null;
		}

		@Override
		public List<Transaction> transactions() {
			return List.of();
		}

		@Override
		public @Nullable Throwable tryThroughOutages(Call call) {
			try {
				call.run();
				return null;
			}
			catch (Exception ex) {
				if (Faults.blame(ex) != Blame.RECORD) {
					throw ChunkAcks.explain(ex);
				}
				return ex;
			}
		}

	}

}
