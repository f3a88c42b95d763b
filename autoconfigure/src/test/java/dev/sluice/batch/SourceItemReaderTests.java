package dev.sluice.batch;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.IntPredicate;
import java.util.stream.IntStream;
import java.util.stream.Stream;

import dev.sluice.flow.MemorySource;
import dev.sluice.flow.OutageException;
import dev.sluice.flow.Source;
import dev.sluice.kafka.KafkaSource;
import dev.sluice.testing.TestCluster;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;

import org.springframework.batch.core.BatchStatus;
import org.springframework.batch.core.step.StepExecution;
import org.springframework.batch.core.step.builder.ChunkOrientedStepBuilder;
import org.springframework.batch.infrastructure.item.ExecutionContext;
import org.springframework.batch.infrastructure.item.ItemStreamException;
import org.springframework.batch.infrastructure.item.ParseException;

import static dev.sluice.testing.TestCluster.bytes;
import static dev.sluice.testing.TestCluster.text;
import static dev.sluice.testing.Waits.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

@Execution(ExecutionMode.CONCURRENT)
class SourceItemReaderTests {

	private final TestCluster cluster = TestCluster.shared();

	private final String group = TestCluster.uniqueName();

	private final List<Integer> written = new ArrayList<>();

	private final Jobs jobs;

	SourceItemReaderTests() throws Exception {
		this.jobs = new Jobs();
	}

	@Test
	void eachJobReadsWhatIsNewAndPassesTombstonesAndAbortedRecords() throws Exception {
		String topic = topicOf(3, 20);
		this.cluster.write(topic, Arrays.asList(null, "null", null));
		try (KafkaProducer<byte[], byte[]> producer = this.cluster.producer("transactional.id", topic)) {
			producer.initTransactions();
			producer.beginTransaction();
			TestCluster.get(producer.send(new ProducerRecord<>(topic, 0, null, bytes("99"))));
			producer.abortTransaction();
		}
		assertThat(this.cluster.read(topic)).hasSize(23);
		ChunkOrientedStepBuilder<Integer, Integer> step = step(source(topic).build(), (row) -> false);
		assertThat(this.jobs.run(1, step).getStatus()).isEqualTo(BatchStatus.COMPLETED);
		assertThat(this.written).containsExactlyInAnyOrderElementsOf(upTo(20));
		assertThat(this.cluster.lag(this.group, topic)).isZero();
		assertThat(this.jobs.run(2, step).getReadCount()).isZero();
		this.cluster.write(topic, List.of("20"));
		assertThat(this.jobs.run(3, step).getReadCount()).isEqualTo(1);
	}

	@Test
	void aLimitEndsTheStepAndTheNextJobGoesOn() throws Exception {
		ChunkOrientedStepBuilder<Integer, Integer> step = step(source(topicOf(2, 20)).limit(13).build(),
				(row) -> false);
		assertThat(this.jobs.run(1, step).getReadCount()).isEqualTo(13);
		this.jobs.run(2, step);
		assertThat(this.written).containsExactlyInAnyOrderElementsOf(upTo(20));
	}

	@Test
	void aRestartGoesOnWithTheChunkThatFailed() throws Exception {
		KafkaSource<Integer> source = source(topicOf(3, 50)).build();
		assertThat(this.jobs.run(1, step(source, (row) -> this.written.size() == 30)).getStatus())
			.isEqualTo(BatchStatus.FAILED);
		assertThat(this.jobs.run(1, step(source, (row) -> false)).getReadCount()).isEqualTo(20);
		assertThat(this.written).containsExactlyInAnyOrderElementsOf(upTo(50));
	}

	@Test
	void aFailureInTheMiddleOfAScanSkipsNothing() throws Exception {
		String topic = topicOf(1, 20);
		KafkaSource<Integer> source = source(topic).build();
		StepExecution failed = this.jobs.run(1,
				step(source, (row) -> row == 12 || row == 16).faultTolerant().skipPolicy((ex, skipped) -> skipped < 1));
		assertThat(failed.getStatus()).isEqualTo(BatchStatus.FAILED);
		assertThat(this.written).contains(15).doesNotContain(16);
		assertThat(this.cluster.lag(this.group, topic)).isEqualTo(10);
		this.written.clear();
		this.jobs.run(1, step(source, (row) -> false));
		// All of the chunk again: no count of items tells which ones the scan had
		// written.
		assertThat(this.written).isEqualTo(upTo(20).subList(10, 20));
	}

