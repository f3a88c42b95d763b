package dev.sluice.jdbc;

import java.sql.SQLException;
import java.util.Set;

/**
 * Gives the errors of MySQL and MariaDB the SQL states that other databases use for them.
 * Their own states are often too general to tell a bad row from an outage.
 */
final class MySqlErrors {

	/** The error code of {@code signal}, whose text is the user's. */
	static final int SIGNAL = 1644;

	private static final Set<String> GENERAL_STATES = Set.of("HY000", "01000", "23000");

	private MySqlErrors() {
	}

	/** Returns any database's SQL state, made precise if the error is one of MySQL's. */
	static String stateOf(SQLException error) {
		String state = String.valueOf(error.getSQLState());
		if (!GENERAL_STATES.contains(state)) {
			return state;
		}
		return switch (error.getErrorCode()) {
			case 1062, 1586 -> "23505";
			case 1048, 1364 -> "23502";
			case 1451, 1452 -> "23503";
			// A check, a view's check option, or no partition for the value.
			case 3819, 4025, 1369, 1526 -> "23514";
			// A value that is not in an enum, or not of the column's type.
			case 1265, 1366, 1367, 1411 -> "22P02";
			case 1267, 1300, 3854, 3988 -> "22021";
			case 1205 -> "55P03";
			case 1290, 1836 -> "25006";
			case 1021, 1114 -> "53100";
			case SIGNAL -> "P0001";
			default -> state;
		};
	}

}
