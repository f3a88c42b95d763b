package dev.sluice.benchmarks.peers;

import java.util.List;
import java.util.Map;
import java.util.Properties;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Function;
import java.util.stream.IntStream;

import com.zaxxer.hikari.HikariDataSource;
import org.apache.kafka.clients.consumer.ConsumerConfig;
import org.springframework.batch.core.BatchStatus;
import org.springframework.batch.core.job.JobExecution;
import org.springframework.batch.core.job.JobInterruptedException;
import org.springframework.batch.core.job.builder.JobBuilder;
import org.springframework.batch.core.job.parameters.JobParameters;
import org.springframework.batch.core.repository.JobRepository;
import org.springframework.batch.core.repository.support.ResourcelessJobRepository;
import org.springframework.batch.core.step.Step;
import org.springframework.batch.core.step.builder.StepBuilder;
import org.springframework.batch.infrastructure.item.ExecutionContext;
import org.springframework.batch.infrastructure.item.ItemReader;
import org.springframework.batch.infrastructure.item.ItemStream;
import org.springframework.batch.infrastructure.item.ItemWriter;
import org.springframework.batch.infrastructure.item.database.JdbcBatchItemWriter;
import org.springframework.batch.infrastructure.item.database.JdbcPagingItemReader;
import org.springframework.batch.infrastructure.item.database.builder.JdbcBatchItemWriterBuilder;
import org.springframework.batch.infrastructure.item.database.builder.JdbcPagingItemReaderBuilder;
import org.springframework.batch.infrastructure.item.kafka.KafkaItemReader;
import org.springframework.batch.infrastructure.item.kafka.KafkaItemWriter;
import org.springframework.batch.infrastructure.support.transaction.ResourcelessTransactionManager;
import org.springframework.jdbc.datasource.DataSourceTransactionManager;
import org.springframework.transaction.PlatformTransactionManager;

import dev.sluice.benchmarks.harness.Contender.Task;
import dev.sluice.benchmarks.harness.Job;
import dev.sluice.benchmarks.orders.Order;
import dev.sluice.benchmarks.orders.OrderRow;
import dev.sluice.benchmarks.orders.OrderTable;

/**
 * Spring Batch with its Kafka reader. It keeps its job repository in memory and joins no
 * group. Its numbers of threads and its chunk sizes are the fastest that were found for
 * each kind of output; a chunk has no default size.
 *
 * @param tuning how it is set up
 * @param toldTheCount whether it stops at the last record; otherwise it ends, as it does
 * by default, at a poll that stays empty for 30 seconds
 */
public record SpringBatch(Tuning tuning, boolean toldTheCount) {

	/** A second thread does not help here, as the producer has one of its own. */
	public <I, O> Task toTopic(Mapping<I, O> mapping) {
		int chunk = (this.tuning == Tuning.TUNED) ? 10_000 : 1000;
		return (trial) -> inThreads(trial.job(), 1, (partitions) -> () -> {
			try (Sender<O> sender = Sender.of(trial.job(), this.tuning, mapping.to())) {
				return run(trial.job(), partitions, chunk, mapping.from(), mapping.function(),
						new KafkaItemWriter<>(mapping.key()::apply, sender.template()),
						new ResourcelessTransactionManager());
			}
		});
	}

	/** Tuned, each core runs a job of its own on a share of the partitions. */
	public Task toTable() {
		int threads = (this.tuning == Tuning.TUNED) ? Runtime.getRuntime().availableProcessors() : 1;
		int chunk = (this.tuning == Tuning.TUNED) ? 2000 : 1000;
		return (trial) -> {
			try (HikariDataSource pool = OrderTable.pool(trial.job(), this.tuning == Tuning.TUNED)) {
				trial.startClock();
				inThreads(trial.job(), threads, (partitions) -> () -> run(trial.job(), partitions, chunk, Order.class,
						Function.identity(), inserts(trial.job(), pool), new DataSourceTransactionManager(pool)));
				trial.stopClock();
			}
		};
	}