	@Test
	void aBadRecordFailsTheStepOrIsSkippedAsTheStepSays() throws Exception {
		String topic = topicOf(1, 12);
		this.cluster.write(topic, List.of("\"private\"", "12"));
		KafkaSource<Integer> source = source(topic).build();
		assertThat(this.jobs.run(1, step(source, (row) -> false)).getExitStatus().getExitDescription())
			.contains("partition 0, offset 12")
			.doesNotContain("private");
		StepExecution skipping = this.jobs.run(1,
				step(source, (row) -> false).faultTolerant().skip(ParseException.class));
		assertThat(skipping.getReadSkipCount()).isEqualTo(1);
		assertThat(this.written).isEqualTo(upTo(13));
		assertThat(this.cluster.lag(this.group, topic)).isZero();
	}

	@Test
	void aRecordIsTriedAgainAfterAnOutage() throws Exception {
		AtomicInteger calls = new AtomicInteger();
		KafkaSource<Integer> source = source(topicOf(1, 5)).valueDeserializer((topic, data) -> {
			if (calls.incrementAndGet() == 3) {
				throw new OutageException("The registry is down");
			}
			return Integer.valueOf(text(data));
		}).build();
		this.jobs.run(1, step(source, (row) -> false).faultTolerant().retry(OutageException.class).retryLimit(1));
		assertThat(this.written).isEqualTo(upTo(5));
	}

	@Test
	void aSecondJobThatJoinsInTheMiddleOfAChunkLosesNothingAndGivesItNoRecordTwice() throws Exception {
		String topic = topicOf(2, 400);
		SourceItemReader<Integer> first = new SourceItemReader<>(source(topic).build());
		first.open(new ExecutionContext());
		List<Integer> chunk = new ArrayList<>(List.of(first.read()));
		CompletableFuture<StepExecution> second = new CompletableFuture<>();
		new Thread(() -> {
			try {
				second.complete(this.jobs.run(1, step(source(topic).build(), (row) -> false)));
			}
			catch (Exception ex) {
				second.completeExceptionally(ex);
			}
		}).start();
		eventually().pollInterval(Duration.ofMillis(100)).pollInSameThread().until(() -> {
			chunk.add(first.read());
			return !this.cluster.committed(this.group).isEmpty();
		});
		for (Integer row = first.read(); row != null; row = first.read()) {
			chunk.add(row);
		}
		first.update(new ExecutionContext());
		first.close();
		assertThat(second.get().getStatus()).isEqualTo(BatchStatus.COMPLETED);
		assertThat(chunk).doesNotHaveDuplicates();
		assertThat(Stream.concat(chunk.stream(), this.written.stream())).containsAll(upTo(400));
		assertThat(this.cluster.lag(this.group, topic)).isZero();
	}

	@Test
	void anotherThreadIsRefusedAndCannotCloseTheReader() {
		SourceItemReader<Integer> reader = new SourceItemReader<>(MemorySource.of(List.of(1)));
		reader.open(new ExecutionContext());
		assertThatThrownBy(CompletableFuture.supplyAsync(reader::read)::join)
			.hasCauseInstanceOf(ItemStreamException.class);
		CompletableFuture.runAsync(reader::close).join();
		assertThat(reader.read()).isEqualTo(1);
		reader.close();
	}

	private ChunkOrientedStepBuilder<Integer, Integer> step(Source<Integer> source, IntPredicate failsOn) {
		return this.jobs.<Integer, Integer>step(10).reader(new SourceItemReader<>(source)).writer((chunk) -> {
			if (chunk.getItems().stream().anyMatch(failsOn::test)) {
				throw new IllegalStateException("The writer fails");
			}
			this.written.addAll(chunk.getItems());
		});
	}

	private KafkaSource.Builder<Integer> source(String topic) {
		return KafkaSource.builder(Integer.class).config(this.cluster.config()).topic(topic).groupId(this.group);
	}

	private String topicOf(int partitions, int rows) {
		String topic = this.cluster.topic(partitions);
		this.cluster.write(topic, upTo(rows).stream().map(String::valueOf).toList());
		return topic;
	}

	private static List<Integer> upTo(int end) {
		return IntStream.range(0, end).boxed().toList();
	}

}
