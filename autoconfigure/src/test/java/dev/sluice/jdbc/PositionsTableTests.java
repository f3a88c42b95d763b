package dev.sluice.jdbc;

import java.sql.Connection;
import java.sql.SQLException;
import java.util.List;

import javax.sql.DataSource;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.MethodSource;
import org.springframework.core.io.ClassPathResource;
import org.springframework.jdbc.datasource.DataSourceUtils;
import org.springframework.jdbc.datasource.DriverManagerDataSource;
import org.springframework.jdbc.datasource.init.ResourceDatabasePopulator;

import dev.sluice.flow.ConnectionLostException;
import dev.sluice.flow.Delivery;
import dev.sluice.flow.Network;
import dev.sluice.flow.Run;
import dev.sluice.flow.SluiceException;
import dev.sluice.flow.Source;
import dev.sluice.testing.NumberSource;
import dev.sluice.testing.Row;
import dev.sluice.testing.TestDatabase;

import static dev.sluice.testing.Waits.eventually;
import static org.assertj.core.api.Assertions.assertThat;

/**
 * Sources that are not Kafka, whose positions are in the positions table.
 */
@ParameterizedClass
@MethodSource("dev.sluice.testing.TestDatabase#eachWithMariaDb")
class PositionsTableTests extends DatabaseTests {

	private final NumberSource source = new NumberSource("numbers", "import", 1, 5);

	PositionsTableTests(TestDatabase kind) {
		super(kind.another());
		execute("create table t (n integer check (n <> 100))");
	}

	private Network network(Source<Row> from, JdbcDestination.Builder<Row> builder) {
		return from.linkTo(builder.sql("insert into t (n) values (:n)").build()).named(this.database.name());
	}

	private Network network(Source<Row> from) {
		return network(from, builder());
	}

	private List<Integer> stored() {
		return numbers("select n from t order by n");
	}

	@Test
	void aMissingTableIsExplainedByItsDdlAndTheOffsetsTableIsNotNeeded() {
		Network network = network(this.source, this.<Row>builder().initializeSchema(InitializeSchema.NEVER));
		String message = failure(StoredOffsetsException.class, network::execute).getMessage();
		assertThat(message).startsWith("Table sluice_positions is missing");
		execute(message.substring(message.indexOf("create table")));
		assertThat(network.execute().delivery()).isEqualTo(Delivery.EXACTLY_ONCE);
		this.source.growTo(8);
		network.execute();
		assertThat(stored()).isEqualTo(range(8));
	}

	@Test
	void theTableIsNamedAfterTheOffsetsTable() {
		String schema = this.database.isH2() ? "public" : this.database.name();
		network(this.source, this.<Row>builder().offsetsTable("places")).execute();
		network(this.source, this.<Row>builder().offsetsTable(schema + ".sluice_offsets")).execute();
		assertThat(numbers("select count(*) from places_positions, sluice_positions")).containsExactly(1);
	}

	@Test
	void aTableOfTheFirstFormatIsResumedAndALaterOrDamagedRowIsRefused() {
		new ResourceDatabasePopulator(new ClassPathResource("version-1/positions-table.sql", getClass()))
			.execute(this.dataSource);
		Network network = network(new NumberSource("numbers", "import", 2, 5));
		network.execute();
		assertThat(stored()).containsExactly(0, 1, 2, 3, 3, 4, 4);
		execute("update sluice_positions set format_version = 2");
		assertThat(failure(StoredOffsetsException.class, network::execute)).hasMessageContaining("later release");
		execute("update sluice_positions set format_version = 1, next_position = '" + SECRET + "'");
		assertThat(failure(StoredOffsetsException.class, network::execute))
			.hasMessageContaining("not written by Sluice");
	}

	@Test
	void aNewerRunFencesAStreamEvenBeforeItHasMovedThePosition() {
		try (Run older = network(this.source).start()) {
			eventually().until(() -> stored().size() == 5);
			assertThat(network(this.source).execute().written()).isZero();
			this.source.growTo(8);
			assertThat(failure(StoredOffsetsException.class, older::await))
				.hasMessageContaining("A newer run of group import");
		}
		assertThat(stored()).isEqualTo(range(5));
	}

	@Test
	void partitionsCanBeRestoredInMidTransactionWithBadRowsAndAPoolThatDoesNotCommit() {
		DataSource pool = new DriverManagerDataSource(this.database.url()) {

			@Override
			public Connection getConnection() throws SQLException {
				Connection connection = super.getConnection();
				connection.setAutoCommit(false);
				return connection;
			}

		};
		Network network = keepingBadRecords(network(new NumberSource("it's; --", "import", 3, 2000),
				JdbcDestination.<Row>builder(pool).initializeSchema(InitializeSchema.ALWAYS)));
		assertThat(network.execute().deadLettered()).isEqualTo(3);
		assertThat(network.execute().read()).isZero();
		assertThat(stored()).hasSize(3 * 1999);
	}

	@Test
	void aConnectionThatIsCutDuringTheClaimIsAnOutageThatSpringDoesNotLog() {
		WatchedDataSource watched = new WatchedDataSource(this.dataSource);
		watched.watcher = (sql) -> {
			if (sql.contains("set owner_id")) {
				DataSourceUtils.getConnection(watched).close();
				throw new SQLException(SECRET, "08006");
			}
		};
		failure(ConnectionLostException.class, network(this.source,
				JdbcDestination.<Row>builder(watched).initializeSchema(InitializeSchema.ALWAYS))::execute);
	}

	@Test
	void aPositionThatDoesNotFitItsColumnRollsBackTheRows() {
		network(this.source).execute();
		execute("delete from sluice_positions", "alter table sluice_positions "
				+ (this.database.isMariaDb() ? "modify next_position" : "alter column next_position set data type")
				+ " varchar(10)");
		assertThat(failure(SluiceException.class, network(this.source)::execute))
			.hasMessageContaining("in column next_position");
		assertThat(stored()).isEqualTo(range(5));
	}

}
