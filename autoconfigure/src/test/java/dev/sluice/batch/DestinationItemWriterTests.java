package dev.sluice.batch;

import java.net.SocketTimeoutException;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Collectors;
import java.util.stream.Stream;

import dev.sluice.flow.Destination;
import dev.sluice.flow.Message;
import dev.sluice.flow.OutageException;
import dev.sluice.flow.spi.DestinationConnector;
import dev.sluice.flow.spi.Output;
import dev.sluice.flow.spi.Writer;
import dev.sluice.kafka.KafkaDestination;
import dev.sluice.testing.TestCluster;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

import org.springframework.batch.core.BatchStatus;
import org.springframework.batch.core.step.builder.ChunkOrientedStepBuilder;
import org.springframework.batch.infrastructure.item.Chunk;
import org.springframework.batch.infrastructure.item.WriteFailedException;
import org.springframework.batch.infrastructure.item.support.ListItemReader;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

@Execution(ExecutionMode.CONCURRENT)
class DestinationItemWriterTests {

	private final TestCluster cluster = TestCluster.shared();

	private final String topic = this.cluster.topic(TestCluster.uniqueName(), 1, Map.of("max.message.bytes", "20000"));

	private final Jobs jobs;

	DestinationItemWriterTests() throws Exception {
		this.jobs = new Jobs();
	}

	@Test
	void aWriteReturnsWhenItsRowsAreInTheTopic() throws InterruptedException {
		DestinationItemWriter<Row> writer = new DestinationItemWriter<>(destination(false));
		writer.write(Chunk.of(new Row("a"), new Row("b")));
		assertThat(this.cluster.values(this.topic)).containsExactly("{\"text\":\"a\"}", "{\"text\":\"b\"}");
		writer.close();
	}

	@Test
	void aRefusedRowFailsItsChunkWhichATransactionHidesWhole() throws Exception {
		assertThat(this.jobs.run(1, step()).getStatus()).isEqualTo(BatchStatus.FAILED);
		assertThat(this.cluster.read(this.topic)).hasSize(3);
	}

	@Test
	void aStepMaySkipTheRefusedRowAndTheOthersAreWrittenOnce() throws Exception {
		assertThat(this.jobs.run(1, step().faultTolerant().skip(WriteFailedException.class)).getWriteSkipCount())
			.isEqualTo(1);
		assertThat(this.cluster.values(this.topic)).hasSize(6).doesNotHaveDuplicates();
	}

	@Test
	void anAbortThatFailsNeitherHidesTheCauseNorLeavesTheWriterOpen() {
		AtomicBoolean closed = new AtomicBoolean();
		DestinationConnector<String> broken = (context) -> new Writer<>() {

			@Override
			public Output encode(Message<String> message) {
				return (ack) -> ack.failed(new OutageException("The disk is gone"));
			}

			@Override
			public void abort() {
				throw new IllegalStateException();
			}

			@Override
			public void close() {
				closed.set(true);
			}

		};
		assertThatThrownBy(() -> new DestinationItemWriter<>(broken).write(Chunk.of("a")))
			.isInstanceOf(OutageException.class);
		assertThat(closed).isTrue();
	}

	@Test
	void anOutageIsNotARowsFaultAndTheChunkCanBeTriedAgain() throws InterruptedException {
		List<List<String>> batches = new ArrayList<>();
		AtomicBoolean down = new AtomicBoolean(true);
		DestinationItemWriter<String> writer = new DestinationItemWriter<>(Destination.<String>ofBatches((rows) -> {
			if (down.getAndSet(false)) {
				throw new SocketTimeoutException();
			}
			batches.add(List.copyOf(rows));
		}));
		assertThatThrownBy(() -> writer.write(Chunk.of("a", "b"))).isInstanceOf(OutageException.class);
		writer.write(Chunk.of("a", "b"));
		assertThat(batches).containsExactly(List.of("a", "b"));
		writer.close();
	}

	private ChunkOrientedStepBuilder<Row, Row> step() {
		String huge = Stream.generate(() -> UUID.randomUUID().toString()).limit(10_000).collect(Collectors.joining());
		return this.jobs.<Row, Row>step(3)
			.reader(new ListItemReader<>(Stream.of("a", "b", "c", "d", huge, "e", "f").map(Row::new).toList()))
			.writer(new DestinationItemWriter<>(destination(true)));
	}

	private KafkaDestination<Row> destination(boolean transactional) {
		return KafkaDestination.builder(Row.class)
			.config(this.cluster.config())
			.topic(this.topic)
			.transactional(transactional)
			.build();
	}

	record Row(String text) {
	}

}
