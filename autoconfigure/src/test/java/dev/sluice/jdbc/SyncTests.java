package dev.sluice.jdbc;

import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.StringJoiner;

import org.junit.jupiter.params.ParameterizedClass;
import org.junit.jupiter.params.provider.MethodSource;

import dev.sluice.flow.DeadLetter;
import dev.sluice.flow.MemorySource;
import dev.sluice.flow.Message;
import dev.sluice.flow.Network;
import dev.sluice.testing.TestDatabase;

/**
 * Sends records to a synced table {@code t}, in every kind of database.
 */
@ParameterizedClass
@MethodSource("dev.sluice.testing.TestDatabase#eachWithMariaDb")
abstract class SyncTests extends DatabaseTests {

	SyncTests(TestDatabase kind) {
		super(kind.another());
	}

	JdbcDestination.Builder<Object> table() {
		return builder().table("t");
	}

	Network sync(JdbcDestination.Builder<Object> table, List<Message<Object>> records) {
		return MemorySource.ofMessages(records).linkTo(table.build()).named(this.database.name());
	}

	/** Makes a record of JSON that is written with single quotes. */
	static Message<Object> row(String json) {
		return Message.of(Objects.requireNonNull(ColumnValues.parse(json.replace('\'', '"'))));
	}

	static Message<Object> tombstone(String key) {
		return Message.tombstone(key.replace('\'', '"'));
	}

	/** Returns each row of a query as its values with spaces between them. */
	List<String> query(String sql) {
		return this.jdbc.query(sql, (row, number) -> {
			StringJoiner values = new StringJoiner(" ");
			for (int column = 1; column <= row.getMetaData().getColumnCount(); column++) {
				values.add(row.getString(column));
			}
			return values.toString();
		});
	}

	List<String> stored() {
		return query("select * from t order by 1, 2");
	}

	List<String> reasons() {
		return this.letters.rows()
			.stream()
			.sorted(Comparator.comparingLong((letter) -> letter.origin().offset()))
			.map(DeadLetter::reason)
			.toList();
	}

	<V> V choose(V postgres, V mariaDb, V h2) {
		return this.database.isPostgres() ? postgres : (this.database.isMariaDb() ? mariaDb : h2);
	}

}
