package dev.sluice.jdbc;

import java.sql.SQLException;
import java.util.OptionalLong;
import java.util.Set;
import java.util.stream.Collectors;

/**
 * Finds open inserts by their locks. A transaction locks a sequence before it takes a
 * number, and a table before it writes, and keeps both until its commit can be seen.
 */
final class PostgresOpenInserts implements OpenInserts {

	private static final String PREPARED = "prepared transaction ";

	private static final String SEQUENCE = """
			select c.oid::int8, s.seqrelid::int8, s.seqcache = 1 and s.seqincrement = 1 and not s.seqcycle,
			    case when has_sequence_privilege(s.seqrelid, 'select, usage')
			        then coalesce(pg_sequence_last_value(s.seqrelid), s.seqstart - 1) end
			from pg_catalog.pg_class c
			join pg_catalog.pg_namespace n on n.oid = c.relnamespace
			join pg_catalog.pg_attribute a on a.attrelid = c.oid
			left join pg_catalog.pg_attrdef d on d.adrelid = c.oid and d.adnum = a.attnum
			join pg_catalog.pg_sequence s on s.seqrelid = case
			    when a.attidentity <> '' then pg_get_serial_sequence(c.oid::regclass::text, a.attname)::regclass
			    else replace(substring(pg_get_expr(d.adbin, d.adrelid) from '^nextval\\(''(.*)''::regclass\\)$'), '''''', '''')::regclass end
			where n.nspname = ? and c.relname = ? and a.attname = ?""";

	private static final String LOCKS = """
			select pid, virtualtransaction from pg_catalog.pg_locks
			where locktype = 'relation' and mode = 'RowExclusiveLock' and relation::int8 in (?, ?)
			    and database = (select oid from pg_catalog.pg_database where datname = current_database())""";

	private final Sequence sequence;

	PostgresOpenInserts(BaseColumn key, OwnConnection connection) throws SQLException {
		if (connection.query("select pg_is_in_recovery()", (row, number) -> row.getBoolean(1)).get(0)) {
			throw OpenInserts.refusal("the database is a replica, which does not see the primary's open transactions");
		}
		String column = key.table() + "." + key.name();
		this.sequence = connection
			.query(SEQUENCE,
					(row, number) -> new Sequence(row.getLong(1), row.getLong(2), row.getBoolean(3),
							(row.getObject(4) != null) ? OptionalLong.of(row.getLong(4)) : OptionalLong.empty()),
					key.schema(), key.table(), key.name())
			.stream()
			.findFirst()
			.orElseThrow(() -> OpenInserts.refusal(column + " is not an identity or serial column"));
		if (!this.sequence.rises()) {
			throw OpenInserts.refusal("the sequence of " + column + " is not set to CACHE 1, INCREMENT 1 and NO CYCLE");
		}
	}

	@Override
	public Set<String> list(OwnConnection connection) throws SQLException {
		return Set.copyOf(
				connection.query(
						LOCKS, (row, number) -> ((row.getString(1) != null)
								? "pid " + row.getString(1) + " in transaction " : PREPARED) + row.getString(2),
						this.sequence.table(), this.sequence.id()));
	}

	// A transaction that seems to have ended may have been prepared, and has a new name.
	@Override
	public Set<String> stillOpen(OwnConnection connection, Set<String> earlier) throws SQLException {
		Set<String> open = list(connection);
		boolean mayBePrepared = earlier.stream().anyMatch((name) -> !name.startsWith(PREPARED) && !open.contains(name));
		return open.stream()
			.filter((name) -> earlier.contains(name) || (mayBePrepared && name.startsWith(PREPARED)))
			.collect(Collectors.toSet());
	}

	@Override
	public OptionalLong lastId() {
		return this.sequence.lastValue();
	}

	private record Sequence(long table, long id, boolean rises, OptionalLong lastValue) {
	}

}
