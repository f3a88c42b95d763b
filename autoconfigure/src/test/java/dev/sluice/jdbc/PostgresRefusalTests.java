package dev.sluice.jdbc;

import java.math.BigDecimal;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;

import javax.sql.DataSource;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.jdbc.datasource.DataSourceUtils;
import org.springframework.jdbc.datasource.DelegatingDataSource;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import org.springframework.jdbc.datasource.SingleConnectionDataSource;
import org.springframework.jdbc.support.JdbcUtils;

import dev.sluice.flow.BadRecordException;
import dev.sluice.flow.ConnectionLostException;
import dev.sluice.flow.ErrorPolicy;
import dev.sluice.flow.MemorySource;
import dev.sluice.flow.Network;
import dev.sluice.flow.OutageException;
import dev.sluice.flow.Run;
import dev.sluice.flow.RunCancelledException;
import dev.sluice.flow.SluiceException;
import dev.sluice.kafka.KafkaSource;
import dev.sluice.testing.Row;
import dev.sluice.testing.TestCluster;
import dev.sluice.testing.TestDatabase;

import static dev.sluice.testing.Waits.eventually;
import static org.assertj.core.api.Assertions.assertThat;

/**
 * Errors whose SQL state does not say whether a row is at fault.
 */
@EnabledIfEnvironmentVariable(named = "SLUICE_TEST_POSTGRES_URL", matches = ".+")
class PostgresRefusalTests extends DatabaseTests {

	private static final String INSERT = "insert into t (n, t) values (:n, :t)";

	PostgresRefusalTests() {
		super(TestDatabase.postgres());
		execute("create table t (n integer primary key, t text, place serial)");
	}

	private void onInsert(String body) {
		function("on_insert", body);
		execute("create trigger on_insert before insert on t for each row execute function on_insert()");
	}

	private JdbcDestination.Builder<Object> withSetting(String setting) {
		return JdbcDestination.builder(new DriverManagerDataSource(this.database.url() + "&options=-c%20" + setting))
			.sql(INSERT);
	}

	private List<Integer> stored() {
		return numbers("select n from t order by place");
	}

	@ParameterizedTest
	@ValueSource(strings = { "42501", "42P01", "28000", "0A000", "XX000", "55000", "ZZ999", "40001", "53200" })
	void aRowThatAloneRaisesAnyStateIsOneBadRecord(String state) {
		onInsert("if new.n in (0, 7, 11) then raise 'no % \"%\"', new.t, new.t using errcode = '" + state
				+ "'; end if;");
		Network network = into(INSERT, rows(12)).outageTimeout(Duration.ofMillis(1));
		assertThat(failure(BadRecordException.class, network::execute)).hasMessageContainingAll("row 1 ", state);
		keepingBadRecords(network).execute();
		assertThat(badRows()).containsExactly(0, 7, 11);
		assertThat(stored()).isEqualTo(range(12, 0, 7, 11));
	}

	@ParameterizedTest
	@ValueSource(strings = { "42501", "XX000", "40001" })
	void aStateThatEveryRowRaisesIsBlamedOnNone(String state) {
		onInsert("raise 'no %', new.t using errcode = '" + state + "';");
		assertThat(failure(SluiceException.class, keepingBadRecords(into(INSERT, rows(12)))::execute))
			.hasMessageContaining(state);
		assertThat(badRows()).isEmpty();
	}

	@Test
	void aStreamWhoseOnlyRecordIsRefusedWaitsForEvidence() {
		onInsert("if new.n = 0 then raise insufficient_privilege; end if;");
		TestCluster kafka = TestCluster.shared();
		String topic = kafka.topic(1);
		String group = TestCluster.uniqueName();
		kafka.write(topic, Row.json(0, 1));
		Network network = KafkaSource.builder(Row.class)
			.config(kafka.config())
			.topic(topic)
			.groupId(group)
			.build()
			.linkTo(this.<Row>builder().sql("insert into t (n) values (:n)").build());
		try (Run run = network.onError(ErrorPolicy.deadLetter()).start()) {
			eventually().pollInterval(Duration.ofMillis(10)).until(() -> run.status().failure() != null);
			assertThat(kafka.lag(group, topic)).isEqualTo(1);
			kafka.write(topic, Row.json(1, 2));
			eventually().until(() -> run.status().state().hasEnded() || kafka.lag(group, topic) == 0);
		}
		assertThat(stored()).containsExactly(1);
		assertThat(kafka.values(topic + "-dlt")).isEqualTo(Row.json(0, 1));
	}

	@Test
	void rowLevelSecurityRefusesOneRowButALostGrantNone() {
		String role = this.database.name();
		execute("create role " + role, "grant usage on schema " + role + " to " + role, "grant insert on t to " + role,
				"grant usage on t_place_seq to " + role, "alter table t enable row level security",
				"create policy own on t with check (n % 100 <> 99)");
		try {
			keepingBadRecords(into(withSetting("role=" + role), rows(300))).execute();
			assertThat(badRows()).containsExactly(99, 199, 299);
			assertThat(stored()).isEqualTo(range(300, 99, 199, 299));

			execute("truncate t");
			Network revoked = MemorySource.of(rows(4)).<Object>map((row) -> {
				if (row.get("n").equals(2)) {
					execute("revoke insert on t from " + role);
				}
				return row;
			}).linkTo(withSetting("role=" + role).batchSize(2).build());
			assertThat(failure(SluiceException.class, keepingBadRecords(revoked)::execute))
				.hasMessageContaining("permission denied for table t");
			assertThat(badRows()).hasSize(3);
		}
		finally {
			execute("drop owned by " + role, "drop role " + role);
		}
	}

