package dev.sluice.jdbc;

import java.sql.Connection;
import java.sql.DatabaseMetaData;
import java.sql.PreparedStatement;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.ArrayList;
import java.util.List;

/**
 * Asks PostgreSQL whether one statement for many rows has the same effect on a table as
 * one statement for each row.
 */
final class PostgresCatalog {

	private static final int OLDEST_VERSION = 12;

	// The table and each of its partitions must be an ordinary table on which only
	// built-in code runs for a row, and no row may depend on an earlier row of the same
	// statement. A short statement timeout could expire for many rows but not for one.
	private static final String COLUMNS = """
			with target as materialized (
			    select r.oid, array(select relid::oid from pg_catalog.pg_partition_tree(r.oid)) || r.oid as tables
			    from pg_catalog.pg_class r where r.oid = pg_catalog.to_regclass(?) and not r.relispartition)
			select a.attname, pg_catalog.format_type(a.atttypid, null), a.attidentity <> 'a' and a.attgenerated = ''
			from target join pg_catalog.pg_attribute a on a.attrelid = target.oid
			where a.attnum > 0 and not a.attisdropped
			    and pg_catalog.current_setting('statement_timeout')::interval not between '1 ms' and '9999 ms'
			    and (select pg_catalog.bool_and(c.relkind in ('r', 'p') and not c.relhasrules and not c.relrowsecurity)
			        from pg_catalog.pg_class c where c.oid = any (tables))
			    and not exists (select from pg_catalog.pg_trigger g where g.tgrelid = any (tables) and not g.tgisinternal)
			    and not exists (select from pg_catalog.pg_constraint k
			        where k.conrelid = any (tables) and k.confrelid = any (tables))
			    and not exists (select from pg_catalog.pg_attribute b join pg_catalog.pg_type t on t.oid = b.atttypid
			        where b.attrelid = target.oid and t.typtype not in ('b', 'e', 'r', 'm'))
			    and not exists (select from pg_catalog.pg_depend d
			        where d.classid in ('pg_catalog.pg_attrdef'::regclass, 'pg_catalog.pg_constraint'::regclass)
			        and d.objid = any (array(select oid from pg_catalog.pg_attrdef where adrelid = any (tables)
			            union all select oid from pg_catalog.pg_constraint where conrelid = any (tables)))
			        and d.refclassid not in ('pg_catalog.pg_class'::regclass, 'pg_catalog.pg_constraint'::regclass)
			        and not exists (select from pg_catalog.pg_type e where e.oid = d.refobjid and e.typtype = 'e'
			            and d.refclassid = 'pg_catalog.pg_type'::regclass))
			order by a.attnum""";

	private PostgresCatalog() {
	}

	/** Tells PostgreSQL from other databases, also from those that use its driver. */
	static boolean isSupported(Connection connection) throws SQLException {
		DatabaseMetaData database = connection.getMetaData();
		if (!database.getDatabaseProductName().equals("PostgreSQL")
				|| database.getDatabaseMajorVersion() < OLDEST_VERSION) {
			return false;
		}
		try (PreparedStatement query = connection.prepareStatement("select version()");
				ResultSet version = query.executeQuery()) {
			return version.next() && version.getString(1).startsWith("PostgreSQL ");
		}
	}

	/** Returns the table's columns in order, or none if it must be written row by row. */
	static List<Column> bulkColumns(Connection connection, String table) throws SQLException {
		List<Column> columns = new ArrayList<>();
		try (PreparedStatement query = connection.prepareStatement(COLUMNS)) {
			query.setString(1, table);
			try (ResultSet column = query.executeQuery()) {
				while (column.next()) {
					columns.add(new Column(column.getString(1), column.getString(2), column.getBoolean(3)));
				}
			}
		}
		return columns;
	}

	/**
	 * A column of a table.
	 *
	 * @param insertable false for a generated column, which {@code COPY} may overwrite
	 */
	record Column(String name, String type, boolean insertable) {

		String quotedName() {
			return Dialect.POSTGRESQL.quote(this.name);
		}

	}

}