	/** Pages by the id, with a mapper written by hand. */
	public Task fromTable() {
		return (trial) -> {
			try (HikariDataSource pool = OrderTable.pool(trial.job(), false);
					Sender<OrderRow> sender = Sender.of(trial.job(), this.tuning, OrderRow.class)) {
				JdbcPagingItemReader<OrderRow> reader = new JdbcPagingItemReaderBuilder<OrderRow>().dataSource(pool)
					.saveState(false)
					.selectClause("*")
					.fromClause(OrderRow.fill(pool, trial.job()))
					.sortKeys(Map.of("id", org.springframework.batch.infrastructure.item.database.Order.ASCENDING))
					.pageSize(10_000)
					.rowMapper((row, number) -> new OrderRow(row.getLong(1), row.getString(2), row.getString(3),
							row.getString(4), row.getString(5), row.getBigDecimal(6)))
					.build();
				reader.afterPropertiesSet();
				trial.startClock();
				inThreads(trial.job(), 1,
						(all) -> () -> execute(10_000, reader, reader, Function.identity(),
								new KafkaItemWriter<>(OrderRow::customer, sender.template()),
								new ResourcelessTransactionManager()));
				trial.stopClock();
			}
		};
	}

	private ItemWriter<Order> inserts(Job job, HikariDataSource pool) {
		JdbcBatchItemWriterBuilder<Order> builder = new JdbcBatchItemWriterBuilder<Order>().dataSource(pool);
		JdbcBatchItemWriter<Order> writer;
		if (this.tuning == Tuning.TUNED) {
			writer = builder.sql(OrderTable.insert(job).replaceAll(":\\w+", "?"))
				.assertUpdates(false)
				.itemPreparedStatementSetter((order, statement) -> {
					statement.setLong(1, order.id());
					statement.setString(2, order.customer());
					statement.setString(3, order.placedAt());
					statement.setString(4, order.status());
					statement.setString(5, order.currency());
					statement.setBigDecimal(6, order.total());
				})
				.build();
		}
		else {
			writer = builder.sql(OrderTable.insert(job)).beanMapped().build();
		}
		writer.afterPropertiesSet();
		return writer;
	}

	static void inThreads(Job job, int wanted, Function<List<Integer>, Callable<JobExecution>> share) throws Exception {
		int threads = Math.min(wanted, job.ends().size());
		List<Callable<JobExecution>> shares = IntStream.range(0, threads)
			.mapToObj((thread) -> IntStream.range(0, job.ends().size())
				.filter((partition) -> partition % threads == thread)
				.boxed()
				.toList())
			.map(share)
			.toList();
		ExecutorService pool = Executors.newFixedThreadPool(threads);
		try {
			for (Future<JobExecution> execution : pool.invokeAll(shares)) {
				check(execution.get());
			}
		}
		finally {
			pool.shutdown();
		}
	}

	<I, O> JobExecution run(Job job, List<Integer> partitions, int chunk, Class<I> type, Function<I, O> function,
			ItemWriter<O> writer, PlatformTransactionManager transactions) throws JobInterruptedException {
		Properties settings = new Properties();
		settings.putAll(this.tuning.consumer(job, type));
		// Rows that wait for a later chunk only burden the garbage collector.
		settings.computeIfPresent(ConsumerConfig.MAX_POLL_RECORDS_CONFIG, (name, poll) -> Math.min((int) poll, chunk));
		KafkaItemReader<String, I> kafka = new KafkaItemReader<>(settings, job.input(), partitions);
		AtomicLong left = new AtomicLong(partitions.stream().mapToLong(job.ends()::get).sum());
		ItemReader<I> reader = () -> (this.toldTheCount && left.getAndDecrement() <= 0) ? null : kafka.read();
		return execute(chunk, reader, kafka, function, writer, transactions);
	}

	static void check(JobExecution execution) {
		if (execution.getStatus() != BatchStatus.COMPLETED) {
			throw new IllegalStateException("The job failed: " + execution.getAllFailureExceptions());
		}
	}

	static <I, O> JobExecution execute(int chunk, ItemReader<I> reader, ItemStream stream, Function<I, O> function,
			ItemWriter<O> writer, PlatformTransactionManager transactions) throws JobInterruptedException {
		JobRepository repository = new ResourcelessJobRepository();
		Step step = new StepBuilder("step", repository).<I, O>chunk(chunk)
			.transactionManager(transactions)
			.reader(reader)
			.stream(stream)
			.processor(function::apply)
			.writer(writer)
			.build();
		return execute(repository, step);
	}

	static JobExecution execute(JobRepository repository, Step step) throws JobInterruptedException {
		JobParameters none = new JobParameters();
		JobExecution execution = repository.createJobExecution(repository.createJobInstance("job", none), none,
				new ExecutionContext());
		new JobBuilder("job", repository).start(step).build().execute(execution);
		return execution;
	}

}
