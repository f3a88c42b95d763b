package dev.sluice.jdbc;

import java.sql.Connection;
import java.sql.ResultSet;
import java.sql.SQLException;
import java.util.EnumSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Stream;

import org.jspecify.annotations.Nullable;
import org.springframework.jdbc.core.JdbcTemplate;
import org.springframework.jdbc.core.RowCallbackHandler;
import org.springframework.jdbc.datasource.SingleConnectionDataSource;

import dev.sluice.flow.SluiceException;
import dev.sluice.jdbc.TableColumn.Trait;

/**
 * Reads a table's columns and unique indexes from the database's catalog.
 */
final class TableCatalog {

	private static final String POSTGRES_TABLE = """
			select n.nspname, c.relname, true from pg_catalog.pg_class c
			join pg_catalog.pg_namespace n on n.oid = c.relnamespace
			where c.oid = pg_catalog.to_regclass(pg_catalog.concat_ws('.',
			    pg_catalog.quote_ident(?), pg_catalog.quote_ident(?)))""";

	private static final String MYSQL_TABLE = """
			select t.table_schema, t.table_name, coalesce(e.transactions, 'YES') = 'YES'
			from information_schema.tables t left join information_schema.engines e on e.engine = t.engine
			where t.table_schema = coalesce(?, database()) and t.table_name = ?""";

	private static final String H2_TABLE = """
			select table_schema, table_name, true from information_schema.tables
			where table_schema = coalesce(?, current_schema) and table_name = ?""";

	// A domain is described by its base type b, and an array by its element type e.
	private static final String POSTGRES_COLUMNS = """
			select a.attname, case when e.typtype = 'b' then e.typname else '' end, pg_catalog.format_type(b.oid, -1),
			    coalesce(information_schema._pg_char_max_length(e.oid, a.atttypmod),
			        information_schema._pg_numeric_precision(e.oid, a.atttypmod)),
			    coalesce(information_schema._pg_datetime_precision(e.oid, a.atttypmod),
			        information_schema._pg_numeric_scale(e.oid, a.atttypmod)),
			    array(select enumlabel::text from pg_catalog.pg_enum where enumtypid = e.oid),
			    e.oid <> b.oid, a.attnotnull or t.typnotnull, a.atthasdef or t.typdefault is not null,
			    a.attidentity <> '' or exists (select from pg_catalog.pg_attrdef d where d.adrelid = c.oid
			        and d.adnum = a.attnum and pg_catalog.pg_get_expr(d.adbin, c.oid) like '%nextval(%'),
			    a.attidentity = 'a', a.attgenerated <> '',
			    exists (select from pg_catalog.pg_index i where i.indrelid = c.oid and a.attnum = any (i.indkey)),
			    e.typname in ('text', 'varchar')
			        and (select collisdeterministic from pg_catalog.pg_collation where oid = a.attcollation),
			    false
			from pg_catalog.pg_class c join pg_catalog.pg_namespace n on n.oid = c.relnamespace
			join pg_catalog.pg_attribute a on a.attrelid = c.oid and a.attnum > 0 and not a.attisdropped
			join pg_catalog.pg_type t on t.oid = a.atttypid
			join pg_catalog.pg_type b on b.oid = case when t.typtype = 'd' then t.typbasetype else t.oid end
			join pg_catalog.pg_type e on e.oid = case when b.typcategory = 'A' and b.typelem <> 0
			    then b.typelem else b.oid end
			where n.nspname = ? and c.relname = ? order by a.attnum""";

	private static final String MYSQL_COLUMNS = """
			select column_name, data_type, data_type, coalesce(character_maximum_length, numeric_precision),
			    coalesce(datetime_precision, numeric_scale), null,
			    false, is_nullable = 'NO', column_default is not null, extra like '%auto_increment%', false,
			    coalesce(generation_expression, '') <> '', column_key <> '', false,
			    collation_name regexp '_(bin|general_ci|unicode_ci|unicode_520_ci|swedish_ci)$'
			        or collation_name regexp '^utf8mb4_(0900|uca1400)_a[is]_c[is]$'
			from information_schema.columns where table_schema = ? and table_name = ? order by ordinal_position""";

	private static final String H2_COLUMNS = """
			select c.column_name, coalesce(e.data_type, c.data_type), c.data_type,
			    coalesce(c.character_maximum_length, c.numeric_precision),
			    coalesce(c.datetime_precision, c.numeric_scale), null,
			    c.data_type = 'ARRAY', c.is_nullable = 'NO', c.column_default is not null, c.is_identity = 'YES',
			    c.identity_generation = 'ALWAYS', c.is_generated = 'ALWAYS', false, false,
			    coalesce(c.collation_name, 'OFF') = 'OFF'
			from information_schema.columns c left join information_schema.element_types e
			    on e.object_schema = c.table_schema and e.object_name = c.table_name and e.object_type = 'TABLE'
			    and e.collection_type_identifier = c.dtd_identifier
			where c.table_schema = ? and c.table_name = ? order by c.ordinal_position""";

