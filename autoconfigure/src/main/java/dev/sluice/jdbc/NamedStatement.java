package dev.sluice.jdbc;

import java.util.List;
import java.util.Objects;
import java.util.regex.Pattern;

import org.springframework.jdbc.core.namedparam.EmptySqlParameterSource;
import org.springframework.jdbc.core.namedparam.NamedParameterUtils;
import org.springframework.jdbc.core.namedparam.ParsedSql;

/**
 * The user's statement, with a question mark in place of each named parameter.
 *
 * @param sql the statement as it is prepared
 * @param parameters the name of each question mark, in order
 */
record NamedStatement(String sql, List<String> parameters) {

	private static final Pattern COUNTS_ROWS = Pattern.compile(
			"(?:\\s++|--[^\\n]*+|/\\*.*?\\*/)*+(?:insert|update|delete|merge|upsert|replace|with)\\b",
			Pattern.CASE_INSENSITIVE | Pattern.DOTALL);

	static NamedStatement parse(String sql) {
		ParsedSql parsed = NamedParameterUtils.parseSqlStatement(sql);
		List<String> names = NamedParameterUtils.buildSqlParameterList(parsed, EmptySqlParameterSource.INSTANCE)
			.stream()
			.map((parameter) -> Objects.requireNonNull(parameter.getName()))
			.toList();
		if (names.isEmpty()) {
			throw new IllegalArgumentException(
					"The SQL has no named parameter. Write :total, not ?, for a row's total");
		}
		return new NamedStatement(NamedParameterUtils.substituteNamedParameters(parsed, null), names);
	}

	/**
	 * Whether an update count of zero means that nothing changed. It does not for a
	 * procedure call, or for several statements, of which only one is counted.
	 */
	boolean countsRows() {
		return COUNTS_ROWS.matcher(this.sql).lookingAt() && !this.sql.matches("(?s).*;\\s*+[^\\s;].*");
	}

}
