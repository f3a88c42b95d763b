package dev.sluice.autoconfigure.jdbc;

import java.util.List;

import javax.sql.DataSource;

import dev.sluice.flow.MemorySource;
import dev.sluice.jdbc.InitializeSchema;
import dev.sluice.jdbc.JdbcDestination;
import dev.sluice.jdbc.Outbox;
import dev.sluice.jdbc.StoredOffsetsException;
import dev.sluice.testing.Row;
import dev.sluice.testing.TestDatabase;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.test.context.FilteredClassLoader;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.jdbc.core.JdbcTemplate;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

class SluiceJdbcAutoConfigurationTests {

	private final TestDatabase database = TestDatabase.h2("mem:");

	private final ApplicationContextRunner withoutDataSource = new ApplicationContextRunner()
		.withConfiguration(AutoConfigurations.of(SluiceJdbcAutoConfiguration.class));

	private final ApplicationContextRunner runner = this.withoutDataSource.withBean(DataSource.class,
			this.database::dataSource);

	@Test
	void anInjectedBuilderWritesToTheApplicationsDatabase() {
		this.database.jdbc().execute("create table numbers (n integer)");
		this.runner.withBean(Numbers.class)
			.run((context) -> MemorySource.of(Row.range(0, 3))
				.linkTo(context.getBean(Numbers.class).builder().sql("insert into numbers values (:n)").build())
				.execute());
		assertThat(this.database.jdbc().queryForList("select n from numbers", Integer.class)).containsExactly(0, 1, 2);
	}

	@Test
	void alwaysCreatesTheNamedTableAtStartUp() {
		this.runner.withPropertyValues("sluice.jdbc.initialize-schema=always", "sluice.jdbc.offsets-table=places")
			.run((context) -> assertThat(this.database.jdbc().queryForList("select * from places")).isEmpty());
	}

	@Test
	void theErrorOfAMissingTableSaysThatThePropertyDoesNotReachABuilderOfYourOwn() {
		Outbox.Builder own = Outbox.builder(this.database.dataSource()).initializeSchema(InitializeSchema.NEVER);
		this.runner.withPropertyValues("sluice.jdbc.initialize-schema=always")
			.run((context) -> assertThatExceptionOfType(StoredOffsetsException.class).isThrownBy(own::build)
				.withMessageContaining("does not read that property, so call initializeSchema(ALWAYS) on it"));
	}

	@Test
	void theUsersOwnBuilderWins() {
		JdbcDestination.Builder<Row> own = JdbcDestination.builder(this.database.dataSource());
		this.runner.withBean(JdbcDestination.Builder.class, () -> own)
			.run((context) -> assertThat(context).getBean(JdbcDestination.Builder.class).isSameAs(own));
	}

	@Test
	void withoutSpringJdbcOrADataSourceThereIsNoBuilder() {
		for (ApplicationContextRunner lacking : List.of(this.withoutDataSource,
				this.runner.withClassLoader(new FilteredClassLoader(JdbcTemplate.class)))) {
			lacking.run((context) -> assertThat(context).doesNotHaveBean(JdbcDestination.Builder.class));
		}
	}

	@ParameterizedTest
	@CsvSource({ "sluice.jdbc.initialize-schema=sometimes,sometimes", "sluice.jdbc.offset-table=places,offset-table",
			"sluice.jdbc.offsets-table=a; drop table b,must be named like" })
	void aMistakeStopsStartUp(String property, String message) {
		this.runner.withPropertyValues("sluice.jdbc.initialize-schema=always", property)
			.run((context) -> assertThat(context).getFailure().hasStackTraceContaining(message));
	}

	record Numbers(JdbcDestination.Builder<Row> builder) {

	}

}
