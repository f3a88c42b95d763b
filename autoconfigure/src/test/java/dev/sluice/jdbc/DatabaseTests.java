package dev.sluice.jdbc;

import java.io.PrintWriter;
import java.io.StringWriter;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.IntStream;
import java.util.stream.Stream;

import javax.sql.DataSource;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.LoggerContext;
import ch.qos.logback.classic.turbo.TurboFilter;
import ch.qos.logback.core.spi.FilterReply;
import org.assertj.core.api.ThrowableAssert.ThrowingCallable;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.parallel.Execution;
import org.junit.jupiter.api.parallel.ExecutionMode;
import org.slf4j.LoggerFactory;
import org.slf4j.Marker;
import org.springframework.jdbc.core.JdbcTemplate;

import dev.sluice.flow.DeadLetter;
import dev.sluice.flow.ErrorPolicy;
import dev.sluice.flow.MemoryDestination;
import dev.sluice.flow.MemorySource;
import dev.sluice.flow.Network;
import dev.sluice.testing.TestDatabase;
import dev.sluice.testing.Threads;

import static dev.sluice.testing.Waits.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

/**
 * Gives each test an empty database. After each test it checks that {@link #SECRET} has
 * reached no log line of Sluice at any level and no warning of Spring, and that the runs'
 * threads have ended.
 */
@Execution(ExecutionMode.CONCURRENT)
abstract class DatabaseTests {

	/** Stands in the values and passwords of the tests. */
	static final String SECRET = "hunter2";

	final TestDatabase database;

	final DataSource dataSource;

	final JdbcTemplate jdbc;

	/** What the runs under {@link #keepingBadRecords} have set aside. */
	final MemoryDestination<DeadLetter> letters = new MemoryDestination<>();

	private final LeakFilter leaks = new LeakFilter();

	DatabaseTests(TestDatabase database) {
		this.database = database;
		this.dataSource = database.dataSource();
		this.jdbc = database.jdbc();
	}

	@BeforeEach
	void watchTheLog() {
		((LoggerContext) LoggerFactory.getILoggerFactory()).addTurboFilter(this.leaks);
	}

	@AfterEach
	void nothingLeakedAndNoThreadIsLeft() {
		((LoggerContext) LoggerFactory.getILoggerFactory()).getTurboFilterList().remove(this.leaks);
		assertThat(this.leaks.lines).isEmpty();
		assertThat(this.letters.rows()).noneMatch((letter) -> letter.reason().contains(SECRET));
		eventually().until(() -> Threads.names().noneMatch((name) -> name.contains(this.database.name())));
	}

	void execute(String... statements) {
		Stream.of(statements).forEach(this.jdbc::execute);
	}

	/** Creates a PostgreSQL trigger function. */
	void function(String name, String body) {
		execute("create function " + name + "() returns trigger language plpgsql as $$ begin " + body
				+ " return new; end $$");
	}

	<T> JdbcDestination.Builder<T> builder() {
		return JdbcDestination.<T>builder(this.dataSource).initializeSchema(InitializeSchema.ALWAYS);
	}

	Network into(String sql, List<?> rows) {
		return into(builder().sql(sql), rows);
	}

	Network into(JdbcDestination.Builder<Object> destination, List<?> rows) {
		return MemorySource.<Object>of(rows).linkTo(destination.build()).named(this.database.name());
	}

	Network keepingBadRecords(Network network) {
		return network.onError(ErrorPolicy.deadLetter(this.letters));
	}

	/** Returns the positions of the bad rows in the input, counted from 0. */
	List<Integer> badRows() {
		return this.letters.rows().stream().map((letter) -> (int) letter.origin().offset() - 1).sorted().toList();
	}

	List<Integer> numbers(String query) {
		return this.jdbc.queryForList(query, Integer.class);
	}

	/** Returns rows with a number {@code n} and a secret text {@code t}. */
	static List<Map<String, Object>> rows(int count) {
		return IntStream.range(0, count).mapToObj((n) -> Map.<String, Object>of("n", n, "t", SECRET + n)).toList();
	}

	static List<Integer> range(int count, Integer... without) {
		return IntStream.range(0, count).boxed().filter((n) -> !List.of(without).contains(n)).toList();
	}

	/**
	 * Expects a failure that holds no secret in any cause, suppressed or next exception.
	 */
	static <X extends Throwable> X failure(Class<X> type, ThrowingCallable call) {
		Throwable thrown = catchThrowable(call);
		assertThat(thrown).isInstanceOf(type);
		assertThat(textOf(thrown)).doesNotContain(SECRET);
		return type.cast(thrown);
	}

	private static String textOf(Object logged) {
		if (!(logged instanceof Throwable thrown)) {
			return String.valueOf(logged);
		}
		StringWriter text = new StringWriter();
		SqlErrors.related(thrown).forEach((related) -> related.printStackTrace(new PrintWriter(text)));
		return text.toString();
	}

	/** Sees every call of a logger, whether or not its level is enabled. */
	private static final class LeakFilter extends TurboFilter {

		final List<String> lines = new CopyOnWriteArrayList<>();

		@Override
		public FilterReply decide(Marker marker, Logger logger, Level level, String format, Object[] arguments,
				Throwable thrown) {
			if (logger.getName().startsWith("dev.sluice")
					|| (logger.getName().startsWith("org.springframework") && level.isGreaterOrEqual(Level.WARN))) {
				Stream.concat(Stream.of(format, thrown), Stream.ofNullable(arguments).flatMap(Stream::of))
					.map(DatabaseTests::textOf)
					.filter((text) -> text.contains(SECRET))
					.forEach(this.lines::add);
			}
			return FilterReply.NEUTRAL;
		}

	}

}
