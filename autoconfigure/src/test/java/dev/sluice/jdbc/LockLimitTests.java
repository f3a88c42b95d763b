package dev.sluice.jdbc;

import java.time.Duration;
import java.util.List;

import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.SingleConnectionDataSource;

import dev.sluice.testing.TestDatabase;
import dev.sluice.testing.Waits;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.junit.jupiter.api.Assumptions.assumeFalse;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

/** One instance's locks do not hold up another. */
class LockLimitTests extends SyncTests {

	/** Longer than a busy machine holds this JVM up. */
	private static final Duration IDLE_TIMEOUT = Duration.ofSeconds(8);

	LockLimitTests(TestDatabase kind) {
		super(kind);
	}

	@BeforeEach
	void createTheTable() {
		assumeFalse(this.database.isH2());
		execute("create table t (id integer primary key, v integer)", "insert into t values (1, 0)");
	}

	@Test
	void theServerEndsTheTransactionOfAFrozenInstance() {
		LocalTransaction frozen = new LocalTransaction(this.dataSource, new LockLimits(IDLE_TIMEOUT));
		frozen.begin();
		new JdbcTemplate(this.dataSource).update("update t set v = 1");
		this.jdbc.update("update t set v = v + 10");
		assertThat(SqlErrors.isOutage(catchThrowable(frozen::commit))).isTrue();
		assertThat(stored()).containsExactly("1 10");
	}

	@Test
	void aTransactionThatIsKeptAliveOutlastsTheTimeoutAndLeavesItsConnectionAsItWas() {
		try (SingleConnectionDataSource pool = new SingleConnectionDataSource(this.database.url(), true)) {
			JdbcTemplate pooled = new JdbcTemplate(pool);
			String setting = choose("show idle_in_transaction_session_timeout", "select @@wait_timeout", "");
			String before = pooled.queryForObject(setting, String.class);
			LocalTransaction slow = new LocalTransaction(pool, new LockLimits(IDLE_TIMEOUT));
			slow.begin();
			pooled.update("update t set v = 1");
			for (int i = 0; i < 18; i++) {
				Waits.work(IDLE_TIMEOUT.dividedBy(16).toMillis());
				slow.keepAlive();
			}
			slow.commit();
			assertThat(stored()).containsExactly("1 1");
			assertThat(pooled.queryForObject(setting, String.class)).isEqualTo(before);
		}
	}

	@Test
	void onMySqlASyncLocksNoKeysButItsOwn() {
		assumeTrue(this.database.isMariaDb());
		WatchedDataSource watched = new WatchedDataSource(this.dataSource);
		// The update before this insert has found no row, in the gap that 7 is in too.
		watched.watcher = (sql) -> {
			if (sql.startsWith("insert")) {
				this.jdbc.setQueryTimeout(10);
				this.jdbc.update("insert into t values (7, 0)");
			}
		};
		sync(JdbcDestination.builder(watched).table("t").version("v"), List.of(tombstone("5"), row("{'id':6,'v':1}")))
			.execute();
		assertThat(stored()).containsExactly("1 0", "6 1", "7 0");
	}

}
