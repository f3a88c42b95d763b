package dev.sluice.testing;

import java.sql.SQLException;
import java.util.stream.Stream;

import javax.sql.DataSource;

import org.h2.tools.Server;
import org.springframework.jdbc.UncategorizedSQLException;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.datasource.DriverManagerDataSource;

/**
 * An empty database: a schema in the PostgreSQL that {@code SLUICE_TEST_POSTGRES_URL}
 * names, a database in the MariaDB or MySQL that {@code SLUICE_TEST_MARIADB_URL} names,
 * or H2.
 *
 * @param url its JDBC URL
 * @param name tells its connections from others
 */
public record TestDatabase(String url, String name) {

	private static final String POSTGRES = System.getenv("SLUICE_TEST_POSTGRES_URL");

	private static final String MARIADB = System.getenv("SLUICE_TEST_MARIADB_URL");

	/** H2 in memory, and PostgreSQL too if there is one. */
	public static Stream<TestDatabase> each() {
		return (POSTGRES != null) ? Stream.of(h2("mem:"), postgres()) : Stream.of(h2("mem:"));
	}

	/** As {@link #each}, and MariaDB too if there is one. */
	public static Stream<TestDatabase> eachWithMariaDb() {
		return (MARIADB != null) ? Stream.concat(each(), Stream.of(mariaDb())) : each();
	}

	/** A database that other JVMs can reach. */
	public static TestDatabase served() throws SQLException {
		if (POSTGRES != null) {
			return postgres();
		}
		int port = ChildJvm.freePort();
		Server.createTcpServer("-tcpPort", String.valueOf(port), "-tcpDaemon", "-ifNotExists").start();
		return h2("tcp://127.0.0.1:" + port + "/mem:");
	}

	public static TestDatabase h2(String place) {
		String name = newName();
		return new TestDatabase("jdbc:h2:" + place + name + ";DB_CLOSE_DELAY=-1", name);
	}

	public static TestDatabase postgres() {
		String name = newName();
		new JdbcTemplate(new DriverManagerDataSource(POSTGRES)).execute("create schema " + name);
		return inSchema(POSTGRES, name);
	}

	/** This schema on the standby that {@code SLUICE_TEST_POSTGRES_REPLICA_URL} names. */
	public TestDatabase replica() {
		return inSchema(System.getenv("SLUICE_TEST_POSTGRES_REPLICA_URL"), this.name);
	}

	private static TestDatabase inSchema(String url, String name) {
		return new TestDatabase(
				url + (url.contains("?") ? "&" : "?") + "currentSchema=" + name + "&ApplicationName=" + name, name);
	}

	public static TestDatabase mariaDb() {
		String name = newName();
		new JdbcTemplate(new DriverManagerDataSource(MARIADB)).execute("create database " + name);
		return new TestDatabase(MARIADB.replaceFirst("(//[^/]+/)[^?]*", "$1" + name), name);
	}

	private static String newName() {
		return TestCluster.uniqueName().replace('-', '_');
	}

	/** Another empty database of this kind. */
	public TestDatabase another() {
		return isH2() ? h2("mem:") : (isPostgres() ? postgres() : mariaDb());
	}

	public boolean isH2() {
		return this.url.startsWith("jdbc:h2");
	}

	public boolean isPostgres() {
		return this.url.startsWith("jdbc:postgresql");
	}

	/** Whether this is MariaDB or MySQL. */
	public boolean isMariaDb() {
		return !isH2() && !isPostgres();
	}

	public DataSource dataSource() {
		return new DriverManagerDataSource(this.url);
	}

	public JdbcTemplate jdbc() {
		return new JdbcTemplate(dataSource());
	}

	/** Ends every connection to this database from the server's side. */
	public void cutConnections() {
		if (isMariaDb()) {
			jdbc()
				.queryForList("select id from information_schema.processlist where db = ? and id <> connection_id()",
						Long.class, this.name)
				.forEach(this::kill);
			return;
		}
		jdbc().execute(isH2()
				? "select abort_session(session_id) from information_schema.sessions where session_id <> session_id()"
				: "select pg_terminate_backend(pid) from pg_stat_activity where pid <> pg_backend_pid() and application_name = '"
						+ this.name + "'");
	}

	private void kill(Long connection) {
		try {
			jdbc().execute("kill " + connection);
		}
		catch (UncategorizedSQLException ex) {
			// Error 1094 says that the connection has ended by itself.
			if (ex.getSQLException().getErrorCode() != 1094) {
				throw ex;
			}
		}
	}

	@Override
	public String toString() {
		return this.url.split(":", -1)[1];
	}

}
