package dev.sluice.jdbc;

import java.math.BigDecimal;
import java.time.DayOfWeek;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.LocalTime;
import java.time.OffsetDateTime;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.UUID;

import org.junit.jupiter.api.Test;
import org.springframework.jdbc.core.RowCallbackHandler;

import dev.sluice.flow.Message;
import dev.sluice.testing.TestDatabase;

import static org.assertj.core.api.Assertions.assertThat;

/**
 * How values are converted to the types of a synced table's columns.
 */
class TableTypeTests extends SyncTests {

	private static final UUID ID = UUID.fromString("0f8fad5b-d9cb-469f-a165-70867728950e");

	TableTypeTests(TestDatabase kind) {
		super(kind);
	}

	@Test
	void valuesAreStoredAlikeOneByOneAndInBulk() {
		if (this.database.isPostgres()) {
			execute("create type day as enum ('MONDAY', 'FRIDAY')");
		}
		execute("create table t (id integer primary key, ref " + choose("uuid", "char(36)", "uuid") + ", raw "
				+ choose("bytea", "binary(16)", "binary(16)") + ", born date, alarm time, seen "
				+ choose("timestamptz", "timestamp(6) null", "timestamp with time zone") + ", wall "
				+ choose("timestamp", "datetime(6)", "timestamp")
				+ ", total numeric(30, 2), ratio double precision, paid boolean, due "
				+ choose("day", "enum('MONDAY', 'FRIDAY')", "enum('MONDAY', 'FRIDAY')") + ", tags "
				+ choose("text[]", "json", "varchar array") + ", address " + choose("jsonb", "json", "json") + ")");
		List<Message<Object>> records = range(41).stream()
			.map((id) -> Message.<Object>of(new Typed(id, ID, ID, LocalDate.of(1500, 2, 28), LocalTime.of(7, 30),
					OffsetDateTime.parse("2026-03-29T03:30:00.123456+02:00"),
					LocalDateTime.parse("2026-03-29T02:30:00"), new BigDecimal("12345678901234567890.10"), 0.1, true,
					DayOfWeek.FRIDAY, Arrays.asList("a\"b\\", null, "NULL", "{,}"),
					Map.of("city", List.of("Köln 😀")))))
			.toList();
		sync(table(), records.subList(0, 40)).execute();
		sync(table(), records.subList(40, 41)).execute();
		assertThat(
				query("select ref, cast(born as char(10)), total, ratio, due from t where paid and alarm = '07:30:00'"
						+ " and wall = '2026-03-29 02:30:00' and "
						+ choose("seen = '2026-03-29 01:30:00.123456Z'", "unix_timestamp(seen) = 1774747800.123456",
								"seen = '2026-03-29 01:30:00.123456Z'")))
			.hasSize(41)
			.containsOnly(ID + " 1500-02-28 12345678901234567890.10 0.1 FRIDAY");
		this.jdbc.query("select raw, address, tags from t", (RowCallbackHandler) (row) -> {
			assertThat(HexFormat.of().formatHex(row.getBytes(1))).isEqualTo(ID.toString().replace("-", ""));
			assertThat(ColumnValues.parse(row.getString(2))).hasToString("{\"city\":[\"Köln 😀\"]}");
			if (this.database.isMariaDb()) {
				assertThat(ColumnValues.parse(row.getString(3))).hasToString("[\"a\\\"b\\\\\",null,\"NULL\",\"{,}\"]");
			}
			else {
				assertThat((Object[]) row.getArray(3).getArray()).containsExactly("a\"b\\", null, "NULL", "{,}");
			}
		});
	}

	@Test
	void timesAreReadInEachFormThatJacksonWrites() {
		execute("create table t (id integer primary key, seen " + choose("timestamp", "datetime(6)", "timestamp")
				+ ")");
		List<String> forms = List.of("'2026-01-02T03:04:05.5Z'", "'2026-01-02 03:04:05.5'",
				"'2026-01-02T04:04:05.5+01:00[Europe/Paris]'", "'2026-01-02T03:04:05.500+0000'", "1767323045500",
				"1767323045.500000000", "[2026,1,2,3,4,5,500000000]");
		sync(table(), range(7).stream().map((id) -> row("{'id':" + id + ",'seen':" + forms.get(id) + "}")).toList())
			.execute();
		assertThat(numbers("select id from t where seen = '2026-01-02 03:04:05.5' order by id")).isEqualTo(range(7));
	}

	@Test
	void aValueThatWouldChangeIsABadRecordWhoseReasonHoldsNoData() {
		execute("create table t (id integer primary key, n smallint, s varchar(8), d date, b boolean)");
		List<String> bad = List.of("'n':1.5", "'n':70000", "'n':1e999999999", "'n':'" + SECRET + "'",
				"'s':'" + SECRET + SECRET + "'", "'d':'2026-02-30'", "'d':1767323045", "'d':'" + SECRET + "'",
				"'b':'" + SECRET + "'");
		List<Message<Object>> records = new ArrayList<>();
		bad.forEach((field) -> records.add(row("{'id':1," + field + "}")));
		range(40).forEach((id) -> records.add(row("{'id':" + id + ",'n':'7','s':12}")));
		keepingBadRecords(sync(table(), records)).execute();
		assertThat(badRows()).isEqualTo(range(bad.size()));
		assertThat(query("select n, s from t")).hasSize(40).containsOnly("7 12");
	}

	record Typed(int id, UUID ref, UUID raw, LocalDate born, LocalTime alarm, OffsetDateTime seen, LocalDateTime wall,
			BigDecimal total, double ratio, boolean paid, DayOfWeek due, List<String> tags,
			Map<String, List<String>> address) {
	}

}
