package dev.sluice.benchmarks.peers;

import java.math.BigDecimal;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Function;

import org.springframework.batch.core.job.JobExecution;
import org.springframework.batch.core.job.JobInterruptedException;
import org.springframework.batch.infrastructure.item.file.FlatFileItemReader;
import org.springframework.batch.infrastructure.item.file.FlatFileItemWriter;
import org.springframework.batch.infrastructure.item.file.builder.FlatFileItemReaderBuilder;
import org.springframework.batch.infrastructure.item.file.builder.FlatFileItemWriterBuilder;
import org.springframework.batch.infrastructure.item.file.transform.DelimitedLineTokenizer;
import org.springframework.batch.infrastructure.item.file.transform.FieldSet;
import org.springframework.batch.infrastructure.item.kafka.KafkaItemWriter;
import org.springframework.batch.infrastructure.support.transaction.ResourcelessTransactionManager;
import org.springframework.core.io.FileSystemResource;

import dev.sluice.benchmarks.harness.Job;
import dev.sluice.benchmarks.orders.FlatOrder;

/**
 * Spring Batch's flat file reader and writer, tuned: fields are mapped by hand and by
 * index, and the writer neither quotes nor forces its file to the disk.
 */
public final class SpringBatchFiles {

	private static final SpringBatch BATCH = new SpringBatch(Tuning.TUNED, true);

	private SpringBatchFiles() {
	}

	/** A second thread does not help here, as the producer has one of its own. */
	public static void toTopic(Job job, Path file) throws JobInterruptedException {
		DelimitedLineTokenizer tokenizer = new DelimitedLineTokenizer();
		FlatFileItemReader<FlatOrder> reader = new FlatFileItemReaderBuilder<FlatOrder>().name("orders")
			.resource(new FileSystemResource(file))
			.linesToSkip(1)
			.lineMapper((line, number) -> toOrder(tokenizer.tokenize(line)))
			.build();
		try (Sender<FlatOrder> sender = Sender.of(job, Tuning.TUNED, FlatOrder.class)) {
			SpringBatch.check(SpringBatch.execute(10_000, reader, reader, Function.identity(),
					new KafkaItemWriter<>(FlatOrder::customer, sender.template()),
					new ResourcelessTransactionManager()));
		}
	}

	private static FlatOrder toOrder(FieldSet fields) {
		String[] cells = fields.getValues();
		return new FlatOrder(Long.parseLong(cells[0]), cells[1], cells[2], cells[3], cells[4], new BigDecimal(cells[5]),
				cells[6], cells[7], Integer.parseInt(cells[8]));
	}

	/**
	 * Each core runs a job of its own on a share of the partitions, into its own file.
	 */
	public static void toFiles(Job job, Path folder) throws Exception {
		SpringBatch.inThreads(job, Runtime.getRuntime().availableProcessors(),
				(partitions) -> () -> export(job, partitions, folder.resolve(partitions.get(0) + ".csv")));
	}

	private static JobExecution export(Job job, List<Integer> partitions, Path file) throws JobInterruptedException {
		FlatFileItemWriter<FlatOrder> writer = new FlatFileItemWriterBuilder<FlatOrder>().name("orders")
			.resource(new FileSystemResource(file))
			.headerCallback((header) -> header.write(FlatOrder.HEADER))
			.lineAggregator((order) -> order.id() + "," + order.customer() + "," + order.placedAt() + ","
					+ order.status() + "," + order.currency() + "," + order.total() + "," + order.street() + ","
					+ order.city() + "," + order.items())
			.build();
		return BATCH.run(job, partitions, 5000, FlatOrder.class, Function.identity(), writer,
				new ResourcelessTransactionManager());
	}

}
