package dev.sluice.jdbc;

import java.math.BigDecimal;
import java.time.LocalDate;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.UUID;

/**
 * Lists the pairs of Java class and PostgreSQL column type for which a bulk path stores
 * the same value as a bound parameter. Void stands for a column of nulls.
 */
final class BulkTypes {

	private static final Set<String> TEXTS = Set.of("text", "character varying", "character");

	private static final Set<String> EXACT_NUMBERS = Set.of("smallint", "integer", "bigint", "numeric");

	private static final Set<String> NUMBERS = Set.of("smallint", "integer", "bigint", "numeric", "real",
			"double precision");

	private static final Map<Class<?>, Entry> ENTRIES = Map.ofEntries(
			Map.entry(String.class, new Entry("varchar", TEXTS, TEXTS)),
			Map.entry(Long.class, new Entry("int8", EXACT_NUMBERS, NUMBERS)),
			Map.entry(Integer.class, new Entry("int4", EXACT_NUMBERS, NUMBERS)),
			Map.entry(Double.class, new Entry("float8", Set.of("double precision"), NUMBERS)),
			Map.entry(BigDecimal.class, new Entry("numeric", Set.of("numeric"), NUMBERS)),
			Map.entry(Boolean.class, new Entry("bool", "boolean")), Map.entry(UUID.class, new Entry("uuid", "uuid")),
			Map.entry(OffsetDateTime.class, new Entry("timestamptz", "timestamp with time zone")),
			Map.entry(LocalDateTime.class, new Entry("timestamp", "timestamp without time zone")),
			Map.entry(LocalDate.class, new Entry("date", "date")));

	private BulkTypes() {
	}

	static boolean isListed(Class<?> values) {
		return values == Void.class || ENTRIES.containsKey(values);
	}

	static boolean suitsCopy(Class<?> values, String columnType) {
		return values == Void.class || entry(values).copyColumns().contains(columnType);
	}

	static boolean suitsArray(Class<?> values, String columnType) {
		return values == Void.class || entry(values).arrayColumns().contains(columnType);
	}

	/** Returns the type that the driver gives a single parameter of this class. */
	static String elementType(Class<?> values) {
		return entry(values).elementType();
	}

	private static Entry entry(Class<?> values) {
		return Objects.requireNonNull(ENTRIES.get(values));
	}

	private record Entry(String elementType, Set<String> copyColumns, Set<String> arrayColumns) {

		Entry(String elementType, String column) {
			this(elementType, Set.of(column), Set.of(column));
		}

	}

}
