package dev.sluice.jdbc;

import java.io.UncheckedIOException;
import java.net.ConnectException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import java.util.function.UnaryOperator;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.MethodSource;
import org.springframework.batch.core.job.parameters.JobParameters;
import org.springframework.batch.core.repository.support.ResourcelessJobRepository;
import org.springframework.batch.core.step.Step;
import org.springframework.batch.core.step.builder.StepBuilder;
import org.springframework.batch.infrastructure.item.ExecutionContext;
import org.springframework.batch.infrastructure.repeat.RepeatStatus;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.jdbc.datasource.DataSourceTransactionManager;
import org.springframework.jdbc.datasource.TransactionAwareDataSourceProxy;
import org.springframework.transaction.support.TransactionTemplate;

import dev.sluice.flow.BadRecordException;
import dev.sluice.flow.Blame;
import dev.sluice.flow.ConnectionLostException;
import dev.sluice.flow.ErrorPolicy;
import dev.sluice.flow.Flow;
import dev.sluice.flow.InvalidRowException;
import dev.sluice.flow.MemorySource;
import dev.sluice.flow.Network;
import dev.sluice.flow.OutageException;
import dev.sluice.flow.Run;
import dev.sluice.flow.RunCancelledException;
import dev.sluice.flow.SluiceException;
import dev.sluice.testing.Row;
import dev.sluice.testing.TestDatabase;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

/**
 * What is blamed when a write fails, in every kind of database.
 */
@ParameterizedClass
@MethodSource("dev.sluice.testing.TestDatabase#eachWithMariaDb")
class RefusalTests extends DatabaseTests {

	private static final String INSERT = "insert into t (n, t) values (:n, :t)";

	RefusalTests(TestDatabase kind) {
		super(kind.another());
		execute("create table t (n integer, t varchar(20) unique)", "insert into t values (-1, '" + SECRET + "3')");
	}

	private JdbcDestination.Builder<Object> writer(UnaryOperator<RuntimeException> rethrown) {
		return builder().writer((rows) -> {
			try {
				rows.forEach((row) -> JdbcClient.create(this.dataSource).sql(INSERT).params(asMap(row)).update());
			}
			catch (RuntimeException ex) {
				throw rethrown.apply(ex);
			}
		});
	}

	private static Map<String, Object> asMap(Object row) {
		return Map.of("n", ((Map<?, ?>) row).get("n"), "t", ((Map<?, ?>) row).get("t"));
	}

	@Test
	void aDuplicateIsNamedWithoutItsValueHoweverTheWriterWrapsTheError() {
		UnaryOperator<RuntimeException> suppressing = (ex) -> {
			RuntimeException other = new IllegalStateException();
			other.addSuppressed(ex);
			return other;
		};
		for (JdbcDestination.Builder<Object> destination : List.of(builder().sql(INSERT), writer((ex) -> ex),
				writer(IllegalStateException::new), writer(suppressing),
				writer((ex) -> new InvalidRowException("Taken", ex)))) {
			assertThat(failure(BadRecordException.class, into(destination, rows(6))::execute))
				.hasMessageContaining("row 4 ");
		}
		keepingBadRecords(into(writer((ex) -> ex), rows(6))).execute();
		assertThat(this.letters.rows()).singleElement()
			.satisfies((letter) -> assertThat(letter.reason()).contains("a duplicate key", "SQL state 23"));
		assertThat(numbers("select n from t where n >= 0 order by n")).isEqualTo(range(6, 3));
	}

	@Test
	void theUsersBlameIsFinal() {
		Network network = into(writer((ex) -> ex), rows(6));
		failure(ConnectionLostException.class,
				network.onError(ErrorPolicy.skip().blame((ex) -> Blame.OUTAGE))::execute);
		assertThat(
				failure(SluiceException.class, network.onError(ErrorPolicy.skip().blame((ex) -> Blame.RUN))::execute))
			.isExactlyInstanceOf(SluiceException.class);
		Network mapped = into(writer((ex) -> new UncheckedIOException(new ConnectException())), rows(6));
		assertThat(mapped.onError(ErrorPolicy.skip().blame((ex) -> Blame.RECORD)).execute().skipped()).isEqualTo(1);
	}

	@Test
	void aStatementThatFitsNoRowIsAnOutageAndNothingIsSetAside() {
		execute("create table strict (n integer, required integer not null)");
		Network network = keepingBadRecords(into("insert into strict (n) values (:n)", rows(50)));
		assertThat(failure(OutageException.class, network.outageTimeout(Duration.ofMillis(1))::execute))
			.hasMessageContainingAll("maxBadInARow", "a null where none is allowed");
		assertThat(badRows()).isEmpty();
	}

