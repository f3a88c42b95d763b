package dev.sluice.jdbc;

import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.UUID;

import javax.sql.DataSource;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.jdbc.datasource.DriverManagerDataSource;

import dev.sluice.flow.ConnectionLostException;
import dev.sluice.flow.SluiceException;
import dev.sluice.flow.Source;
import dev.sluice.flow.spi.Partition;
import dev.sluice.flow.spi.Position;
import dev.sluice.kafka.KafkaSource;
import dev.sluice.testing.Row;
import dev.sluice.testing.TestCluster;
import dev.sluice.testing.TestDatabase;

import static org.assertj.core.api.Assertions.assertThat;

/**
 * What differs on MariaDB and MySQL.
 */
@EnabledIfEnvironmentVariable(named = "SLUICE_TEST_MARIADB_URL", matches = ".+")
class MariaDbTests extends DatabaseTests {

	MariaDbTests() {
		super(TestDatabase.mariaDb());
	}

	@ParameterizedTest
	@ValueSource(booleans = { false, true })
	void groupsThatDifferInCaseHaveTheirOwnOffsets(boolean caseInsensitiveTable) {
		execute("create table t (n integer)");
		if (caseInsensitiveTable) {
			execute("create table sluice_offsets (group_id varchar(255) not null, topic varchar(249) not null,"
					+ " partition_id integer not null, next_offset bigint not null, cluster_id varchar(64) not null,"
					+ " topic_id varchar(64) not null, primary key (group_id, topic, partition_id))");
		}
		TestCluster kafka = TestCluster.shared();
		String topic = kafka.topic(1);
		for (int round = 0; round < 2; round++) {
			kafka.write(topic, range(50).stream().map((n) -> new Row(n).json()).toList());
			for (String group : List.of("Billing", "billing")) {
				Source<Row> source = KafkaSource.builder(Row.class)
					.config(kafka.config())
					.topic(topic)
					.groupId(group + topic)
					.build();
				assertThat(source.linkTo(this.<Row>builder().table("t").insertOnly(true).build()).execute().written())
					.isEqualTo(50);
			}
		}
		assertThat(numbers("select next_offset from sluice_offsets")).containsExactly(100, 100);
	}

	@Test
	void groupsAndSourcesThatDifferInCaseHaveTheirOwnPositions() {
		new PositionsTable(this.dataSource, "sluice_offsets").ensure(InitializeSchema.ALWAYS);
		execute("alter table sluice_positions convert to character set utf8mb4 collate utf8mb4_general_ci");
		for (int round = 0; round < 2; round++) {
			for (String names : List.of("Billing/a", "billing/a", "billing/A", "billing /a")) {
				String group = names.substring(0, names.indexOf('/'));
				Partition partition = new Partition(names.substring(names.indexOf('/') + 1), 0);
				Map<Partition, Position> own = Map.of(partition, new Position("test", 1, Map.of("of", names)));
				PositionsTable table = new PositionsTable(this.dataSource, "sluice_offsets");
				assertThat(table.claim(group, Set.of(partition))).isEqualTo((round == 0) ? Map.of() : own);
				table.store(group, own);
			}
		}
	}

	@ParameterizedTest
	@ValueSource(booleans = { false, true })
	void eachRefusalOfAValueIsOneBadRecord(boolean synced) {
		execute("create table t (n integer primary key, e enum('a'), s varchar(20) character set latin1, check (n <> 1))",
				"create trigger guard before insert on t for each row if new.n = 4 then"
						+ " signal sqlstate '45000' set message_text = '" + SECRET + "'; end if");
		List<Map<String, Object>> rows = range(6).stream()
			.map((n) -> Map.<String, Object>of("n", n, "e", (n == 2) ? SECRET : "a", "s",
					SECRET + ((n == 3) ? "😀" : "")))
			.toList();
		keepingBadRecords(
				into(synced ? builder().table("t") : builder().sql("insert into t values (:n, :e, :s)"), rows))
			.execute();
		assertThat(badRows()).containsExactly(1, 2, 3, 4);
		assertThat(numbers("select n from t order by n")).containsExactly(0, 5);
	}

	@Test
	void aLockTimeoutIsAnOutage() throws SQLException {
		execute("create table t (n integer primary key, t text)", "insert into t values (0, '')");
		DataSource impatient = new DriverManagerDataSource(
				this.database.url() + "&sessionVariables=innodb_lock_wait_timeout=1");
		try (Connection other = this.dataSource.getConnection(); Statement lock = other.createStatement()) {
			other.setAutoCommit(false);
			lock.execute("update t set t = 'locked'");
			assertThat(failure(ConnectionLostException.class,
					keepingBadRecords(into(JdbcDestination.builder(impatient).table("t"), rows(1)))::execute))
				.hasMessageFindingMatch("a lock timeout|a conflict with another transaction");
		}
	}

	@Test
	void aUuidIsStoredAsItsTextOrAsSixteenBytesInABinaryColumn() {
		execute("create table t (n integer, b binary(16), s varchar(200))");
		UUID id = UUID.randomUUID();
		for (String sql : List.of("insert into t values (coalesce(:n, ','), :id, :id)",
				"insert into t (`s`, n, b) values (:id, :n, :id)", "insert into t set b = :id, s = :id, n = :n",
				"insert into t (n, b, s) select :n, :id, :id from dual",
				"insert into t (n, b, s) values (:n, unhex(replace(:id, '-', '')), :id)",
				"update t set n = n + :n where b = :id and s = :id")) {
			into(sql, List.of(Map.of("n", 1, "id", id))).execute();
		}
		assertThat(this.jdbc.queryForList("select concat(n, lower(hex(b)), s) from t", String.class)).hasSize(5)
			.containsOnly("2" + id.toString().replace("-", "") + id);
	}

	@Test
	void aTableWithoutTransactionsIsRefused() {
		execute("create table t (n integer primary key) engine = MyISAM");
		assertThat(failure(SluiceException.class, into(builder().table("t"), rows(1))::execute))
			.hasMessageContaining("engine = InnoDB");
	}

}
