package dev.sluice.autoconfigure.jdbc;

import javax.sql.DataSource;

import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.beans.factory.config.ConfigurableBeanFactory;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnSingleCandidate;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Scope;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.transaction.PlatformTransactionManager;

import dev.sluice.autoconfigure.internal.DatabaseConnectors;
import dev.sluice.jdbc.InitializeSchema;
import dev.sluice.jdbc.JdbcDestination;

/**
 * The declared queries and tables, and builders of database destinations. They hold the
 * application's data source and {@code sluice.jdbc.*} settings.
 */
@AutoConfiguration(afterName = "org.springframework.boot.jdbc.autoconfigure.DataSourceAutoConfiguration")
@ConditionalOnClass(JdbcTemplate.class)
@EnableConfigurationProperties(JdbcProperties.class)
public final class SluiceJdbcAutoConfiguration {

	@Bean
	@Scope(ConfigurableBeanFactory.SCOPE_PROTOTYPE)
	@ConditionalOnMissingBean
	@ConditionalOnSingleCandidate(DataSource.class)
	<T> JdbcDestination.Builder<T> jdbcDestinationBuilder(DataSource dataSource, JdbcProperties properties,
			ObjectProvider<PlatformTransactionManager> managers) {
		JdbcDestination.Builder<T> builder = JdbcDestination.<T>builder(dataSource)
			.offsetsTable(properties.offsetsTable())
			.initializeSchema(properties.initializeSchema());
		managers.ifUnique(builder::transactionManager);
		return builder;
	}

	@Bean
	DatabaseConnectors sluiceDatabaseConnectors(ListableBeanFactory beans, JdbcProperties properties) {
		return new JdbcConnectors(new DataSourceBeans(beans), properties);
	}

	@Bean
	@ConditionalOnSingleCandidate(DataSource.class)
	SmartInitializingSingleton sluiceOffsetsTableInitializer(ObjectProvider<DataSource> dataSource,
			JdbcProperties properties) {
		return () -> {
			if (properties.initializeSchema() == InitializeSchema.ALWAYS) {
				JdbcDestination.createOffsetsTable(dataSource.getObject(), properties.offsetsTable());
			}
		};
	}

}