	@Test
	void aWriterThatFailsForEveryRowIsAnOutage() {
		Network network = into(builder().writer((rows) -> {
			throw new IllegalStateException();
		}), rows(50)).outageTimeout(Duration.ofMillis(1));
		assertThat(failure(OutageException.class, keepingBadRecords(network)::execute))
			.hasMessageContaining("maxBadInARow");
		assertThat(badRows()).isEmpty();
	}

	@Test
	void aMistakeInTheSqlIsNamedAndBlamedOnNoRowHoweverManyThereAre() {
		for (int count : List.of(1, 5, 500)) {
			Network network = keepingBadRecords(into("insert into t (n, txet) values (:n, :t)", rows(count)));
			assertThat(failure(SluiceException.class, network::execute)).isExactlyInstanceOf(SluiceException.class)
				.hasMessageMatching("(?is).*txet.*");
		}
		assertThat(badRows()).isEmpty();
	}

	@Test
	void rowsOfAWorkingStatementAreNoEvidenceAgainstThoseOfABrokenOne() {
		Flow<Row> rows = MemorySource.of(Row.range(0, 10));
		Network network = rows.filter((row) -> row.n() != 5)
			.linkTo(this.<Row>builder().sql("insert into t (n) values (:n)").build())
			.and(rows.filter((row) -> row.n() == 5)
				.linkTo(this.<Row>builder().sql("insert into nowhere (n) values (:n)").build()));
		assertThat(failure(SluiceException.class, keepingBadRecords(network)::execute))
			.hasMessageMatching("(?is).*nowhere.*");
		assertThat(numbers("select n from t where n >= 0")).isEmpty();
	}

	@Test
	void valuesThatTheUsersCodePutsIntoItsSqlStayOutOfTheError() {
		for (String sql : List.of("insert into nowhere values ('%s')", "insert into t values (1 '%s')",
				"insert into t (n) values ('%s')")) {
			failure(SluiceException.class,
					into(builder().writer((rows) -> new JdbcTemplate(this.dataSource).update(sql.formatted(SECRET))),
							rows(1))::execute);
		}
	}

	@Test
	void aWriterThatNeverReturnsIsInterruptedAndItsRowsAreRolledBack() throws Exception {
		CountDownLatch written = new CountDownLatch(1);
		Run run = into(builder().writer((rows) -> {
			new JdbcTemplate(this.dataSource).update("insert into t (n) values (1)");
			written.countDown();
			new CountDownLatch(1).await();
		}), rows(1)).shutdownTimeout(Duration.ofMillis(50)).submit();
		written.await();
		run.stop();
		failure(RunCancelledException.class, run::await);
		assertThat(numbers("select n from t where n >= 0")).isEmpty();
	}

	@Test
	void aRunInsideTheCallersTransactionIsRefusedAtOnce() {
		Network network = into(INSERT, rows(6));
		new TransactionTemplate(new DataSourceTransactionManager(this.dataSource)).executeWithoutResult((status) -> {
			new JdbcTemplate(this.dataSource).update("delete from t");
			assertThat(failure(SluiceException.class, network::execute)).hasMessageContaining("inside a transaction");
			failure(SluiceException.class,
					into(JdbcDestination.builder(new TransactionAwareDataSourceProxy(this.dataSource)).sql(INSERT),
							rows(6))::execute);
		});
		new TransactionTemplate(new DataSourceTransactionManager(TestDatabase.h2("mem:").dataSource()))
			.executeWithoutResult((status) -> assertThat(network.execute().written()).isEqualTo(6));
	}

	@Test
	void aBatchTaskletMayRunANetworkUntilItHasWrittenItself() throws Exception {
		assumeFalse(this.database.isMariaDb(), "Only a privileged user can see its own locks");
		ResourcelessJobRepository repository = new ResourcelessJobRepository();
		List<Throwable> refusals = new ArrayList<>();
		Step step = new StepBuilder("copy", repository).tasklet((contribution, context) -> {
			into(INSERT, rows(2)).execute();
			new JdbcTemplate(this.dataSource).update("delete from t where n < 0");
			refusals.add(catchThrowable(into(INSERT, rows(4))::execute));
			return RepeatStatus.FINISHED;
		}, new DataSourceTransactionManager(this.dataSource)).build();
		JobParameters none = new JobParameters();
		step.execute(repository.createStepExecution("copy", repository
			.createJobExecution(repository.createJobInstance("job", none), none, new ExecutionContext())));
		assertThat(refusals).singleElement().asString().contains("inside a transaction");
		assertThat(numbers("select n from t order by n")).containsExactly(0, 1);
	}

}
