package dev.sluice.guarantee;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;

import org.springframework.jdbc.core.JdbcTemplate;

import dev.sluice.guarantee.Guarantees.Place;
import dev.sluice.guarantee.Guarantees.Written;
import dev.sluice.serde.JsonCodec;
import dev.sluice.serde.JsonMapping;
import dev.sluice.testing.Row;
import dev.sluice.testing.TestCluster;
import dev.sluice.testing.TestDatabase;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.contentOf;

/**
 * Creates and reads what one scenario writes, without Sluice's help.
 */
interface ScenarioOutput {

	/** Gives the committed rows, in the order of their place in each partition. */
	List<Written> rows();

	/** Gives the place after the last row of each partition. */
	Map<Integer, Long> ends();

	record Topic(TestCluster kafka, String name) implements ScenarioOutput {

		public Topic {
			kafka.topic(name, 2, Map.of());
		}

		@Override
		public List<Written> rows() {
			JsonCodec<Row> rows = JsonMapping.standard().codec(Row.class);
			return this.kafka.read(this.name)
				.stream()
				.map((record) -> new Written(rows.read(record.value()).n(),
						new Place(record.partition(), record.offset())))
				.toList();
		}

		@Override
		public Map<Integer, Long> ends() {
			return this.kafka.endOffsets(this.name)
				.entrySet()
				.stream()
				.collect(Collectors.toMap((end) -> end.getKey().partition(), Map.Entry::getValue));
		}

	}

	record Table(JdbcTemplate jdbc, String name) implements ScenarioOutput {

		public Table {
			// Without a key, so that a duplicate would show.
			jdbc.execute("create table " + name + " (id bigint generated always as identity, n integer)");
		}

		/**
		 * Creates a table with a row for each key, and gives the history of its changes,
		 * in which an upsert that is lost or repeated shows. A delete is noted as the
		 * record that follows the row which it deletes.
		 */
		static Table historyOf(TestDatabase database, String name) {
			JdbcTemplate jdbc = database.jdbc();
			Table history = new Table(jdbc, name + "_history");
			jdbc.execute("create table " + name + " (k varchar(10) primary key, n integer not null)");
			if (!database.isH2()) {
				jdbc.execute("""
						create function %1$s() returns trigger language plpgsql as $$ begin
						insert into %1$s (n) values (case when tg_op = 'DELETE' then old.n + %2$d else new.n end);
						return null; end $$""".formatted(history.name, Networks.KEYS));
			}
			jdbc.execute("create trigger " + name + "_noted after "
					+ (database.isH2()
							? "insert, update, delete on " + name + " for each row call \"" + H2History.class.getName()
									+ "\""
							: "insert or update or delete on " + name + " for each row execute function " + history.name
									+ "()"));
			return history;
		}

		@Override
		public List<Written> rows() {
			return this.jdbc.query("select n, id from " + this.name + " order by id",
					(row, index) -> new Written(row.getInt(1), new Place(0, row.getLong(2))));
		}

		@Override
		public Map<Integer, Long> ends() {
			return Map.of(0, this.jdbc.queryForObject("select coalesce(max(id), 0) + 1 from " + this.name, Long.class));
		}

	}

	/** The visible CSV files of a folder, in the order of their names. */
	final class Folder implements ScenarioOutput {

		private final Path folder;

		/** The rows of each file that has been read, by its path and size. */
		private final Map<List<Object>, List<Integer>> known = new HashMap<>();

		Folder(Path folder) {
			this.folder = folder;
		}

		private static List<Integer> read(Path file) {
			String text = contentOf(file.toFile());
			assertThat(text).as("%s is whole", file).endsWith("\n");
			return text.lines().skip(1).map(Integer::valueOf).toList();
		}

		@Override
		public List<Written> rows() {
			List<Written> rows = new ArrayList<>();
			try (Stream<Path> files = Files.list(Files.createDirectories(this.folder))) {
				for (Path file : files.filter((each) -> !each.getFileName().toString().startsWith("."))
					.sorted()
					.toList()) {
					this.known.computeIfAbsent(List.of(file, Files.size(file)), (key) -> read(file))
						.forEach((n) -> rows.add(new Written(n, new Place(0, rows.size()))));
				}
			}
			catch (IOException ex) {
				throw new UncheckedIOException(ex);
			}
			return rows;
		}

		@Override
		public Map<Integer, Long> ends() {
			return Map.of(0, (long) rows().size());
		}

	}

	final class H2History implements org.h2.api.Trigger {

		private String table = "";

		@Override
		public void init(Connection connection, String schema, String trigger, String table, boolean before, int type) {
			this.table = table;
		}

		@Override
		public void fire(Connection connection, Object[] before, Object[] after) throws SQLException {
			try (PreparedStatement insert = connection
				.prepareStatement("insert into " + this.table + "_history (n) values (?)")) {
				insert.setInt(1, (after != null) ? (Integer) after[1] : (Integer) before[1] + Networks.KEYS);
				insert.executeUpdate();
			}
		}

	}

}