	@Test
	void aTextWhereTheOtherRowsHaveNumbersIsOneBadRecord() {
		List<Map<String, Object>> rows = new ArrayList<>(rows(300));
		rows.set(150, Map.of("n", SECRET));
		keepingBadRecords(into(INSERT, rows)).execute();
		assertThat(this.letters.rows()).singleElement()
			.satisfies((letter) -> assertThat(letter.reason()).contains("is of type integer"));
		assertThat(stored()).isEqualTo(range(300, 150));
	}

	@Test
	void aRowThatAlwaysKillsItsConnectionIsOneBadRecord() {
		onInsert("if new.n = 2 then perform pg_terminate_backend(pg_backend_pid()); end if;");
		keepingBadRecords(into(INSERT, rows(5)).outageTimeout(Duration.ofMillis(1))).execute();
		assertThat(badRows()).containsExactly(2);
		assertThat(stored()).isEqualTo(range(5, 2));
	}

	@Test
	void aRowThatAlwaysTimesOutIsOneBadRecord() {
		onInsert("if new.n = 1 then perform pg_sleep(60); end if;");
		keepingBadRecords(into(withSetting("statement_timeout=1500"), rows(2)).outageTimeout(Duration.ofMillis(1)))
			.execute();
		assertThat(badRows()).containsExactly(1);
		assertThat(stored()).containsExactly(0);
	}

	@Test
	void aRowThatRecoversWithinTheOutageTimeoutIsNotBlamed() {
		execute("create sequence tries");
		onInsert("if new.n = 1 and nextval('tries') < 6 then raise lock_not_available; end if;");
		Network network = keepingBadRecords(into(INSERT, rows(2)).outageTimeout(Duration.ofMinutes(2)));
		failure(ConnectionLostException.class, network::execute);
		network.execute();
		assertThat(badRows()).isEmpty();
		assertThat(stored()).containsExactly(0, 1);
	}

	@ParameterizedTest
	@ValueSource(ints = { 1, 300 })
	void aReadOnlyDatabaseIsAnOutage(int count) {
		Network network = keepingBadRecords(into(withSetting("default_transaction_read_only=on"), rows(count)));
		assertThat(failure(ConnectionLostException.class, network::execute)).hasMessageContainingAll("read-only",
				"25006");
		assertThat(badRows()).isEmpty();
	}

	@Test
	void anExhaustedSerialIsAnOutage() {
		execute("select setval('t_place_seq', 2147483647)");
		Network network = keepingBadRecords(into(INSERT, rows(50)).outageTimeout(Duration.ofMillis(1)));
		assertThat(failure(OutageException.class, network::execute)).hasMessageContainingAll("maxBadInARow",
				"an exhausted sequence");
		assertThat(badRows()).isEmpty();
	}

	@Test
	void aConnectionOnWhichTheDriverCrashedIsAbortedAndTheRowIsOneBadRecord() {
		List<Connection> crashed = new CopyOnWriteArrayList<>();
		// Like a pool, this keeps the physical connections open.
		List<Connection> opened = new CopyOnWriteArrayList<>();
		DataSource pool = new DelegatingDataSource(this.dataSource) {
			@Override
			public Connection getConnection() throws SQLException {
				assertThat(opened).hasSizeLessThan(20);
				Connection physical = super.getConnection();
				opened.add(physical);
				return new SingleConnectionDataSource(physical, true).getConnection();
			}
		};
		keepingBadRecords(into(JdbcDestination.builder(pool).writer((rows) -> {
			Connection connection = DataSourceUtils.getConnection(pool);
			for (Object row : rows) {
				try (PreparedStatement insert = connection.prepareStatement("insert into t (n) values (?)")) {
					insert.setObject(1, row);
					insert.addBatch();
					insert.executeBatch();
				}
				catch (RuntimeException ex) {
					crashed.add(opened.get(opened.size() - 1));
					throw ex;
				}
			}
		}), List.of(0, new BigDecimal("1e-20000"), 2))).execute();
		assertThat(badRows()).containsExactly(1);
		assertThat(stored()).containsExactly(0, 2);
		assertThat(crashed).isNotEmpty().allSatisfy((connection) -> assertThat(connection.isClosed()).isTrue());
		opened.forEach(JdbcUtils::closeConnection);
	}

	@Test
	void aStoppedRunCancelsAStatementThatWaitsForALock() throws SQLException {
		String waiting = "select pid from pg_stat_activity where wait_event_type = 'Lock' and application_name = '"
				+ this.database.name() + "'";
		try (Connection other = this.dataSource.getConnection(); Statement lock = other.createStatement()) {
			other.setAutoCommit(false);
			lock.execute("lock table t");
			Run run = into(INSERT, rows(3)).shutdownTimeout(Duration.ofMillis(50)).submit();
			eventually().until(() -> !numbers(waiting).isEmpty());
			run.stop();
			failure(RunCancelledException.class, run::await);
			eventually().until(() -> numbers(waiting).isEmpty());
		}
		assertThat(stored()).isEmpty();
	}

}
