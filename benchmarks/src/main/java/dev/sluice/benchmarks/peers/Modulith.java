package dev.sluice.benchmarks.peers;

import java.util.List;
import java.util.Map;

import javax.sql.DataSource;

import org.springframework.boot.Banner;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.support.GenericApplicationContext;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DataSourceTransactionManager;
import org.springframework.kafka.core.KafkaTemplate;
import org.springframework.modulith.events.EventExternalizationConfiguration;
import org.springframework.modulith.events.RoutingTarget;
import org.springframework.scheduling.concurrent.ThreadPoolTaskExecutor;
import org.springframework.transaction.annotation.EnableTransactionManagement;
import org.springframework.transaction.support.TransactionTemplate;

import dev.sluice.benchmarks.harness.Job;
import dev.sluice.benchmarks.orders.Order;
import dev.sluice.benchmarks.tasks.OutboxTasks;

/**
 * Spring Modulith's externalization, with its JDBC registry in delete mode. Its backlog
 * waits in its executor, so it need not even read the table.
 */
public final class Modulith implements OutboxTasks.Publisher {

	private final ThreadPoolTaskExecutor executor = new ThreadPoolTaskExecutor();

	private final JdbcTemplate jdbc;

	private final TransactionTemplate transaction;

	private final Sender<Order> sender;

	private final ConfigurableApplicationContext context;

	private Modulith(Job job, DataSource pool) {
		this.jdbc = new JdbcTemplate(pool);
		this.jdbc.execute("drop table if exists event_publication");
		DataSourceTransactionManager transactions = new DataSourceTransactionManager(pool);
		this.transaction = new TransactionTemplate(transactions);
		this.sender = Sender.of(job, Tuning.TUNED, Order.class);
		// Each of its threads waits for the broker's answer to one record.
		this.sender.template().getProducerFactory().updateConfigs(Map.of("linger.ms", 0));
		this.executor.setCorePoolSize(64);
		this.context = new SpringApplicationBuilder(Application.class).bannerMode(Banner.Mode.OFF)
			.properties("spring.modulith.events.jdbc.schema-initialization.enabled=true",
					"spring.modulith.events.completion-mode=delete", "spring.modulith.events.kafka.enable-json=false")
			.initializers((GenericApplicationContext beans) -> {
				beans.registerBean("dataSource", DataSource.class, () -> pool);
				beans.registerBean("jdbcTemplate", JdbcTemplate.class, () -> this.jdbc);
				beans.registerBean("transactionManager", DataSourceTransactionManager.class, () -> transactions);
				beans.registerBean("kafkaTemplate", KafkaTemplate.class, this.sender::template);
				beans.registerBean("taskExecutor", ThreadPoolTaskExecutor.class, () -> this.executor);
				beans.registerBean(EventExternalizationConfiguration.class,
						() -> EventExternalizationConfiguration.externalizing()
							.selectByType(Order.class)
							.route(Order.class,
									(order) -> RoutingTarget.forTarget(job.output()).andKey(OutboxTasks.keyOf(order)))
							.build());
			})
			.run();
		this.executor.stop();
	}

	public static OutboxTasks.Publisher open(Job job, DataSource pool) {
		return new Modulith(job, pool);
	}

	@Override
	public void commit(List<Order> orders) {
		this.transaction.executeWithoutResult((status) -> orders.forEach(this.context::publishEvent));
	}

	@Override
	public void start() {
		this.executor.start();
	}

	@Override
	public void publishBacklog() throws InterruptedException {
		start();
		while (!this.jdbc.queryForList("select 1 from event_publication limit 1").isEmpty()) {
			Thread.sleep(50);
		}
	}

	@Override
	public void close() {
		this.context.close();
		this.sender.close();
	}

	@EnableAutoConfiguration
	@EnableTransactionManagement
	static class Application {

	}

}
