package dev.sluice.batch;

import java.util.UUID;

import org.springframework.batch.core.configuration.support.MapJobRegistry;
import org.springframework.batch.core.job.Job;
import org.springframework.batch.core.job.builder.JobBuilder;
import org.springframework.batch.core.job.parameters.JobParametersBuilder;
import org.springframework.batch.core.launch.support.TaskExecutorJobOperator;
import org.springframework.batch.core.repository.JobRepository;
import org.springframework.batch.core.repository.support.JdbcJobRepositoryFactoryBean;
import org.springframework.batch.core.step.StepExecution;
import org.springframework.batch.core.step.builder.ChunkOrientedStepBuilder;
import org.springframework.batch.core.step.builder.StepBuilder;
import org.springframework.jdbc.datasource.embedded.EmbeddedDatabase;
import org.springframework.jdbc.datasource.embedded.EmbeddedDatabaseBuilder;
import org.springframework.jdbc.datasource.embedded.EmbeddedDatabaseType;
import org.springframework.jdbc.support.JdbcTransactionManager;
import org.springframework.transaction.annotation.Isolation;

/**
 * Runs one-step jobs with a job repository in a database, so that a failed one restarts.
 */
final class Jobs {

	// One for all tests: Spring Batch tells steps that run at once apart by their ids.
	private static final EmbeddedDatabase database = new EmbeddedDatabaseBuilder().setType(EmbeddedDatabaseType.H2)
		.generateUniqueName(true)
		.addScript("org/springframework/batch/core/schema-h2.sql")
		.build();

	private final JdbcTransactionManager transactions = new JdbcTransactionManager(database);

	private final TaskExecutorJobOperator operator = new TaskExecutorJobOperator();

	private final String name = UUID.randomUUID().toString();

	private final JobRepository repository;

	Jobs() throws Exception {
		JdbcJobRepositoryFactoryBean factory = new JdbcJobRepositoryFactoryBean();
		factory.setDataSource(database);
		factory.setTransactionManager(this.transactions);
		factory.setIsolationLevelForCreateEnum(Isolation.READ_COMMITTED);
		factory.afterPropertiesSet();
		this.repository = factory.getObject();
		this.operator.setJobRepository(this.repository);
		this.operator.setJobRegistry(new MapJobRegistry());
		this.operator.afterPropertiesSet();
	}

	<I, O> ChunkOrientedStepBuilder<I, O> step(int chunkSize) {
		return new StepBuilder("step", this.repository).<I, O>chunk(chunkSize).transactionManager(this.transactions);
	}

	/** Starts the job instance of this number, or restarts it if it has failed. */
	StepExecution run(long instance, ChunkOrientedStepBuilder<?, ?> step) throws Exception {
		Job job = new JobBuilder(this.name, this.repository).start(step.build()).build();
		return this.operator.start(job, new JobParametersBuilder().addLong("instance", instance).toJobParameters())
			.getStepExecutions()
			.iterator()
			.next();
	}

}
