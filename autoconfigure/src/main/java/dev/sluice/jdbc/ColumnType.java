package dev.sluice.jdbc;

import java.util.Locale;
import java.util.UUID;
import java.util.stream.Stream;

/**
 * The groups of SQL types that differ in how a JSON value is converted for them.
 */
enum ColumnType {

	TEXT("text", "varchar", "bpchar", "char", "character", "character varying", "varchar_ignorecase",
			"character large object", "tinytext", "mediumtext", "longtext"),

	INTEGER("int2", "int4", "int8", "tinyint", "smallint", "mediumint", "int", "integer", "bigint", "year"),

	DECIMAL("numeric", "decimal", "decfloat"),

	FLOAT("float4", "float8", "float", "double", "real", "double precision"),

	BOOLEAN("bool", "boolean"),

	UUID("uuid"),

	DATE("date"),

	TIME("time"),

	/** A date and time without a time zone. */
	TIMESTAMP("timestamp", "datetime"),

	INSTANT("timestamptz", "timestamp with time zone"),

	BINARY("bytea", "binary", "varbinary", "binary varying", "binary large object", "tinyblob", "blob", "mediumblob",
			"longblob"),

	JSON("json", "jsonb"),

	/** MySQL's set of names. */
	SET("set"),

	/** A type that the database reads from text, such as an enum or an interval. */
	OTHER;

	private final String names;

	ColumnType(String... names) {
		this.names = "," + String.join(",", names) + ",";
	}

	/** Finds the group of a type, by the name that the database's catalog gives it. */
	static ColumnType of(String name, Dialect dialect) {
		String type = name.toLowerCase(Locale.ROOT);
		if (dialect.isMySqlFamily() && (type.equals("timestamp") || type.equals("bit"))) {
			return type.equals("bit") ? INTEGER : INSTANT;
		}
		return Stream.of(values()).filter((group) -> group.names.contains("," + type + ",")).findFirst().orElse(OTHER);
	}

}
