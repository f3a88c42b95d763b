package dev.sluice.batch;

import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.stream.Stream;

import org.jspecify.annotations.Nullable;
import org.springframework.batch.infrastructure.item.Chunk;
import org.springframework.batch.infrastructure.item.ItemStreamWriter;
import org.springframework.batch.infrastructure.item.WriteFailedException;

import dev.sluice.flow.Destination;
import dev.sluice.flow.Message;
import dev.sluice.flow.internal.StandaloneContext;
import dev.sluice.flow.spi.Checkpoint;
import dev.sluice.flow.spi.Connectors;
import dev.sluice.flow.spi.DestinationConnector;
import dev.sluice.flow.spi.Output;
import dev.sluice.flow.spi.Participant;
import dev.sluice.flow.spi.RetryTransactionException;
import dev.sluice.flow.spi.Writer;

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

	private static final Checkpoint NO_POSITIONS = new Checkpoint(Map.of(), true);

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
			DestinationConnector<? super T> connector = Connectors.of(this.destination);
			this.writer = connector.open(new StandaloneContext(this.destination.runtime(), List.of(connector)));
		}
		Writer<? super T> open = this.writer;
		// All are encoded first, so that a row that cannot be leaves nothing written.
		List<Output> outputs = chunk.getItems().stream().map((row) -> encode(open, row)).toList();
		List<Participant> participants = Stream.of(open.transaction(), open)
			.filter(Objects::nonNull)
			.distinct()
			.toList();
		try {
			ChunkAcks acks = new ChunkAcks(outputs.size());
			outputs.forEach(acks::write);
			open.flush();
			acks.await();
			participants.forEach((participant) -> participant.prepare(NO_POSITIONS));
			participants.forEach((participant) -> participant.commit(NO_POSITIONS));
		}
		catch (RuntimeException | InterruptedException ex) {
			discard(participants, ex);
			if (ex instanceof RetryTransactionException) {
				throw new WriteFailedException("The destination refused the chunk: " + ex.getMessage(), ex);
			}
			throw ex;
		}
	}

	/**
	 * A writer that has failed refuses all else, so a retry or a scan needs a new one.
	 */
	private void discard(List<Participant> participants, Exception failure) {
		try {
			participants.forEach(Participant::abort);
		}
		catch (RuntimeException ex) {
			// An abort may throw the very failure that it follows.
			if (!ex.equals(failure)) {
				failure.addSuppressed(ex);
			}
		}
		close();
	}

	private static <R> Output encode(Writer<R> writer, R row) {
		try {
			return Objects.requireNonNull(writer.encode(Message.of(row)));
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

}