	private static final String POSTGRES_INDEXES = """
			select i.indexrelid, a.attname, i.indisprimary, not i.indimmediate,
			    i.indisvalid and i.indpred is null and i.indexprs is null
			from pg_catalog.pg_class c join pg_catalog.pg_namespace n on n.oid = c.relnamespace
			join pg_catalog.pg_index i on i.indrelid = c.oid and i.indisunique
			left join pg_catalog.pg_attribute a
			    on a.attrelid = c.oid and a.attnum = any (i.indkey[0:i.indnkeyatts - 1])
			where n.nspname = ? and c.relname = ? order by a.attnum""";

	private static final String MYSQL_INDEXES = """
			select index_name, column_name, index_name = 'PRIMARY', false, sub_part is null and column_name is not null
			from information_schema.statistics where table_schema = ? and table_name = ? and non_unique = 0
			order by seq_in_index""";

	private static final String H2_INDEXES = """
			select c.index_name, c.column_name, i.index_type_name = 'PRIMARY KEY', false, true
			from information_schema.index_columns c join information_schema.indexes i
			    on i.index_schema = c.index_schema and i.index_name = c.index_name
			where c.table_schema = ? and c.table_name = ? and c.is_unique order by c.ordinal_position""";

	private final JdbcTemplate jdbc;

	private final Dialect dialect;

	TableCatalog(Connection connection, Dialect dialect) {
		this.jdbc = new JdbcTemplate(new SingleConnectionDataSource(connection, true));
		this.dialect = dialect;
	}

	/** Finds a table by a name without quotes: as written, in lower or in upper case. */
	Optional<Name> find(String name) {
		return Stream.of(name, name.toLowerCase(Locale.ROOT), name.toUpperCase(Locale.ROOT)).flatMap((spelling) -> {
			int dot = spelling.indexOf('.');
			return find((dot < 0) ? null : spelling.substring(0, dot), spelling.substring(dot + 1)).stream();
		}).findFirst();
	}

	/**
	 * Finds a table by its exact name.
	 * @param schema null for the connection's own
	 */
	Optional<Name> find(@Nullable String schema, String table) {
		return this.jdbc.query(choose(POSTGRES_TABLE, MYSQL_TABLE, H2_TABLE), (row, number) -> {
			if (!row.getBoolean(3)) {
				throw new SluiceException("Table " + table + " has a storage engine without transactions, so its rows "
						+ "cannot commit with the offsets. Run: alter table " + table + " engine = InnoDB");
			}
			return new Name(row.getString(1), row.getString(2));
		}, schema, table).stream().findFirst();
	}

	List<TableColumn> columns(Name name) {
		return this.jdbc.query(choose(POSTGRES_COLUMNS, MYSQL_COLUMNS, H2_COLUMNS), this::column, name.schema(),
				name.table());
	}

	private TableColumn column(ResultSet row, int index) throws SQLException {
		Set<Trait> traits = EnumSet.noneOf(Trait.class);
		int flag = 7;
		for (Trait trait : Trait.values()) {
			if (row.getBoolean(flag++)) {
				traits.add(trait);
			}
		}
		Set<String> labels = (this.dialect == Dialect.POSTGRESQL) ? Set.of((String[]) row.getArray(6).getArray())
				: Set.of();
		return new TableColumn(index, row.getString(1), ColumnType.of(row.getString(2), this.dialect), row.getString(3),
				row.getLong(4), row.getInt(5), labels, traits);
	}

	List<UniqueIndex> uniqueIndexes(Name name) {
		Map<String, UniqueIndex> indexes = new LinkedHashMap<>();
		this.jdbc.query(choose(POSTGRES_INDEXES, MYSQL_INDEXES, H2_INDEXES),
				(RowCallbackHandler) (row) -> indexes.merge(row.getString(1),
						new UniqueIndex(Stream.ofNullable(row.getString(2)).toList(), row.getBoolean(3),
								row.getBoolean(4), row.getBoolean(5)),
						UniqueIndex::followedBy),
				name.schema(), name.table());
		return List.copyOf(indexes.values());
	}

	private String choose(String postgres, String mySql, String h2) {
		return switch (this.dialect) {
			case POSTGRESQL -> postgres;
			case MYSQL, MARIADB -> mySql;
			case H2 -> h2;
		};
	}

	/** A table's name as the database stores it. */
	record Name(String schema, String table) {
	}

	/**
	 * A primary key, a unique constraint or a unique index.
	 *
	 * @param plain whether it covers the whole values of its columns in every row
	 */
	record UniqueIndex(List<String> columns, boolean primary, boolean deferrable, boolean plain) {

		UniqueIndex followedBy(UniqueIndex rest) {
			return new UniqueIndex(Stream.concat(this.columns.stream(), rest.columns.stream()).toList(), this.primary,
					this.deferrable, this.plain && rest.plain);
		}

	}

}
