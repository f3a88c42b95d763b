package dev.sluice.benchmarks.peers;

import java.time.Duration;
import java.util.Collections;
import java.util.HashMap;
import java.util.Iterator;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.atomic.AtomicLong;

import com.zaxxer.hikari.HikariDataSource;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.StringDeserializer;
import org.jspecify.annotations.Nullable;
import org.springframework.batch.core.job.JobExecution;
import org.springframework.batch.core.job.JobInterruptedException;
import org.springframework.batch.core.repository.JobRepository;
import org.springframework.batch.core.repository.support.ResourcelessJobRepository;
import org.springframework.batch.core.step.builder.StepBuilder;
import org.springframework.batch.infrastructure.item.Chunk;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DataSourceTransactionManager;

import dev.sluice.benchmarks.harness.Job;
import dev.sluice.benchmarks.harness.Trial;
import dev.sluice.benchmarks.orders.LastOrder;
import dev.sluice.benchmarks.orders.OrderTable;

/**
 * Table sync with Spring Batch, with one job for each core. Spring Batch's Kafka reader
 * ends at a tombstone and drops the keys, so this has a reader of its own. The writer
 * keeps each key's last change in a chunk, and sends one delete and one rewritten batch.
 */
public final class SpringBatchSync {

	private static final int CHUNK = 5000;

	private final Job job;

	private final HikariDataSource pool;

	private Iterator<ConsumerRecord<String, LastOrder>> polled = Collections.emptyIterator();

	private SpringBatchSync(Job job, HikariDataSource pool) {
		this.job = job;
		this.pool = pool;
	}

	public static void run(Trial trial) throws Exception {
		try (HikariDataSource pool = OrderTable.pool(trial.job(), true)) {
			trial.startClock();
			SpringBatch.inThreads(trial.job(), Runtime.getRuntime().availableProcessors(),
					(partitions) -> () -> new SpringBatchSync(trial.job(), pool).sync(partitions));
			trial.stopClock();
		}
	}

	private JobExecution sync(List<Integer> partitions) throws JobInterruptedException {
		try (KafkaConsumer<String, LastOrder> consumer = new KafkaConsumer<>(Tuning.TUNED.consumer(this.job),
				new StringDeserializer(), Tuning.TUNED.deserializer(LastOrder.class))) {
			consumer.assign(partitions.stream().map((number) -> new TopicPartition(this.job.input(), number)).toList());
			AtomicLong left = new AtomicLong(partitions.stream().mapToLong(this.job.ends()::get).sum());
			JobRepository repository = new ResourcelessJobRepository();
			JobExecution execution = SpringBatch.execute(repository,
					new StepBuilder("step", repository)
						.<ConsumerRecord<String, LastOrder>, ConsumerRecord<String, LastOrder>>chunk(CHUNK)
						.transactionManager(new DataSourceTransactionManager(this.pool))
						.reader(() -> (left.getAndDecrement() > 0) ? next(consumer) : null)
						.writer(this::write)
						.build());
			consumer.commitSync();
			return execution;
		}
	}

	private ConsumerRecord<String, LastOrder> next(KafkaConsumer<String, LastOrder> consumer) {
		while (!this.polled.hasNext()) {
			this.polled = consumer.poll(Duration.ofSeconds(1)).iterator();
		}
		return this.polled.next();
	}

	@SuppressWarnings("deprecation") // It is still the quickest way to send a batch.
	private void write(Chunk<? extends ConsumerRecord<String, LastOrder>> chunk) {
		Map<String, @Nullable LastOrder> last = new HashMap<>();
		chunk.forEach((record) -> last.put(record.key(), record.value()));
		JdbcTemplate jdbc = new JdbcTemplate(this.pool);
		jdbc.update("delete from " + this.job.output() + " where customer = any (?)",
				(Object) last.keySet().stream().filter((key) -> last.get(key) == null).toArray(String[]::new));
		jdbc.batchUpdate(
				"insert into " + this.job.output() + " (customer, id, placed_at, status, currency, total)"
						+ " values (?, ?, ?, ?, ?, ?) on conflict (customer) do update set id = excluded.id,"
						+ " placed_at = excluded.placed_at, status = excluded.status, currency = excluded.currency,"
						+ " total = excluded.total",
				last.values().stream().filter(Objects::nonNull).toList(), CHUNK, (statement, order) -> {
					statement.setString(1, order.customer());
					statement.setLong(2, order.id());
					statement.setString(3, order.placedAt());
					statement.setString(4, order.status());
					statement.setString(5, order.currency());
					statement.setBigDecimal(6, order.total());
				});
	}

}
