package dev.sluice.jdbc;

import java.sql.Connection;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;

import dev.sluice.jdbc.TableColumn.Trait;

/**
 * The fastest way to write a synced table that its catalog shows to give the same result
 * as writing the changes one by one.
 */
enum Shortcut {

	/** Each change is a statement of its own, in order. */
	NONE,

	/** Rows do not affect each other, so only the changes of one key keep their order. */
	REORDER,

	/** As {@link #REORDER}, and one PostgreSQL statement may write many rows. */
	BULK,

	/**
	 * As {@link #BULK}, and nothing can observe or refuse a row that fits its columns, so
	 * only each key's last state needs writing.
	 */
	COLLAPSE;

	// This adds to the conditions for bulk inserts. The first result says that rows are
	// independent, and the second that the column types alone decide what is accepted.
	private static final String POSTGRES = """
			with target as materialized (
			    select r.*, array(select relid::oid from pg_catalog.pg_partition_tree(r.oid)) || r.oid as tables
			    from pg_catalog.pg_class r where r.oid = pg_catalog.to_regclass(?))
			select (relkind = 'p' or not relhassubclass)
			    and not exists (select from pg_catalog.pg_index i where i.indrelid = any (tables)
			        and (i.indisunique or i.indisexclusion) group by i.indrelid having count(*) > 1)
			    and not exists (select from pg_catalog.pg_constraint k
			        where k.confrelid = any (tables) and (k.confdeltype not in ('a', 'r') or k.confupdtype = 'd')),
			    relkind = 'r' and pg_catalog.current_setting('server_encoding') = 'UTF8'
			    and (select pg_catalog.bool_and(pg_catalog.has_table_privilege(target.oid, privilege))
			        from unnest(array['select', 'insert', 'update', 'delete']) as privilege)
			    and not exists (select from pg_catalog.pg_constraint k
			        where k.confrelid = target.oid or (k.conrelid = target.oid and k.contype not in ('p', 'u', 'n')))
			    and not exists (select from pg_catalog.pg_index i
			        where i.indrelid = target.oid and (i.indexprs is not null or i.indpred is not null))
			    and not exists (select from pg_catalog.pg_attribute a where a.attrelid = target.oid and a.attgenerated <> '')
			    and not exists (select from pg_catalog.pg_publication_tables p
			        where p.tablename = relname and p.schemaname = ?)
			from target""";

	// MySQL hides triggers from a user who lacks the privilege to create them.
	private static final String MYSQL = """
			select exists (select 1 from (
			        select grantee, privilege_type from information_schema.user_privileges union all
			        select grantee, privilege_type from information_schema.schema_privileges where ? like table_schema) p
			    where privilege_type = 'TRIGGER' and replace(grantee, '''', '') = current_user())
			and exists (select 1 from information_schema.tables
			    where table_schema = ? and table_name = ? and table_type = 'BASE TABLE')
			and not exists (select 1 from information_schema.triggers
			    where event_object_schema = ? and event_object_table = ?)
			and not exists (select 1 from information_schema.referential_constraints
			    where constraint_schema = ? and referenced_table_name = ?)
			and (select count(distinct index_name) from information_schema.statistics
			    where table_schema = ? and table_name = ? and non_unique = 0) = 1""";

	private static final String H2 = """
			select not exists (select 1 from information_schema.triggers
			    where event_object_schema = ?1 and event_object_table = ?2)
			and not exists (select 1 from information_schema.table_constraints
			    where table_schema = ?1 and table_name = ?2 and constraint_type = 'CHECK')
			and not exists (select 1 from information_schema.referential_constraints r
			    join information_schema.table_constraints u
			        on u.constraint_schema = r.unique_constraint_schema and u.constraint_name = r.unique_constraint_name
			    where u.table_schema = ?1 and u.table_name = ?2)
			and (select count(distinct index_name) from information_schema.index_columns
			    where table_schema = ?1 and table_name = ?2 and is_unique) = 1""";

	/** Asks the catalog, as it is at this moment. */
	static Shortcut of(Connection connection, SyncedTable table) throws SQLException {
		// The numbers that new rows get depend on their order.
		if (!table.insertOnly && table.columns.stream()
			.anyMatch((column) -> column.is(Trait.NUMBERED) && !table.key.contains(column))) {
			return NONE;
		}
		if (table.dialect == Dialect.POSTGRESQL) {
			return ofPostgres(connection, table);
		}
		if (table.insertOnly) {
			return NONE;
		}
		String schema = table.name.schema();
		String name = table.name.table();
		List<Boolean> independent = (table.dialect == Dialect.H2) ? ask(connection, H2, schema, name)
				: ask(connection, MYSQL, schema, schema, name, schema, name, schema, name, schema, name);
		return independent.get(0) ? REORDER : NONE;
	}

	private static Shortcut ofPostgres(Connection connection, SyncedTable table) throws SQLException {
		// A cast to an array of a domain would cut texts that are too long.
		if (table.columns.stream()
			.anyMatch((column) -> column.is(Trait.ARRAY) && column.type() == ColumnType.OTHER
					&& column.labels().isEmpty())
				|| !PostgresCatalog.isSupported(connection)
				|| PostgresCatalog.bulkColumns(connection, table.quotedName()).isEmpty()) {
			return NONE;
		}
		if (table.insertOnly) {
			return BULK;
		}
		List<Boolean> answers = ask(connection, POSTGRES, table.quotedName(), table.name.schema());
		if (!answers.get(0)) {
			return NONE;
		}
		return (answers.get(1) && table.version == null) ? COLLAPSE : BULK;
	}

	private static List<Boolean> ask(Connection connection, String sql, String... parameters) throws SQLException {
		try (PreparedStatement query = connection.prepareStatement(sql)) {
			for (int i = 0; i < parameters.length; i++) {
				query.setString(i + 1, parameters[i]);
			}
			try (ResultSet row = query.executeQuery()) {
				boolean found = row.next();
				List<Boolean> answers = new ArrayList<>();
				for (int i = 1; i <= row.getMetaData().getColumnCount(); i++) {
					answers.add(found && row.getBoolean(i));
				}
				return answers;
			}
		}
	}

}
