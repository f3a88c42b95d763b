package dev.sluice.jdbc;

import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.nio.file.Path;
import java.util.List;

import javax.sql.DataSource;

import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DriverManagerDataSource;

import dev.sluice.flow.ConnectionLostException;
import dev.sluice.flow.Network;
import dev.sluice.flow.SluiceException;
import dev.sluice.testing.TestDatabase;

import static org.assertj.core.api.Assertions.assertThat;

/**
 * A connection that cannot be made is explained, without the URL's password.
 */
class ConnectionErrorTests extends DatabaseTests {

	ConnectionErrorTests() {
		super(TestDatabase.h2("mem:"));
	}

	private void assertExplained(String url, String cause, boolean outage) {
		DataSource wrong = new DriverManagerDataSource(url);
		Network network = keepingBadRecords(
				into(JdbcDestination.builder(wrong).sql("insert into t values (:n)"), rows(3)));
		for (ThrowingCallable call : List.<ThrowingCallable>of(network::execute,
				() -> JdbcDestination.createOffsetsTable(wrong, "offsets"))) {
			assertThat(failure(SluiceException.class, call)).hasMessageContaining(cause)
				.isExactlyInstanceOf(outage ? ConnectionLostException.class : SluiceException.class);
		}
		assertThat(badRows()).isEmpty();
	}

	@ParameterizedTest
	@CsvSource(delimiter = '|', textBlock = """
			jdbc:postgres://127.0.0.1/shop?password=hunter2 | no driver accepts the JDBC URL
			postgresql://app:hunter2@127.0.0.1/shop         | no driver accepts the JDBC URL
			jdbc:h2:mem:typo;PASSWORD=hunter2;MODE          | no driver accepts the JDBC URL
			jdbc:h2:mem:typo;PASSWORD=hunter2;MOOD=good     | a setting that the driver does not know
			jdbc:h2:mem:hunter2;IFEXISTS=true               | does not exist
			""")
	void aMistypedUrlFailsTheRun(String url, String cause) {
		assertExplained(url, cause, false);
	}

	@Test
	void aWrongPasswordFailsTheRun() {
		execute("create user app password 'right'");
		assertExplained(this.database.url() + ";USER=app;PASSWORD=" + SECRET, "refused the login", false);
	}

	@Test
	void aPortThatNobodyListensOnIsAnOutage() throws Exception {
		// A socket that is bound but does not listen keeps the port for this test.
		try (Socket reserved = new Socket()) {
			reserved.bind(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0));
			assertExplained("jdbc:postgresql://127.0.0.1:" + reserved.getLocalPort() + "/shop?password=" + SECRET,
					"nothing answers at the host and port", true);
		}
	}

	@Test
	void aReadOnlyDatabaseIsAnOutage(@TempDir Path folder) {
		String url = "jdbc:h2:" + folder.resolve("shop");
		new JdbcTemplate(new DriverManagerDataSource(url)).execute("create table t (n integer)");
		assertExplained(url + ";ACCESS_MODE_DATA=r", "read-only", true);
	}

}
